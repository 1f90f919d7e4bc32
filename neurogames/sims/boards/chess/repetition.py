"""Counts how often a position has occurred, by 64-bit hashes.

No position can come back after a capture or a pawn move, and a hundred plies without one end the game. So the
history has a slot for each value of the clock, and those from the clock onwards are stale.
"""

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.chess.board import Board, Position
from neurogames.sims.boards.hashing import scrambled

QUIET_PLIES = 100
# Several short rows, because XLA sums a row of more than 32 in a slower way.
_CLOCKS = np.arange(104, dtype=np.int32).reshape(13, 8)
_SALTS = np.random.PCG64(0).random_raw((2, 25)).astype(np.uint32)


def no_history() -> np.ndarray:
    return np.zeros((2, *_CLOCKS.shape), np.uint32)


def remember(history: Array, position: Position) -> tuple[Array, Array]:
    """Returns the history with the position added, and how often it was there before."""
    key = fusion_barrier(_hash(position))
    history = fusion_barrier(jnp.where(position.clock == _CLOCKS, key[:, None, None], history))
    return history, _count(history, key, position.clock)


def current_hash(board: Board) -> Array:
    return lax.dynamic_index_in_dim(board.history.reshape(2, -1), board.position.clock.astype(jnp.uint32), 1, False)


def times_before(board: Board) -> Array:
    return _count(board.history, fusion_barrier(current_hash(board)), board.position.clock)


def _count(history: Array, key: Array, clock: Array) -> Array:
    return ((history[0] == key[0]) & (history[1] == key[1]) & (clock > _CLOCKS)).sum(dtype=jnp.int32)


def _hash(position: Position) -> Array:
    """Returns two words, each a sum over the position's words, scrambled with salts of its own."""
    rest = (position.en_passant << 5 | position.castling << 1 | position.colour).astype(jnp.uint32)
    pieces = scrambled(position.pieces.ravel() ^ _SALTS[:, :-1]).sum(axis=1, dtype=jnp.uint32)
    return pieces + scrambled(rest ^ _SALTS[:, -1])
