"""A run or a file that is a run's opponent is copied into that one's folder, so that it cannot change or vanish."""

import hashlib
import re
from pathlib import Path
from typing import Any

from neurogames.config.player_names import PlayerName, parse_player, with_paths
from neurogames.files.text import read_text
from neurogames.records.files import write_atomically, writing
from neurogames.records.folder import RunFolder, is_run
from neurogames.settings import NONE_WORDS

Copies = dict[str, bytes]
"""The content of files, by their paths within a run folder."""
_COPY = re.compile(r"opponents/[0-9a-f]{12}(\.txt)?")


def stored_name(player: str) -> str:
    """Returns the PLAYER as a run would store it, which is the same wherever its files lie."""
    return with_copies(player, {})


def with_copies(player: str, copies: Copies) -> str:
    """Returns the PLAYER with the name of a copy in place of each path, and adds those to `copies`."""

    def copied(path: str, is_a_file: bool) -> str:
        if is_a_file and "\n" not in path and path.lower() not in NONE_WORDS:
            content = read_text(path, "file of rules").encode()
            name = f"{_copy_name(content)}.txt"
            copies[name] = content
            return name
        if not is_a_file and is_run((parsed := parse_player(path)).path) and (files := _files_of(parsed)):
            name = _copy_name(b"".join(content for file, content in files.items() if file.endswith(".npz")))
            copies.update({f"{name}/{file}": content for file, content in files.items()})
            return parsed.with_path(name)
        return path

    return with_paths(player, copied)


def _files_of(player: PlayerName) -> Copies:
    """Returns what a run's player needs of its folder; nothing if the run has no champion yet."""
    run = RunFolder.open(player.path)
    needed = (run.champion, run.config, player.pick.file(run)) if run.champion.exists() else ()
    return {file.relative_to(run.path).as_posix(): file.read_bytes() for file in needed}


def _copy_name(content: bytes) -> str:
    return f"opponents/{hashlib.sha256(content).hexdigest()[:12]}"


def write_copies(folder: Path, copies: Copies) -> None:
    for name, content in copies.items():
        with writing((folder / name).parent):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def located(flat: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Returns settings that were read from a file in `folder`, with the whole paths of the copies that they name."""

    def with_whole_paths(text: Any) -> Any:
        if not isinstance(text, str):
            return list(map(with_whole_paths, text)) if isinstance(text, list) else text
        player = parse_player(text)
        if player.name is None and _COPY.fullmatch(player.path):
            return player.with_path(str(folder / player.path))
        for key, value in player.options.items():
            if _COPY.search(value):
                player = player.with_option(key, with_whole_paths(value))
        return player.text

    named = (key for key, value in flat.items() if key.startswith("task.") and _COPY.search(str(value)))
    return flat | {key: with_whole_paths(flat[key]) for key in named}
