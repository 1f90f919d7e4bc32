"""How a person gives a seat its actions: by keys in a real-time game, and by clicks in one with turns."""

from typing import NamedTuple

from neurogames.shapes import Point
from neurogames.types import Numeric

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
