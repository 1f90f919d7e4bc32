"""How a person gives a seat its actions: by keys in a real-time game, and by clicks in one with turns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neurogames.shapes import Point, Scene
from neurogames.types import Numeric

PASS = "pass"
"""The name of the move of a side that has no other."""
IDLE_ACTIONS = ("stay", "idle", "none", "wait", "noop")
"""A discrete action of such a name is taken while no key is held."""
_USUAL_KEYS = {
    **{way: way for way in ("left", "right", "up", "down")},
    **{"jump": "up", "thrust": "up", "fire": "space", "run": "space"},
}
_SPARE_KEYS = "1234567890qwertyuiopasdfghjklzxcvbnm"
_AXES = (("left", "right"), ("down", "up"), *zip("asdfghjkl", "qwertyuio", strict=True))


class Key(NamedTuple):
    """`key` is an arrow's direction, "space", a letter or a digit."""

    key: str
    action: str
    value: float = 1.0  # of a continuous action


class Choice(NamedTuple):
    """A legal move. It is made by clicking along `path`, squares of one unit in the scene; or else by its name."""

    action: Numeric
    name: str
    path: tuple[Point, ...] = ()


class Area(NamedTuple):
    """A rectangle of a scene, by its top left corner."""

    x: float
    y: float
    width: float
    height: float


def area_at(place: Point, areas: Mapping[Point, Area] | None = None) -> Area:
    """Returns what takes a click for this place: its entry in `areas`, or else the square of one unit around it."""
    return Area(*map(float, (areas or {}).get(place) or (place[0] - 0.5, place[1] - 0.5, 1, 1)))


class MoveReport(NamedTuple):
    """A move that has been made, for those who see the game."""

    name: str
    remark: str = ""  # what it did, as in "takes a knight, check"
    origins: Sequence[Area] = ()  # These and the next are marked in the picture.
    landings: Sequence[Area] = ()

    @classmethod
    def along(cls, path: Sequence[Point], name: str, remark: str = "") -> "MoveReport":
        """Marks a path of clicks: the first of several as where the move began, and the rest as where it landed."""
        origins = len(path) > 1
        return cls(name, remark, list(map(area_at, path[:origins])), list(map(area_at, path[origins:])))


class MoveInProgress(NamedTuple):
    """What a person sees after some of a move's clicks."""

    scene: Scene | None = None  # None for the usual one
    prompt: str = ""  # as in "Left to play: 4, 4."


def usual_keys(names: tuple[str, ...]) -> tuple[Key, ...]:
    """Gives each on-or-off action the key that its name suggests if that is free, or else a spare one."""
    keys: dict[str, Key] = {}
    for name in names:
        free = [key for key in (_USUAL_KEYS.get(name.lower()), *_SPARE_KEYS) if key and key not in keys]
        if free and name.lower() not in IDLE_ACTIONS:
            keys[free[0]] = Key(free[0], name)
    return tuple(keys.values())


def usual_axes(names: tuple[str, ...]) -> tuple[Key, ...]:
    """Gives each continuous action a pair of keys."""
    pairs = zip(names, _AXES, strict=False)
    return tuple(Key(key, name, value) for name, ends in pairs for key, value in zip(ends, (-1, 1), strict=True))
