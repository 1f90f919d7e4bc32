"""Finds the grid among a seat's features, for encodings that slide a window over it."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from neurogames.encodings.contract import SeatIO
from neurogames.errors import UserError

NO_FEATURE = -1
_SMALLEST_SIDE = 3
_CELL_NAME = re.compile(r"(.*)\[(\d+),(\d+)(,\d+)?\]")

_Plane = dict[tuple[float, float], int]
"""The feature at each row and column."""


def grid_of(io: SeatIO, shape: Sequence[int] = ()) -> np.ndarray:
    """Returns the feature in each cell, or NO_FEATURE, [rows, columns, planes].

    With a `shape`, the first features fill it in that order. Otherwise the grid is the largest among the places that
    the game gives its features, or else among the features of an array, which are named as in `board[2,5]`.
    """
    if shape:
        if len(shape) not in (2, 3) or math.prod(shape) > io.input_count:
            raise UserError(
                f"encoding.grid must be [rows,columns] or [rows,columns,planes], and fit in the game's "
                f"{io.input_count:,} features."
            )
        return np.arange(math.prod(shape)).reshape(shape[0], shape[1], -1)
    by_axes: dict[tuple[tuple[float, ...], ...], list[_Plane]] = defaultdict(list)
    for plane in _planes(io):
        axes = tuple(tuple(sorted(set(axis))) for axis in zip(*plane, strict=True))
        if min(map(len, axes)) >= _SMALLEST_SIDE and 2 * len(plane) >= math.prod(map(len, axes)):
            by_axes[axes].append(plane)
    if not by_axes:
        raise UserError(
            f"the features of {io.sim or 'this game'} form no grid. If they are one, give its shape, as in "
            "encoding.grid=[10,10,4]."
        )
    (rows, columns), planes = max(by_axes.items(), key=lambda entry: sum(map(len, entry[1])))
    return np.array([[[plane.get((y, x), NO_FEATURE) for plane in planes] for x in columns] for y in rows])


def _planes(io: SeatIO) -> list[_Plane]:
    planes: dict[Hashable, _Plane] = defaultdict(dict)
    if io.geometry:
        for feature, place in enumerate(io.geometry.features):
            planes[place.plane][place.y, place.x] = feature
    else:
        for feature, name in enumerate(io.features):
            if cell := _CELL_NAME.fullmatch(name):
                planes[cell[1], cell[4]][int(cell[2]), int(cell[3])] = feature
    return list(planes.values())
