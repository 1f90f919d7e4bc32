"""The one parser of a PLAYER.

runs/mine                   a run folder, or `champion`
uct                         a registered name
uct:calls=500,rollout=20    with settings; a value with a comma or a bracket goes in double quotes
bot.py:Bot:speed=2          the user's own class or function, in a file or (`python:Bot`) in memory
"""

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from neurogames.errors import UserError, quote
from neurogames.registry import PLAYERS
from neurogames.settings import Spec, as_item, make_settings, split_items, unquoted
from neurogames.user_code import names as code_names

if TYPE_CHECKING:
    from neurogames.players import PlayerSpec

_CODE = re.compile(rf"\s*(.+?\.py\s*:\s*\w+|{code_names.IN_MEMORY}[^:]+)\s*(?::(.*))?", re.IGNORECASE | re.DOTALL)


class PlayerName(NamedTuple):
    text: str  # as it was written
    name: str | None  # registered or of code; None for a run
    options: dict[str, str]

    def spec(self, sim: str | None = None) -> "PlayerSpec":
        """Returns the checked settings. A game, given by its name, may have its own player of this name."""
        assert self.name is not None
        special = f"{self.name}@{sim}"
        declared = PLAYERS.load(special if special in PLAYERS else self.name)
        return make_settings(declared, self.options, prefix=f"{self.name}:")

    def with_option(self, key: str, value: str) -> "PlayerName":
        """Returns it with another value for one of its options. The rest stays as it was written."""
        start = len(self.text) - len(_name_and_settings(self.text)[1])
        for item in split_items(self.text[start:]):
            start = self.text.index(item, start)
            written_key, _, old = item.partition("=")
            end = start + len(item)
            if written_key.strip().lower() == key:
                return parse_player(self.text[: end - len(old.lstrip())] + as_item(value) + self.text[end:])
            start = end
        return parse_player(f"{self.text.rstrip(':,')}{',' if self.options else ':'}{key}={as_item(value)}")


def parse_player(text: str) -> PlayerName:
    name, listed = _name_and_settings(text)
    options = {}
    for item in filter(None, split_items(listed)):
        key, equals, value = item.partition("=")
        if not equals:
            raise UserError(f"a player's settings are written name:key=value, but {quote(item)} has no =.")
        options[key.strip().lower()] = unquoted(value.strip())
    return PlayerName(text, name, options)


def _name_and_settings(text: str) -> tuple[str | None, str]:
    name, _, listed = text.partition(":")
    if name in PLAYERS:
        return PLAYERS.check(name), listed
    if found := _CODE.fullmatch(text):
        return text if found[1] == text else found[1], found[2] or ""
    return None, ""


def with_paths(text: str, changed: Callable[[str, bool], str]) -> str:
    """Returns the PLAYER with each run or file that it names replaced by `changed(path, is_a_file)`."""
    player = parse_player(text)
    if player.name is None:
        return changed(text, False)
    if not PLAYERS.is_available(player.name):
        return text
    declared: type[PlayerSpec] = PLAYERS.load(player.name)
    for key, value in player.options.items():
        if key in declared.file_fields or key in declared.player_fields:
            new = changed(value, True) if key in declared.file_fields else with_paths(value, changed)
            player = player if new == value else player.with_option(key, new)
    return player.text


def runs_in(text: str) -> list[str]:
    """Returns the runs that a PLAYER is or is made of, `champion` among them."""
    runs = []

    def note(path: str, is_a_file: bool) -> str:
        if not is_a_file:
            runs.append(path)
        return path

    with_paths(text, note)
    return runs


def player_text(player: Any) -> str:
    """Returns the PLAYER that a name, a run, a function or a `PlayerSpec` stands for, and allows its code to run."""
    if isinstance(player, str | os.PathLike):
        return code_names.allow_all(os.fspath(player))
    if not (callable(player) or isinstance(player, Spec)):
        raise UserError(f"a PLAYER is a name, a run, a function or a PlayerSpec, not {quote(player)}.")
    if not isinstance(player, Spec):
        return PLAYERS.name_of(player) or code_names.allow(player)
    name, defaults = PLAYERS.name_of(type(player)) or code_names.allow(type(player)), type(player)().as_dict()
    changed = {key: value for key, value in player.as_dict().items() if value != defaults[key]}
    listed = ",".join(f"{key}={_written(value)}" for key, value in changed.items())
    return f"{name}:{listed}" if listed else name


def _written(value: Any) -> str:
    return f"[{','.join(map(str, value))}]" if isinstance(value, list) else as_item(code_names.allow_all(str(value)))


def split_players(text: str) -> list[str]:
    """Splits a list at its commas, but for those between one PLAYER's settings."""
    return rejoined(split_items(text))


def rejoined(items: list[str]) -> list[str]:
    """Returns the items of a list that was split at all its commas, with each PLAYER's further settings put back."""
    whole: list[str] = []
    for item in items:
        key, equals, _ = str(item).partition("=")
        if whole and ":" in str(whole[-1]) and equals and ":" not in key and not os.path.isdir(item):  # noqa: PTH112
            whole[-1] += f",{item}"
        else:
            whole.append(item)
    return whole
