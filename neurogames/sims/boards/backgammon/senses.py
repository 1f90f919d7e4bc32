"""The 197 inputs of Pollack and Blair's network: TD-Gammon's, with a flag for a race in place of whose turn it is."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.backgammon.board import BAR, CHECKERS, OFF, Board, Side, is_race, sides

OWN_POINTS = np.arange(1, BAR, dtype=np.uint32)
THEIR_POINTS = BAR - OWN_POINTS


class _Unit(NamedTuple):
    """Counts one side's checkers on one place beyond a number, with a weight, up to a limit."""

    is_own: bool
    place: int
    beyond: int = 0
    weight: float = 1.0
    limit: int = CHECKERS


_SIDES = {"own": True, "their": False}
_ON_A_POINT = {"1+": (0, 1.0, 1), "2+": (1, 1.0, 1), "3+": (2, 1.0, 1), "more": (3, 0.5, CHECKERS)}
_UNITS = {
    **{
        f"{whose}_{point}_{name}": _Unit(is_own, point if is_own else BAR - point, *counting)
        for whose, is_own in _SIDES.items()
        for name, counting in _ON_A_POINT.items()
        for point in range(1, BAR)
    },
    **{f"{whose}_bar": _Unit(is_own, BAR, weight=1 / 2) for whose, is_own in _SIDES.items()},
    **{f"{whose}_off": _Unit(is_own, OFF, weight=1 / CHECKERS) for whose, is_own in _SIDES.items()},
    "race": _Unit(True, OFF, weight=0),
}
NAMES = tuple(_UNITS)
_IS_OWN, _PLACE, _BEYOND, _WEIGHT, _LIMIT = np.array([*_UNITS.values()], np.float32).T


def features(board: Board, colour: Array) -> Array:
    """Computes all features by one formula, so that they become vector instructions."""
    (own, their), race = fusion_barrier((sides(board, colour), is_race(board)))
    counted = Side(*(jnp.where(_IS_OWN.astype(np.int32) > 0, *words) for words in zip(own, their, strict=True)))
    units = jnp.clip((counted.counts(_PLACE.astype(np.uint32)) - _BEYOND) * _WEIGHT, 0, _LIMIT)
    return fusion_barrier(units + race * (_WEIGHT == 0).astype(np.float32))


def pips(side: Side) -> Array:
    """Returns how far its checkers have still to go."""
    places = np.arange(BAR + 1, dtype=np.uint32)
    return (side.counts(places) * places.astype(np.int32)).sum()
