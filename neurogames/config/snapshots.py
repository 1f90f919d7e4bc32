"""A run or a file that is a run's opponent is copied into that one's folder, so that it cannot change or vanish."""

import hashlib
import re
from pathlib import Path
from typing import Any, NamedTuple

from neurogames.errors import UserError
from neurogames.files.text import read_text
from neurogames.records.files import write_atomically, writing
from neurogames.records.folder import RunFolder, is_run
from neurogames.registry import PLAYERS
from neurogames.settings import NONE_WORDS, QUOTED, as_item, unquoted

KEYS = ("opponent", "test_opponent", "driver", "teacher")
_COPY = re.compile(r"opponents/[0-9a-f]{12}(\.txt)?")
_EVALUATOR, _FILE = (
    re.compile(rf"(.*?[:,]\s*{key}\s*=\s*)({QUOTED}|[^,]*?)(\s*(?:,.*)?)", re.IGNORECASE | re.DOTALL)
    for key in ("(?:evaluator|start)", "file")
)


class Mention(NamedTuple):
    """A PLAYER, cut where it may name a run, in all of it, its `evaluator=` or `start=`; or a file, in its `file=`."""

    before: str
    path: str
    after: str

    def of(self, path: object) -> str:
        return f"{self.before}{as_item(str(path)) if self.before else path}{self.after}"


def mention(player: str) -> Mention:
    if player.partition(":")[0] not in PLAYERS:
        return Mention("", player, "")
    found = _FILE.fullmatch(player) or _EVALUATOR.fullmatch(player)
    if found and (found.re is _FILE or found[2] not in PLAYERS):
        return Mention(found[1], unquoted(found[2]), found[3])
    return Mention(player, "", "")


def _copy_of(player: str) -> tuple[str, dict[str, bytes]] | None:
    """The name that the copy of a PLAYER's run or file gets, and the files that it is made of."""
    path = mention(player).path
    if _FILE.fullmatch(player) and "\n" not in path and path.lower() not in NONE_WORDS:
        content = read_text(path, "file of rules").encode()
        name = _copy_name(content) + ".txt"
        return name, {name: content}
    if path and is_run(path) and (run := RunFolder.open(path)).champion.exists():
        files = {file.name: file.read_bytes() for file in (run.champion, run.config)}
        name = _copy_name(files[run.champion.name])
        return name, {f"{name}/{file}": content for file, content in files.items()}
    return None


def _copies(task: dict[str, Any]) -> dict[str, tuple[str, dict[str, bytes]]]:
    return {key: copy for key in KEYS if task.get(key) and (copy := _copy_of(task[key]))}


def _copy_name(content: bytes) -> str:
    return f"opponents/{hashlib.sha256(content).hexdigest()[:12]}"


def pinned(settings: dict[str, Any]) -> dict[str, Any]:
    """A run's settings as they are stored, with each opponent's copy in place of its path."""
    task = settings["task"]
    return settings | {"task": task | {key: mention(task[key]).of(name) for key, (name, _) in _copies(task).items()}}


def copy_into(folder: Path, task: dict[str, Any], pinned_task: dict[str, Any]) -> None:
    for key, (name, files) in _copies(task).items():
        if name != mention(pinned_task[key]).path:
            raise UserError(f"{mention(task[key]).path} has just changed. Start again when it has stopped changing.")
        for file, content in files.items():
            with writing((folder / file).parent):
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / file, content)


def located(flat: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Settings that were read from a file in `folder`, with the paths of the copies that they name."""
    named = {f"task.{key}": mention(str(flat.get(f"task.{key}"))) for key in KEYS}
    return flat | {key: one.of(folder / one.path) for key, one in named.items() if _COPY.fullmatch(one.path)}
