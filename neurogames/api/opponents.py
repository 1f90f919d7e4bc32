"""A run that is another's opponent is copied into that one's folder, so that it can neither change nor vanish."""

import hashlib
import re
from pathlib import Path
from typing import Any

from neurogames.errors import UserError
from neurogames.records.files import write_atomically, writing
from neurogames.records.folder import RunFolder, is_run
from neurogames.registry import PLAYERS

KEYS = ("opponent", "test_opponent")
_COPY = re.compile(r"opponents/[0-9a-f]{12}")


def _runs_among(task: dict[str, Any]) -> dict[str, RunFolder]:
    named = {key: task[key] for key in KEYS if task.get(key) and task[key].partition(":")[0] not in PLAYERS}
    runs = {key: RunFolder.open(path) for key, path in named.items() if is_run(path)}
    return {key: run for key, run in runs.items() if run.champion.exists()}


def _copy_name(champion: bytes) -> str:
    return f"opponents/{hashlib.sha256(champion).hexdigest()[:12]}"


def pinned(settings: dict[str, Any]) -> dict[str, Any]:
    """A run's settings as they are stored, with each opponent's copy in place of its path."""
    names = {key: _copy_name(run.champion.read_bytes()) for key, run in _runs_among(settings["task"]).items()}
    return settings | {"task": settings["task"] | names}


def copy_into(folder: Path, task: dict[str, Any], pinned_task: dict[str, Any]) -> None:
    for key, run in _runs_among(task).items():
        champion, copy = run.champion.read_bytes(), RunFolder(folder / pinned_task[key])
        if _copy_name(champion) != pinned_task[key]:
            raise UserError(f"the champion of {run.path} has just changed. Start again when that run has ended.")
        with writing(copy.path):
            copy.path.mkdir(parents=True, exist_ok=True)
        write_atomically(copy.champion, champion)
        write_atomically(copy.config, run.config.read_bytes())


def located(layer: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Settings that were read from a file in `folder`, with the paths of the copies that they name."""
    named = {f"task.{key}": str(layer.get(f"task.{key}")) for key in KEYS}
    return layer | {key: str(folder / name) for key, name in named.items() if _COPY.fullmatch(name)}
