"""The one parser of a PLAYER.

runs/mine                   a run folder, or `champion`
runs/mine:generation=12     another of its players: of a generation, or with cell= or member= of its archive
uct                         a registered name
uct:calls=500,rollout=20    with settings; a value with a comma or a bracket goes in double quotes
bot.py:Bot:speed=2          the user's own class or function, in a file or (`python:Bot`) in memory
uct:slips=0.1,delay=2       any of these with a handicap
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple

from neurogames.errors import UserError, quote
from neurogames.records.folder import is_run
from neurogames.records.picks import Pick
from neurogames.registry import PLAYERS
from neurogames.settings import Spec, as_item, make_settings, probability, setting, split_items, unquoted
from neurogames.user_code import names as code_names

if TYPE_CHECKING:
    from neurogames.players import PlayerSpec

_CODE = re.compile(rf"\s*(.+?\.py\s*:\s*\w+|{code_names.IN_MEMORY}[^:]+)\s*(?::(.*))?", re.IGNORECASE | re.DOTALL)
_RUN_WITH_SETTINGS = re.compile(r"(.+):(\s*\w+\s*=[^:]*)", re.DOTALL)


@dataclass(frozen=True)
class Handicap(Spec):
    """What makes any player weaker, and more like a person."""

    slips: float = probability(0.0, "the share of its actions that are random")
    delay: int = setting(0, "steps by which its actions come late", low=0, high=1000)

    @property
    def text(self) -> str:
        """Its settings as a PLAYER has them, or nothing if it is no handicap."""
        return ",".join(f"{key}={value}" for key, value in self.as_dict().items() if value)


class PlayerName(NamedTuple):
    text: str  # as it was written
    name: str | None  # registered or of code; None for a run
    options: dict[str, str]

    @property
    def path(self) -> str:
        """A run's folder, or `champion`, without the settings after it."""
        return self.text.rpartition(":")[0] if self.options else self.text

    def with_path(self, path: str) -> str:
        """Returns a run's PLAYER with another folder."""
        return path + self.text[len(self.path) :]

    @property
    def pick(self) -> Pick:
        """Which of a run's players it is."""
        return make_settings(
            Pick, {key: value for key, value in self.options.items() if key not in Handicap().as_dict()}
        )

    def _declared(self, sim: str | None) -> type["PlayerSpec"]:
        """A game, given by its name, may have its own player of this name."""
        assert self.name is not None
        special = f"{self.name}@{sim}"
        return PLAYERS.load(special if special in PLAYERS else self.name)

    def _handicap_options(self, sim: str | None) -> dict[str, str]:
        """A player that has a setting of its own by such a name keeps it."""
        own = {field.name for field in fields(self._declared(sim))} if self.name else set()
        return {key: value for key, value in self.options.items() if key in Handicap().as_dict().keys() - own}

    def handicap(self, sim: str | None = None) -> Handicap:
        return make_settings(Handicap, self._handicap_options(sim))

    def spec(self, sim: str | None = None) -> "PlayerSpec":
        """Returns the checked settings of a player that is no run, without its handicap."""
        own = {key: value for key, value in self.options.items() if key not in self._handicap_options(sim)}
        return make_settings(self._declared(sim), own, prefix=f"{self.name}:")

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
    found = _RUN_WITH_SETTINGS.fullmatch(text)
    return None, found[2] if found and not is_run(text) else ""


def with_paths(text: str, changed: Callable[[str, bool], str]) -> str:
    """Returns the PLAYER with each run or file that it names replaced by `changed(text, is_a_file)`.

    A run's text includes the settings that follow its folder.
    """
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
    """Returns the folders of the runs that a PLAYER is or is made of, `champion` among them."""
    runs = []

    def note(path: str, is_a_file: bool) -> str:
        if not is_a_file:
            runs.append(parse_player(path).path)
        return path

    with_paths(text, note)
    return runs


def player_text(player: Any) -> str:
    """Returns the PLAYER that a name, a run, a function or a `PlayerSpec` stands for, and allows its code to run."""
    if isinstance(pick := getattr(player, "pick", None), Pick) and pick.given():
        ((key, value),) = pick.given().items()
        return f"{os.fspath(player)}:{key}={value}"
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
