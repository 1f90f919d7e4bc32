"""What a side sees of a state, and what the planners take it to be worth."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.tactics import board
from neurogames.sims.tactics import state as game
from neurogames.sims.tactics.state import IS_UNIT, PIECE, State

WIN = 60_000
"""In the units of `material`."""
_GEAR_WORTH, _SQUARE_WORTH, _BLOCKED_HOME = 40, 60, 75
_RESERVE_WORTH = np.array([7 * game.KINDS[card].health // 4 if card in game.KINDS else 0 for card in game.CARDS])

SCALES = {
    "standing": 4,
    "down": 2,
    "health": 3000,
    "crystals": 2,
    "crystal_health": 4500,
    "gear": 4,
    "boosted": 2,
    "assault": 1,
    "at_home": 2,
    "advance": 16,
    "threatened": 4,
    "reserves": 8,
}


def _gear_count(state: State) -> Array:
    return jnp.bitwise_count(state.gear).astype(jnp.int32)


def _own_squares(state: State) -> Array:
    """Returns each side's squares as it sees them."""
    return jnp.stack([state.square[game.OWN], board.mirrored(state.square[game.RIVAL])])


def _is_boosted(square: Array) -> Array:
    return board.is_among(square, board.POWER) | (square == board.DEFENCE)


def material(state: State) -> Array:
    """Returns the mover's lead."""
    square, full = _own_squares(state), game.full_health(state)
    bonus = _GEAR_WORTH * _gear_count(state) + _SQUARE_WORTH * (_is_boosted(square) | (square == board.ASSAULT))
    bonus -= _BLOCKED_HOME * board.is_among(square, board.HOMES)
    pieces = jnp.where(state.health > 0, state.health + 2 * full + bonus, full * game.is_down(state))
    own, rival = pieces.sum(axis=1) + (game.reserves(state) * _RESERVE_WORTH).sum(axis=1)
    return own - rival


def features(state: State) -> Array:
    """Returns the features [sides, features of a side]. Nothing of a hand shows."""
    square, stands = fusion_barrier((_own_squares(state), state.health > 0))
    is_fit, is_crystal = stands & IS_UNIT, stands & ~IS_UNIT
    reached = jnp.where(is_fit[..., None], board.looked_up(board.WITHIN, PIECE.reach, state.square), 0)
    danger = fusion_barrier(jnp.bitwise_or.reduce(reached, axis=1))[::-1, None]
    by_piece = (
        is_fit,
        game.is_down(state),
        state.health * IS_UNIT,
        is_crystal,
        state.health * ~IS_UNIT,
        is_fit * _gear_count(state),
        is_fit & _is_boosted(square),
        is_fit & (square == board.ASSAULT),
        is_fit & board.is_among(square, board.HOMES),
        is_fit * (square % board.WIDTH),
        is_fit & (board.looked_up(board.ONLY, state.square) & danger).any(axis=-1),
    )
    totals = [fusion_barrier(part.sum(axis=1, dtype=jnp.int32)) for part in (*by_piece, game.reserves(state))]
    return jnp.stack(totals, axis=1) / np.array([*SCALES.values()], np.float32)
