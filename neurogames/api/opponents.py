"""A run that is another's opponent is copied into that one's folder, so that it can neither change nor vanish."""

import hashlib
import re
from pathlib import Path
from typing import Any, NamedTuple

from neurogames.errors import UserError
from neurogames.records.files import write_atomically, writing
from neurogames.records.folder import RunFolder, is_run
from neurogames.registry import PLAYERS

KEYS = ("opponent", "test_opponent", "driver", "teacher")
_COPY = re.compile(r"opponents/[0-9a-f]{12}")
_EVALUATOR = re.compile(r"(.*?[:,]\s*evaluator\s*=\s*)([^,]*?)(\s*(?:,.*)?)", re.IGNORECASE | re.DOTALL)


class Mention(NamedTuple):
    """A PLAYER, cut where it may name a run: all of it, or its `evaluator=`."""

    before: str
    path: str
    after: str

    def of(self, path: object) -> str:
        return f"{self.before}{path}{self.after}"


def mention(player: str) -> Mention:
    if player.partition(":")[0] not in PLAYERS:
        return Mention("", player, "")
    found = _EVALUATOR.fullmatch(player)
    return Mention(*found.groups()) if found and found[2] not in PLAYERS else Mention(player, "", "")


def _runs_among(task: dict[str, Any]) -> dict[str, RunFolder]:
    paths = {key: mention(task[key]).path for key in KEYS if task.get(key)}
    runs = {key: RunFolder.open(path) for key, path in paths.items() if path and is_run(path)}
    return {key: run for key, run in runs.items() if run.champion.exists()}


def _copy_name(champion: bytes) -> str:
    return f"opponents/{hashlib.sha256(champion).hexdigest()[:12]}"


def pinned(settings: dict[str, Any]) -> dict[str, Any]:
    """A run's settings as they are stored, with each opponent's copy in place of its path."""
    task = settings["task"]
    names = {
        key: mention(task[key]).of(_copy_name(run.champion.read_bytes())) for key, run in _runs_among(task).items()
    }
    return settings | {"task": task | names}


def copy_into(folder: Path, task: dict[str, Any], pinned_task: dict[str, Any]) -> None:
    for key, run in _runs_among(task).items():
        champion, name = run.champion.read_bytes(), mention(pinned_task[key]).path
        if _copy_name(champion) != name:
            raise UserError(f"the champion of {run.path} has just changed. Start again when that run has ended.")
        copy = RunFolder(folder / name)
        with writing(copy.path):
            copy.path.mkdir(parents=True, exist_ok=True)
        write_atomically(copy.champion, champion)
        write_atomically(copy.config, run.config.read_bytes())


def located(layer: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Settings that were read from a file in `folder`, with the paths of the copies that they name."""
    named = {f"task.{key}": mention(str(layer.get(f"task.{key}"))) for key in KEYS}
    return layer | {key: one.of(folder / one.path) for key, one in named.items() if _COPY.fullmatch(one.path)}
