"""The 32 dark squares: their numbers, and their bits in a uint32.

     Numbers (black starts at the top)         Bits

     .  1  .  2  .  3  .  4                    .  3  .  9  . 15  . 21
     5  .  6  .  7  .  8  .                    4  . 10  . 16  . 22  .
     .  9  . 10  . 11  . 12                    . 11  . 17  . 23  . 29
    13  . 14  . 15  . 16  .                   12  . 18  . 24  . 30  .
     . 17  . 18  . 19  . 20                    . 19  . 25  . 31  .  5
    21  . 22  . 23  . 24  .                   20  . 26  .  0  .  6  .
     . 25  . 26  . 27  . 28                    . 27  .  1  .  7  . 13
    29  . 30  . 31  . 32  .                   28  .  2  .  8  . 14  .

The bits are so placed that a step in one direction is the same rotation of the word from every square.
"""

from collections.abc import Callable, Iterable

import jax.numpy as jnp
import numpy as np
from jax import Array

NUMBERS = range(1, 33)
SQUARE_CELLS = tuple((row, column) for row in range(8) for column in range(8) if (row + column) % 2)
"""The row and column of each of the squares 1 to 32."""

DIRECTIONS = DOWN_LEFT, DOWN_RIGHT, UP_LEFT, UP_RIGHT = range(4)
_OFFSETS = ((1, -1), (1, 1), (-1, -1), (-1, 1))  # Rows and columns, for each direction.


def _bit(row: int, column: int) -> int:
    return (4 * row + 3 * column) % 32


def _where(holds: Callable[[int, int], bool]) -> np.uint32:
    return np.uint32(sum(1 << _bit(*cell) for cell in SQUARE_CELLS if holds(*cell)))


def _with_neighbour(rows: int, columns: int) -> np.uint32:
    return _where(lambda row, column: (row + rows, column + columns) in SQUARE_CELLS)


HAS_NEIGHBOUR = tuple(_with_neighbour(*offset) for offset in _OFFSETS)
"""For each direction, the squares from which a step stays on the board."""
INNER = _where(lambda row, column: 0 < row < 7 and 0 < column < 7)
"""The squares off the edge, where a piece can be jumped."""
CROWNING_ROWS = (_where(lambda row, _: row == 7), _where(lambda row, _: row == 0))
"""For each colour."""

_BITS = {number: _bit(*cell) for number, cell in zip(NUMBERS, SQUARE_CELLS, strict=True)}
_ROTATIONS = tuple(_bit(*offset) for offset in _OFFSETS)
_ROTATION_BYTES = np.uint32(int.from_bytes(bytes(_ROTATIONS), "little"))  # A table that needs no memory access.


def opposite(direction: int | Array) -> int | Array:
    return direction ^ 3


def stepped(squares: Array, direction: int | Array) -> Array:
    """Returns each square's neighbour. One that has none wraps round to a square on the edge."""
    if isinstance(direction, int):
        rotation = jnp.uint32(_ROTATIONS[direction])
    else:
        rotation = (_ROTATION_BYTES >> (8 * direction)) & 31
    return (squares << rotation) | (squares >> (-rotation & 31))


def set_of(numbers: Iterable[int]) -> np.uint32:
    """Returns the set of the squares with these numbers, on the host."""
    return np.uint32(sum(1 << _BITS[number] for number in numbers))


def numbers_in(squares: Array) -> list[int]:
    """Returns the numbers of the squares in a set, in order, on the host."""
    word = int(squares)
    return [number for number, bit in _BITS.items() if word >> bit & 1]


def landing(number: int, direction: int, steps: int) -> int:
    """Returns the number of the square that is so many steps from another, on the host."""
    (row, column), (rows, columns) = SQUARE_CELLS[number - 1], _OFFSETS[direction]
    return SQUARE_CELLS.index((row + steps * rows, column + steps * columns)) + 1
