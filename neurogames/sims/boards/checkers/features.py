"""What a player sees. White sees the board turned by half a turn, so that square s is its 33 - s."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.boards import bits
from neurogames.sims.boards.checkers.board import BLACK, Board
from neurogames.sims.boards.checkers.squares import NUMBERS, set_of

NAMES = (*(f"{kind} {number}" for kind in ("man", "king") for number in NUMBERS), "man balance", "king balance")

# Tables with an entry for every feature make one loop of them all. Joining the parts takes several times as long.
_OF_KINGS = np.array([name.startswith("king") for name in NAMES])
_IS_MAN_BALANCE, _IS_KING_BALANCE = (np.array(NAMES) == name for name in NAMES[-2:])
_BLACKS_SQUARES, _WHITES_SQUARES = (
    np.array([set_of([number]) for number in order] * 2 + [set_of([])] * 2) for order in (NUMBERS, NUMBERS[::-1])
)


def _balance(board: Board, colour: Array, squares: Array) -> Array:
    own, other = board.sides(colour)
    return (bits.size(own & squares) - bits.size(other & squares)).astype(jnp.float32)


def features(board: Board, colour: Array) -> Array:
    own, other = board.sides(colour)
    kind = jnp.where(_OF_KINGS, board.kings, ~board.kings)
    square = kind & jnp.where(colour == BLACK, _BLACKS_SQUARES, _WHITES_SQUARES)
    values = (own & square != 0).astype(jnp.float32) - (other & square != 0).astype(jnp.float32)
    values = jnp.where(_IS_MAN_BALANCE, _balance(board, colour, ~board.kings), values)
    return jnp.where(_IS_KING_BALANCE, _balance(board, colour, board.kings), values)


def balances(board: Board, colour: Array) -> Array:
    return jnp.stack([_balance(board, colour, ~board.kings), _balance(board, colour, board.kings)])
