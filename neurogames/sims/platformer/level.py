"""A level, column by column. All lengths are integers, 256 to a tile; x grows to the right and y upwards.

A column of tiles is one word, in which bit `row + 8` stands for a row. So the rows just below and above the level
can be asked about too, and are empty.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.types import Numeric

TILE, ROWS = 256, 16
MARGIN = 12
"""Empty columns stored at each end, so that a window around the hero never leaves the arrays."""
PATROL = 3
"""The most columns that an enemy strays from its home."""
HOPPER_ROWS = 3
_ROW_ZERO = 8


class Kind(IntEnum):
    NONE = 0
    WALKER = 1
    SPIKY = 2  # cannot be stomped
    HOPPER = 3
    FLYER = 4  # needs no floor, is twice as fast, and does not burn


class Posts(NamedTuple):
    """The enemy whose home is in each column, and how many columns it patrols to either side."""

    kind: Numeric
    row: Numeric
    left: Numeric
    right: Numeric

    def packed(self) -> Array:
        return self.kind | self.row << 4 | self.left << 8 | self.right << 12

    @classmethod
    def unpacked(cls, words: Numeric) -> "Posts":
        return cls(*(words >> shift & 15 for shift in (0, 4, 8, 12)))


class Level(NamedTuple):
    solid: Numeric  # uint32 [columns]
    ledges: Numeric  # uint32 [columns]; they bear from above, and let through from below and the sides
    enemies: Numeric  # int32 [columns], packed `Posts`
    start_x: Numeric
    start_y: Numeric
    goal_x: Numeric


def tile_of(length: Numeric) -> Numeric:
    return length >> 8


def rows(low: Numeric, high: Numeric) -> Array:
    """Returns the bits of these rows and all between."""
    return (jnp.uint32(2) << jnp.uint32(high + _ROW_ZERO)) - (jnp.uint32(1) << jnp.uint32(low + _ROW_ZERO))


def holds(words: Numeric, row: Numeric) -> Numeric:
    return words >> jnp.uint32(row + _ROW_ZERO) & 1 == 1


def top_of(word: Array) -> Array:
    """Returns the row above a column's highest tile. It is below the level if the column is empty."""
    return 32 - lax.clz(word).astype(jnp.int32) - _ROW_ZERO


def column_at(columns: Array, column: Array) -> Array:
    return lax.dynamic_index_in_dim(columns, jnp.uint32(column + MARGIN), keepdims=False)


def window(columns: Array, first: Array, count: int) -> Array:
    return lax.dynamic_slice_in_dim(columns, jnp.uint32(first + MARGIN), count)


def assemble(solid: Array, ledges: Array, kinds: Array, homes: Array, start: tuple[Any, Any], goal: Numeric) -> Level:
    """Builds a level.

    `kinds` and `homes` are each column's enemy and its row. `start` is a column and a row, and `goal` a column.
    """
    width = len(solid)
    body = rows(homes, homes + jnp.where(kinds == Kind.HOPPER, HOPPER_ROWS - 1, 0))
    walls, floors = jnp.pad(solid, PATROL, constant_values=2**31 - 1), jnp.pad(solid | ledges, PATROL)

    def reach(direction: int) -> Array:
        is_open, columns = jnp.ones(width, bool), jnp.zeros(width, jnp.int32)
        for distance in range(1, PATROL + 1):
            there = slice(PATROL + direction * distance, PATROL + direction * distance + width)
            is_open &= (walls[there] & body == 0) & (holds(floors[there], homes - 1) | (kinds == Kind.FLYER))
            columns += is_open
        return columns

    enemies = jnp.where(kinds == Kind.NONE, 0, Posts(kinds, homes, reach(-1), reach(1)).packed())
    places = start[0] * TILE + TILE // 2, start[1] * TILE, goal * TILE + TILE // 2
    return Level(*(jnp.pad(columns, MARGIN) for columns in (solid, ledges, enemies)), *map(jnp.int32, places))
