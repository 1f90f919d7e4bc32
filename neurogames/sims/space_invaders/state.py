"""The field, the rules and the state. Lengths are whole pixels and times are ticks; y grows downwards."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.types import Numeric

WIDTH, HEIGHT = 640, 600
MARGIN = 20
"""No ship's or alien's centre comes nearer to a side."""

ROWS, COLUMNS = 5, 11
COLUMN_PITCH, ROW_PITCH = 40, 32
ALIEN_HALF_WIDTH, ALIEN_HALF_HEIGHT = 14, 10
TOP_ROW_Y, DESCENT = 84, 24
ROW_POINTS = (30, 20, 20, 10, 10)
HURRY_AT = (20, 5)
"""The formation moves a pixel a tick, and one more from each of these numbers of aliens down."""

SHIP_Y, SHIP_HALF_WIDTH, SHIP_HALF_HEIGHT = 570, 16, 10
SLOW, FAST = 2, 5
SHOT_SPEED, RELOAD, SHOT_SLOTS = 8, 15, 5
"""A shot leaves the field within 72 ticks, and its slot comes round after 75."""
BOMB_SPEED, BOMB_EVERY, BOMB_SLOTS = 6, 12, 8
"""A bomb lands within 83 ticks, and its slot comes round after 96."""
NOWHERE = -1000
"""The y of an empty slot."""

BUNKER_TOP, BUNKER_BOTTOM = 490, 522
BLOCK_WIDTH, BLOCK_STRENGTH = 16, 4
BUNKER_X = np.array([104, 248, 392, 536], np.int32)
BLOCK_LEFT = (BUNKER_X[:, None] + BLOCK_WIDTH * np.arange(-2, 2, dtype=np.int32)).ravel()
BLOCK_AT = np.full(WIDTH + 1, -1, np.int32)
BLOCK_AT[BLOCK_LEFT[:, None] + np.arange(BLOCK_WIDTH)] = np.arange(len(BLOCK_LEFT))[:, None]

BONUS_Y, BONUS_HALF_WIDTH, BONUS_SPEED, BONUS_POINTS = 44, 22, 2, 100


class Rules(NamedTuple):
    bomb_chance: Numeric  # at every BOMB_EVERY-th tick
    aimed_share: Numeric  # of bombs, those from the column nearest the ship
    bonus_chance: Numeric  # in a tick without a bonus ship


class Missiles(NamedTuple):
    x: Numeric
    y: Numeric


class State(NamedTuple):
    columns: Numeric  # [COLUMNS]: bit r is set while the alien in row r lives; row 0 is the top
    x: Numeric  # the centre of the place in row 0 and column 0
    y: Numeric
    march: Numeric  # 1 to the right, -1 to the left
    ship: Numeric
    reload: Numeric
    fired: Numeric
    shots: Missiles
    bombs: Missiles
    blocks: Numeric  # each one's strength
    bonus: Numeric
    bonus_way: Numeric  # 0 while there is no bonus ship
    bonus_hits: Numeric
    points: Numeric
    is_hit: Numeric
    tick: Numeric


def aliens_left(state: State) -> Array:
    return lax.population_count(state.columns).sum()


def living_rows(state: State) -> Array:
    """Returns a bit for each row that has an alien."""
    return jnp.bitwise_or.reduce(state.columns)


def lowest_y(state: State, rows: Array) -> Array:
    """Returns the lowest y of the aliens whose bits are set."""
    return state.y + ROW_PITCH * (31 - lax.clz(rows))


def column_x(state: State) -> Array:
    return state.x + COLUMN_PITCH * np.arange(COLUMNS, dtype=np.int32)


def pace(state: State) -> Array:
    """Returns the formation's pixels a tick, to the right."""
    return state.march * sum(((aliens_left(state) <= count).astype(jnp.int32) for count in HURRY_AT), 1)


def least(costs: Array) -> Array:
    """Returns the index of the first least of up to 16 whole numbers below 2**27.

    XLA's argmin costs more than a tick.
    """
    return (costs * 16 + np.arange(len(costs), dtype=np.int32)).min() & 15
