"""A run's folder: which files it has, and how they are created, extended and read."""

import itertools
import json
import os
import re
import shutil
import warnings
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from neurogames.errors import Notice, UserError, quote
from neurogames.files.text import local_path
from neurogames.files.yaml import is_stored
from neurogames.records import archive
from neurogames.records.files import PARTIAL_SUFFIX, exclusively, write_atomically, writing
from neurogames.records.json_text import to_json
from neurogames.types import Packed
from neurogames.user_code.names import short

HISTORY_SIZE = 200
TRAINING_MEASURES = {"best": "fitness", "mean": "score", "loss": "loss", "passed": "share of challengers"}
"""Every line of the metrics has one or more of these. The first says what they are in."""
PICTURES = (
    *("report.html", "replay.gif", "topology.svg", "topology.png"),
    *("curve.png", "growth.png", "size.png", "species.png", "boards.png", "archive.png"),
    *("chromosome.png", "substrate.png", "patterns.png", "game.pgn", "game.pdn"),
)
_TEXTS = ("champion.yaml", "champion.xml")
_TAIL_BYTES = 16_384


def check_vacant(path: Path) -> None:
    """Refuses a place where new files could overwrite or mingle with the user's."""
    with writing(path):
        if is_run(path):
            raise UserError(f"{path} already holds a run. Choose another out=, or go on with train resume={path}.")
        if path.exists() and not (path.is_dir() and all(file.suffix == PARTIAL_SUFFIX for file in path.iterdir())):
            raise UserError(f"{path} already exists and is not an empty folder. Choose another out=.")


def make_folder(out: str | Path | None, parent: str, stem: str) -> Path:
    """Creates the folder `out`, or else a new one at runs/PARENT/STEM-TIMESTAMP."""
    if out is not None:
        path = local_path(out)
        check_vacant(path)
        with writing(path):
            path.mkdir(parents=True, exist_ok=True)
        return path
    parent, stem = (re.sub(r"[^\w.-]+", "-", text).strip(".-") for text in (short(parent), stem))
    name = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    for attempt in itertools.count(1):
        path = Path("runs", parent, name if attempt == 1 else f"{name}-{attempt}")
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                path.mkdir()
            except FileExistsError:
                continue
        break
    return path


def is_run(path: str | Path) -> bool:
    """Returns whether a run wrote the folder's config.yaml."""
    return is_stored(Path(path, "config.yaml"))


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def open(cls, path: str | Path) -> Self:
        if not is_run(path):
            raise UserError(f"{quote(str(path))} is not a run folder: it has no config.yaml that a run wrote.")
        return cls(local_path(path))

    @property
    def config(self) -> Path:
        return self.path / "config.yaml"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.npz"

    @property
    def champion(self) -> Path:
        return self.path / "champion.npz"

    @property
    def archive(self) -> Path:
        """The optimizer's archive, in a run whose optimizer keeps one."""
        return self.path / "archive.npz"

    @property
    def summary(self) -> Path:
        return self.path / "summary.json"

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.jsonl"

    @property
    def rival(self) -> "RunFolder":
        """The champion of a second population."""
        return RunFolder(self.path / "rival")

    def _files_of_a_start(self) -> set[Path]:
        texts = {self.path / name for name in _TEXTS}
        return {self.config, self.checkpoint, self.metrics, self.champion, self.archive, *texts}

    def is_unplayed(self) -> bool:
        """Returns whether a run began here and failed in its first generation, so that there is nothing to keep."""
        if not (is_run(self.path) and self.metrics.is_file() and self.metrics.stat().st_size == 0):
            return False
        return set(self.path.iterdir()) <= self._files_of_a_start()

    def clear_unplayed(self) -> None:
        """Empties the folder, unless another process is still in that first generation."""
        with exclusively(self.path), writing(self.path):
            if self.is_unplayed():
                for file in self._files_of_a_start():
                    file.unlink(missing_ok=True)

    def read_checkpoint(self) -> Packed | None:
        """Returns None for a run that has nothing but its settings, as one that was killed at once has."""
        has_begun = self.checkpoint.exists() or self.metrics.exists() or self.champion.exists()
        return archive.load(self.checkpoint) if has_begun else None

    def read_summary(self) -> dict[str, Any] | None:
        """Returns None until the run has ended."""
        try:
            return dict(json.loads(self.summary.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, TypeError) as error:
            raise archive.damaged(self.summary, error) from error

    def _metric_lines(self) -> list[bytes]:
        """Returns the whole lines. A run in progress, or a killed one, may have begun another."""
        return self.metrics.read_bytes().split(b"\n")[:-1] if self.metrics.exists() else []

    def read_metrics(self) -> list[dict[str, Any]]:
        try:
            return [json.loads(line) for line in self._metric_lines() if line.strip()]
        except ValueError as error:
            raise archive.damaged(self.metrics, error) from error

    def steps_so_far(self) -> int:
        """Reads the steps from the end of the log alone, so that it is cheap to ask often. Returns 0 if it cannot."""
        try:
            with self.metrics.open("rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
                return int(json.loads(file.read().split(b"\n")[-2])["steps"])
        except (OSError, ValueError, LookupError):
            return 0

    def append_metrics(self, row: dict[str, Any]) -> None:
        with writing(self.metrics), self.metrics.open("a", encoding="utf-8", newline="\n") as file:
            file.write(to_json(row) + "\n")

    def history(self) -> dict[int, Path]:
        """Returns the file of each generation's best genome, in order."""
        files = (self.path / "history").glob("*.npz")
        return dict(sorted((int(file.stem), file) for file in files if file.stem.isdecimal()))

    def add_history(self, generation: int, arrays: dict[str, Any]) -> None:
        """Keeps generation 1 and every n-th after it, doubling n whenever there would be too many."""
        stride = _history_stride(generation)
        if (generation - 1) % stride:
            return
        folder = self.path / "history"
        with writing(folder):
            folder.mkdir(exist_ok=True)
        if stride > _history_stride(generation - 1):
            for kept, file in self.history().items():
                if (kept - 1) % stride:
                    file.unlink()
        archive.save(folder / f"{generation:06d}.npz", {"generation": generation, "genome": arrays}, durable=False)

    def add_best(self, generation: int, arrays: dict[str, Any], texts: dict[str, str]) -> None:
        """Stores a challenger that has beaten the best so far: as its texts, by suffix, or else as in the history."""
        file = self.path / "bests" / f"{generation:06d}.npz"
        with writing(file.parent):
            file.parent.mkdir(exist_ok=True)
        for suffix, text in texts.items():
            write_atomically(file.with_suffix(suffix), text)
        if not texts:
            archive.save(file, {"generation": generation, "genome": arrays})

    def rewind(self, generation: int) -> None:
        """Forgets what was logged after `generation`, which is about to be run again."""
        lines = self._metric_lines()[:generation]
        if len(lines) < generation:
            warnings.warn(f"{self.metrics} has lost lines, so the curves will have a gap.", Notice, stacklevel=2)
        write_atomically(self.metrics, b"".join(line + b"\n" for line in lines))
        for file in (*self.history().values(), *(self.path / "bests").glob("*.*")):
            if file.stem.isdecimal() and int(file.stem) > generation:
                file.unlink()

    def shelve_result(self, generation: int) -> None:
        """Keeps a finished run's result under earlier/, as a run that can be evaluated, before the run goes on."""
        shelf = self.path / "earlier" / f"{generation:06d}"
        with writing(shelf):
            shelf.mkdir(parents=True, exist_ok=True)
            for file in (self.config, self.champion):
                write_atomically(shelf / file.name, file.read_bytes())
            if self.archive.exists():
                write_atomically(shelf / self.archive.name, self.archive.read_bytes())
            if (self.path / "opponents").exists():
                shutil.copytree(self.path / "opponents", shelf / "opponents", dirs_exist_ok=True)
            for name in (*PICTURES, *_TEXTS, self.summary.name, self.rival.path.name):
                if (self.path / name).exists():
                    (self.path / name).replace(shelf / name)


def _history_stride(generation: int) -> int:
    return 1 << (max(generation - 1, 0) // HISTORY_SIZE).bit_length()
