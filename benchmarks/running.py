"""What a row of learning figures is, and how its runs are made."""

import atexit
import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import neurogames
from benchmarks.docs import ROOT
from neurogames.config.resolve import resolve
from neurogames.experiment.run import Run
from neurogames.records.folder import TRAINING_MEASURES
from neurogames.runtime.xla import usable_cores
from neurogames.viz import comparison_text

SHORT_PROBE = "generations=2 task.validation_episodes=4 task.test_episodes=4"

Table = list[list[str]]
"""A header and lines. A line of one cell is a sentence to go under the table."""

_finished: dict[str, Run] = {}


@dataclass(frozen=True)
class Row:
    """`runs` are the settings of `neurogames train`, each run on seeds 0 to `seeds` - 1."""

    table: Callable[["Row"], Table]
    runs: tuple[str, ...] = ()
    seeds: int = 3
    probe: str = "generations=6"  # the short run that tells whether a row's behaviour has changed
    sources: tuple[str, ...] = ()  # files of the package, for the part of its behaviour that no run shows
    needs: str | None = None  # the environment variable that names a folder of files which we may not ship

    def summaries(self, run: str) -> list[dict[str, Any]]:
        return [train(run, seed=seed)[0] for seed in range(self.seeds)]


def as_settings(words: str) -> dict[str, Any]:
    return dict(word.split("=", 1) for word in words.split())


def trained(run: str, **changes: Any) -> Run:
    """Rows have runs in common, so a run is made once and kept until the process ends."""
    settings: dict[str, Any] = as_settings(run) | changes | {"plots": False}
    key = json.dumps(resolve(settings).to_dict())
    if key not in _finished:
        folder = tempfile.mkdtemp(prefix="neurogames-row-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        _finished[key] = neurogames.evolve(**settings, out=folder)
    return _finished[key]


def train(run: str, **changes: Any) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    finished = trained(run, **changes)
    assert finished.summary is not None
    return finished.summary, finished.metrics


def behaviour(row: Row) -> tuple[str, dict[str, int]]:
    """A fingerprint of the row's runs, and the rules version of each of their tasks."""
    traces: list[Any] = [row.seeds]
    versions = {}
    for run in row.runs:
        summary, metrics = train(run, **as_settings(row.probe), steps=None)
        versions[summary["task"]] = summary["rules_version"]
        config = resolve(as_settings(run))
        traces += [config.to_dict(), summary["baselines"], [_trace(line) for line in metrics]]
    files = (file for pattern in row.sources for file in sorted((ROOT / "neurogames").glob(pattern)))
    traces += [file.read_text("latin-1") for file in files]
    return hashlib.sha256(json.dumps([traces, versions]).encode()).hexdigest()[:16], versions


def _trace(line: dict[str, Any]) -> tuple[int, str]:
    measures = [line[name] for name in TRAINING_MEASURES if name in line]
    return line["steps"], f"{measures[-1]:.4g}"


def comparison(name: str, settings: str, row: Row) -> Table:
    """Also keeps the comparison's files, without its runs, in runs/published/NAME."""
    with tempfile.TemporaryDirectory() as scratch:
        result = neurogames.compare(**as_settings(f"{settings} seeds={row.seeds}"), out=scratch)
        assert result is not None
        published = ROOT / "runs" / "published" / name
        published.mkdir(parents=True, exist_ok=True)
        for file in Path(scratch).glob("comparison.*"):
            shutil.copy(file, published)
    return [*comparison_text.method_table(result), *([pair["verdict"]] for pair in result["pairs"])]


def minutes_heading() -> str:
    cores = len(usable_cores())
    return f"Minutes on {cores} core{'s' * (cores > 1)}"


def minutes(summary: dict[str, Any]) -> str:
    return f"{summary['seconds'] / 60:.1f}"


def scored(result: dict[str, Any], digits: int = 3) -> str:
    if result["ci95"] is None:
        return f"{result['score']:.{digits}f}"
    return "{:.{digits}f} ({:.{digits}f} to {:.{digits}f})".format(result["score"], *result["ci95"], digits=digits)


def listed(numbers: Iterable[float]) -> str:
    return ", ".join(f"{number:.3f}" for number in numbers)
