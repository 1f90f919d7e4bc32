"""What each side could do to the other's pieces within a turn. It ignores resistances and special squares."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.tactics import board, senses
from neurogames.sims.tactics import state as game
from neurogames.sims.tactics.effects import SWORD_SHARE
from neurogames.sims.tactics.state import IS_UNIT, PIECE, State

SCALES = {
    "worth": 2000,
    "vigour": 100,
    "points": 5,
    "best_power": 400,
    "distance": 8,
    "can_finish": 1,
    "can_knock_out": 2,
    "can_stomp": 1,
}
_NEVER = 99.0
"""More actions than a turn has."""
_SPEED = np.maximum(PIECE.speed, 1).astype(np.float32)[:, None]


def features(state: State) -> Array:
    """Returns the features [sides, SCALES]. Tables are [sides, its pieces, the other side's pieces]."""
    stands, is_down = state.health > 0, game.is_down(state)
    is_fit = stands & IS_UNIT
    row, column = fusion_barrier([part.astype(jnp.float32) for part in jnp.divmod(state.square, board.WIDTH)])
    steps = abs(row[:, :, None] - row[::-1, None]) + abs(column[:, :, None] - column[::-1, None])
    power = jnp.where(game.carries(state, game.SWORD), PIECE.power * SWORD_SHARE / 100, PIECE.power)

    def fewest(actions: Array) -> Array:
        return fusion_barrier(jnp.where(is_fit[:, :, None], actions, _NEVER).min(axis=1))

    walks = jnp.ceil(jnp.maximum(steps - PIECE.reach[:, None], 0) / _SPEED)
    blows = jnp.ceil(state.health[::-1, None] / jnp.maximum(power, 1)[:, :, None])
    to_knock_out = jnp.where(stands[::-1], fewest(walks + blows), _NEVER)
    to_stomp = jnp.where(is_down[::-1], fewest(jnp.ceil(steps / _SPEED)), _NEVER)
    to_crystal = jnp.where((stands & ~IS_UNIT)[::-1], fewest(steps), _NEVER).min(axis=1)

    points = state.points * (np.arange(2) == game.OWN)
    spare = jnp.maximum(points + 1 - to_knock_out.min(axis=1), 0)
    worth = senses.material(state) * np.array([1, -1], np.int32)
    columns = (
        worth / 2,
        (is_fit * jnp.sqrt(state.health)).sum(axis=1),
        points,
        (is_fit * power).max(axis=1),
        jnp.minimum(to_crystal, board.WIDTH),
        jnp.sqrt(spare),
        (to_knock_out <= game.ACTION_POINTS).sum(axis=1),
        to_stomp.min(axis=1) <= points,
    )
    return jnp.stack(columns, axis=1, dtype=jnp.float32) / np.array([*SCALES.values()], np.float32)
