"""The search's values as whole numbers, so that a window can be exactly one unit wide."""

import jax.numpy as jnp
from jax import Array

from neurogames.players.search.negamax import BEST_GUESS, WIN, short_of_a_result

ONE = 2**15
"""The score of a judge's value of 1, which in chess is a pawn. Each ply that a win takes costs as much."""
WON = int(WIN) * ONE
INFINITY = 2 * WON
_GREATEST_GUESS = int(BEST_GUESS) * ONE


def of_guess(value: Array) -> Array:
    return (short_of_a_result(value) * ONE).astype(jnp.int32)


def of_result(result: Array, level: Array) -> Array:
    """Scores a finished game so many plies below the root."""
    return result.astype(jnp.int32) * (WON - level * ONE)


def is_decisive(score: Array) -> Array:
    """Returns whether it is a forced win or loss, and no estimate."""
    return abs(score) > _GREATEST_GUESS


def delayed(score: Array, plies: Array) -> Array:
    """Returns the score if the end of the game comes so many plies later."""
    return jnp.where(is_decisive(score), score - jnp.sign(score) * plies * ONE, score)
