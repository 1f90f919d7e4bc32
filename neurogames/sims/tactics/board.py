"""The board as the side to move sees it, and sets of its squares.

    0  1  2  3  4  5  6  7  8       H . . . D . . . h      H home, where units are deployed
    9 10 11 12 13 14 15 16 17       . . C . . . c . .      C crystal
   18 19 20 21 22 23 24 25 26       . . P . . . P . .      P power
   27 28 29 30 31 32 33 34 35       . C . . . . . c .      D defence
   36 37 38 39 40 41 42 43 44       H . . . A . . . h      A assault

A set is two words: squares 0 to 31, and 32 to 44.
"""

import jax.numpy as jnp
import numpy as np
from jax import Array

WIDTH, HEIGHT = 9, 5
SQUARES = NOWHERE = WIDTH * HEIGHT
NAMES = tuple(f"{column}{row}" for row in range(1, HEIGHT + 1) for column in "abcdefghi")
HOMES, CRYSTALS, POWER, DEFENCE, ASSAULT = (0, 36), (11, 28), (20, 24), 4, 40
WORD = 32

_ROW, _COLUMN = np.divmod(np.arange(SQUARES), WIDTH)
_DOWN, _ACROSS = abs(_ROW[:, None] - _ROW), abs(_COLUMN[:, None] - _COLUMN)


def packed(members: np.ndarray) -> np.ndarray:
    """Packs bool [..., squares] into sets."""
    padded = np.pad(members, [(0, 0)] * (members.ndim - 1) + [(0, 2 * WORD - members.shape[-1])])
    return np.packbits(padded, axis=-1, bitorder="little").view("<u4")


def _by_square(members: np.ndarray) -> np.ndarray:
    """Returns a set for each square, and an empty one for NOWHERE."""
    return packed(np.concatenate([members, np.zeros((1, SQUARES), bool)]))


WITHIN = np.stack([_by_square(steps >= _DOWN + _ACROSS) for steps in range(4)])
"""[steps, square]: the squares that so many steps along rows and columns reach."""
ONLY = WITHIN[0]
AROUND = _by_square(np.maximum(_DOWN, _ACROSS) <= 1)
"""[square]: itself and its eight neighbours."""
HOME_SET = packed(np.isin(np.arange(SQUARES), HOMES))


def looked_up(table: np.ndarray, *index: Array | np.ndarray) -> Array:
    return jnp.asarray(table).at[index].get(mode="promise_in_bounds", wrap_negative_indices=False)


def mirrored(square: Array) -> Array:
    """Returns the square as the other side sees it."""
    return jnp.where(square == NOWHERE, NOWHERE, square + WIDTH - 1 - 2 * (square % WIDTH))


def _offsets(one: Array, other: Array) -> tuple[Array, Array]:
    return abs(one // WIDTH - other // WIDTH), abs(one % WIDTH - other % WIDTH)


def steps_between(one: Array, other: Array) -> Array:
    return jnp.add(*_offsets(one, other))


def is_around(squares: Array, centre: Array) -> Array:
    return (jnp.maximum(*_offsets(squares, centre)) <= 1) & (squares != NOWHERE)


def is_among(squares: Array, pair: tuple[int, int]) -> Array:
    return (squares == pair[0]) | (squares == pair[1])


def behind(target: Array, origin: Array) -> Array:
    """Returns the next square in line from `origin` through its neighbour `target`, or NOWHERE."""
    row, column = 2 * (target // WIDTH) - origin // WIDTH, 2 * (target % WIDTH) - origin % WIDTH
    return jnp.where((row >= 0) & (row < HEIGHT) & (column >= 0) & (column < WIDTH), row * WIDTH + column, NOWHERE)
