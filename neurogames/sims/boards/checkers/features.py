"""What a player sees. White sees the board turned by half a turn, so that square s is its 33 - s."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.boards import bits
from neurogames.sims.boards.checkers.board import BLACK, Board
from neurogames.sims.boards.checkers.squares import NUMBERS, set_of

KING_IN_MEN = 1.5
NAMES = (*(f"{kind} {number}" for kind in ("man", "king") for number in NUMBERS), "man balance", "king balance")

# Each feature is a balance of one kind of piece over a set of squares. So they are all one loop, with nothing to join.
_OF_KINGS = np.array([name.startswith("king") for name in NAMES])
_BLACKS_SETS, _WHITES_SETS = (
    np.array([set_of([number]) for number in order] * 2 + [set_of(NUMBERS)] * 2) for order in (NUMBERS, NUMBERS[::-1])
)


def _balance(board: Board, colour: Array, squares: Array) -> Array:
    own, other = board.sides(colour)
    return (bits.size(own & squares) - bits.size(other & squares)).astype(jnp.float32)


def features(board: Board, colour: Array) -> Array:
    kind = jnp.where(_OF_KINGS, board.kings, ~board.kings)
    return _balance(board, colour, kind & jnp.where(colour == BLACK, _BLACKS_SETS, _WHITES_SETS))


def material(board: Board, colour: Array) -> Array:
    return _balance(board, colour, ~board.kings) + KING_IN_MEN * _balance(board, colour, board.kings)
