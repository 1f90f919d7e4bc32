"""The ship's sixteen sensors."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.space_invaders import state as field
from neurogames.sims.space_invaders.state import State

UNIT = 100
"""Sensors give lengths in so many pixels."""
DANGER_RANGE = 160
_FAR = 2**22
"""Above any squared distance on the field."""


class Sensors(NamedTuple):
    """An x is to the right of the ship, and a y above it. A target's x is where a shot fired now would meet it."""

    closest_x: Array
    closest_y: Array
    lowest_x: Array
    lowest_y: Array
    march: Array
    distribution: Array
    bonus: Array
    bonus_x: Array
    bunker_x: Array
    cover: Array
    bomb_x: Array
    bomb_y: Array
    danger: Array
    left_edge: Array
    right_edge: Array
    loaded: Array


def sense(state: State) -> Sensors:
    is_alive, pace, rows = fusion_barrier((state.columns != 0, field.pace(state), field.living_rows(state)))
    across, up = fusion_barrier(
        (field.column_x(state) - state.ship, field.SHIP_Y - field.lowest_y(state, state.columns))
    )
    across = fusion_barrier(_met(across, up, pace))
    closest = fusion_barrier(field.least(jnp.where(is_alive, across**2 + up**2, _FAR)))
    lowest = fusion_barrier(field.least(jnp.where(is_alive, up * 2 * field.WIDTH + abs(across), _FAR)))

    bomb_across, bomb_up = state.bombs.x - state.ship, field.SHIP_Y - state.bombs.y
    squares = fusion_barrier(jnp.where(state.bombs.y > 0, bomb_across**2 + bomb_up**2, _FAR))
    bomb = fusion_barrier(field.least(squares))
    has_bomb = squares[bomb] < _FAR
    danger = jnp.where(squares <= DANGER_RANGE**2, UNIT * lax.rsqrt(jnp.maximum(squares, 1).astype(jnp.float32)), 0)

    is_standing = state.blocks.reshape(len(field.BUNKER_X), -1).sum(axis=1) > 0
    bunkers = fusion_barrier(jnp.where(is_standing, field.BUNKER_X - state.ship, field.WIDTH))
    block = jnp.asarray(field.BLOCK_AT)[state.ship]
    bonus_x = _met(state.bonus - state.ship, field.SHIP_Y - field.BONUS_Y, field.BONUS_SPEED * state.bonus_way)
    return Sensors(
        closest_x=across[closest] / UNIT,
        closest_y=up[closest] / UNIT,
        lowest_x=across[lowest] / UNIT,
        lowest_y=up[lowest] / UNIT,
        march=pace.astype(jnp.float32),
        distribution=lax.population_count(rows) * field.COLUMNS / jnp.maximum(field.aliens_left(state), 1),
        bonus=(state.bonus_way != 0).astype(jnp.float32),
        bonus_x=jnp.where(state.bonus_way != 0, bonus_x, 0) / UNIT,
        bunker_x=bunkers[field.least(abs(bunkers))] / UNIT,
        cover=jnp.where(block >= 0, state.blocks[block], 0) / field.BLOCK_STRENGTH,
        bomb_x=jnp.where(has_bomb, bomb_across[bomb], 0) / UNIT,
        bomb_y=jnp.where(has_bomb, bomb_up[bomb], field.HEIGHT) / UNIT,
        danger=danger.sum(),
        left_edge=(state.ship - field.MARGIN) / UNIT,
        right_edge=(field.WIDTH - field.MARGIN - state.ship) / UNIT,
        loaded=(state.reload == 0).astype(jnp.float32),
    )


def _met(across: Array, up: Array | int, pace: Array) -> Array:
    """Returns where a shot meets a target that keeps its course."""
    return across + pace * (up // field.SHOT_SPEED)
