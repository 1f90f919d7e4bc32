"""Makes the runs of the rows, and picks the usual figures from them."""

import atexit
import json
import shutil
import tempfile
from typing import Any

import neurogames
from neurogames.config.resolve import resolve
from neurogames.experiment.run import Run
from neurogames.runtime.xla import usable_cores

_finished: dict[str, Run] = {}


def as_settings(words: str) -> dict[str, Any]:
    return dict(word.split("=", 1) for word in words.split())


def train(words: str, **changes: Any) -> Run:
    """Rows have runs in common, so a run is made once and kept until the process ends."""
    settings: dict[str, Any] = as_settings(words) | changes | {"plots": False}
    key = json.dumps(resolve(settings).to_dict())
    if key not in _finished:
        folder = tempfile.mkdtemp(prefix="neurogames-row-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        _finished[key] = neurogames.evolve(**settings, out=folder)
    return _finished[key]


def summary(run: Run) -> dict[str, Any]:
    assert run.summary is not None
    return run.summary


def pick(result: dict[str, Any], *names: str) -> dict[str, Any]:
    """Takes the named figures from a test result or from its metrics."""
    known = result.get("metrics", {}) | result
    return {name: known[name] for name in names}


def outcomes(result: dict[str, Any]) -> dict[str, int]:
    """Counts the test games that were won, drawn and lost."""
    return {name: round(result["metrics"][name] * result["episodes"]) for name in ("wins", "draws", "losses")}


def duration(run: Run) -> dict[str, float]:
    return {"minutes": summary(run)["seconds"] / 60, "cores": len(usable_cores())}
