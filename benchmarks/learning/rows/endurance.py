"""A run that is killed again and again ends as one that was left alone."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import neurogames
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import train
from benchmarks.learning.tables import Table
from neurogames.experiment.run import Run
from neurogames.records import archive
from neurogames.records.folder import RunFolder, is_run
from neurogames.testing.trees import same

KILLS_A_RUN = 10
_CHECKPOINT_SECONDS = 0.1


def _start(folder: Path, settings: str) -> "subprocess.Popen[bytes]":
    words = [f"resume={folder}"] if is_run(folder) else [*settings.split(), f"out={folder}", "plots=false"]
    return subprocess.Popen([sys.executable, "-m", "neurogames", "train", *words], stderr=subprocess.DEVNULL)


def _generations(folder: RunFolder) -> tuple[int, int]:
    """Those logged, and those in the checkpoint."""
    saved = archive.load(folder.checkpoint)["progress"]["generation"] if folder.checkpoint.exists() else 0
    return len(folder.read_metrics()), saved


def _kill_once(folder: RunFolder, settings: str, rng: random.Random) -> tuple[int, int]:
    """Mostly a moment after the run has got further; now and then while it starts."""
    logged, _ = _generations(folder)
    steps, process = folder.steps_so_far(), _start(folder.path, settings)
    if rng.random() < 0.2:
        time.sleep(rng.uniform(0, 4))
    else:
        while process.poll() is None and folder.steps_so_far() <= steps:
            time.sleep(0.002)
        time.sleep(rng.uniform(0, 2 * _CHECKPOINT_SECONDS))
    process.kill()
    if process.wait() >= 0:
        raise RuntimeError(f"{settings} ended by itself after generation {logged}, with status {process.returncode}")
    return _generations(folder)


def _is_same(first: Run, second: Run) -> bool:
    def trace(run: Run) -> object:
        return [row | {"seconds": 0} for row in run.metrics], (run.summary or {}) | {"seconds": 0, "device": ""}

    return trace(first) == trace(second) and same(first.champion.arrays(), second.champion.arrays())


def kills(row: Row) -> Figures:
    figures, rng = {}, random.Random(0)
    for settings in row.runs:
        unbroken = train(settings)
        with tempfile.TemporaryDirectory() as scratch:
            folder = RunFolder(Path(scratch, "run"))
            often = f"{settings} checkpoint_seconds={_CHECKPOINT_SECONDS}"
            moments = [_kill_once(folder, often, rng) for _ in range(KILLS_A_RUN)]
            figures[settings.removeprefix(_SMALL).strip()] = {
                "kills": len(moments),
                "most_lost": max(logged - saved for logged, saved in moments),
                "is_same": _is_same(neurogames.evolve(resume=folder.path), unbroken),
            }
    return figures


def kills_table(figures: Figures) -> Table:
    lines = [["Settings", "Kills", "Most generations lost", "Same as an unbroken run"]]
    for method, run in figures.items():
        lines.append([f"`{method}`", str(run["kills"]), str(run["most_lost"]), "yes" if run["is_same"] else "no"])
    return lines


_SMALL = (
    "task=pacman_ghosts task.opponent=cost_based population=24 generations=500 "
    "task.episodes=2 task.validation_episodes=8"
)
_METHODS = ("encoding=mlp", "encoding=rnn optimizer=ep", "encoding=neat", "encoding=marker", "encoding=gp")
ROWS = {"kills": Row(kills, kills_table, tuple(f"{_SMALL} {method}" for method in _METHODS))}
