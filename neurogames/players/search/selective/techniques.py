"""Where the search looks deeper or less deep than its nominal depth. Margins are in pawns, or men."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.search.selective.scores import INFINITY, ONE
from neurogames.sims.boards import stack

DELTA_MARGIN = 2.0
"""Past the horizon, a capture is skipped if its prize and this much more would not reach alpha."""
_FUTILE_DEPTH = 6
_LEAST_NULL_MOVE_DEPTH, _LEAST_REDUCED_DEPTH, _LEAST_DEEP_DEPTH = 2, 3, 4
_ASPIRATION_MARGINS = np.array([0.3 * ONE, 1.2 * ONE, 4.8 * ONE, 2 * INFINITY], np.int32)
_UNREDUCED_MOVES = 2
_LOGARITHMS = np.log(np.maximum(np.arange(64), 1)).astype(np.float32)


class Techniques(NamedTuple):
    """Each can be turned off, to measure what it gains. With the last six off, the search's value is minimax's."""

    table: bool = True
    history: bool = True
    aspiration: bool = True
    extensions: bool = True
    reductions: bool = True
    null_move: bool = True
    futility: bool = True
    exchanges: bool = True
    mop_up: bool = True


FULL_WIDTH = Techniques(
    extensions=False, reductions=False, null_move=False, futility=False, exchanges=False, mop_up=False
)


def aspiration_window(depth: Array, expected: Array, misses: Array) -> tuple[Array, Array]:
    """Returns the root's window around the expected score. It widens each time that this depth's score misses it."""
    margin = jnp.where(depth >= _LEAST_DEEP_DEPTH, stack.read(_ASPIRATION_MARGINS, misses), _ASPIRATION_MARGINS[-1])
    return jnp.maximum(expected - margin, -INFINITY), jnp.minimum(expected + margin, INFINITY)


def reduction_without_hint(depth: Array, has_hint: Array) -> Array:
    """Internal iterative reduction: a deep node without a move from the table is ordered badly, and seldom matters."""
    return ((depth >= _LEAST_DEEP_DEPTH) & ~has_hint).astype(jnp.int32)


def late_move_reduction(depth: Array, tried: Array, is_principal: Array) -> Array:
    """Returns the plies by which a quiet move is searched less deep at first, since so many came before it."""
    plies = 0.75 + stack.read(_LOGARITHMS, depth) * stack.read(_LOGARITHMS, tried) / 2.25
    applies = (depth >= _LEAST_REDUCED_DEPTH) & (tried >= _UNREDUCED_MOVES)
    return jnp.where(applies, jnp.clip(plies.astype(jnp.int32) - is_principal, 0, depth - 2), 0)


def suits_null_move(depth: Array, estimate: Array, beta: Array) -> Array:
    """Returns whether to see first if the mover is ahead even after passing."""
    return (depth >= _LEAST_NULL_MOVE_DEPTH) & (estimate >= beta)


def null_move_reduction(depth: Array, lead: Array) -> Array:
    """`lead` is by how much the estimate exceeds beta."""
    return 3 + depth // 4 + jnp.clip(lead // (2 * ONE), 0, 3)


def is_far_ahead(depth: Array, estimate: Array, beta: Array) -> Array:
    """Reverse futility: returns whether the mover's lead is too great to be lost in the plies that are left."""
    return (depth <= _FUTILE_DEPTH) & (estimate - depth * int(0.8 * ONE) >= beta)


def quiet_moves_worth_trying(depth: Array, estimate: Array, alpha: Array) -> Array:
    """Futility and late move pruning: none if the mover is too far behind, and few if few plies are left."""
    is_futile = (depth <= _FUTILE_DEPTH) & (estimate + (depth + 1) * ONE <= alpha)
    return jnp.where(is_futile, 0, 5 + 2 * depth * depth)
