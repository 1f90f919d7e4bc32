"""A move, and the end of the game."""

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.othello import lines
from neurogames.sims.boards.othello.board import Board
from neurogames.sims.boards.squares import Squares, just


@jax.jit
def after(board: Board, action: Array) -> Board:
    """Returns the board after a move. A pass is a number off the board, so it places nothing and flips nothing."""
    placed = just(action)
    flipped = lines.flipped(placed, board.mover, board.other)
    mover, other = board.other & ~flipped, board.mover | flipped | placed
    squares = fusion_barrier(lines.open_squares(mover, other))
    moves = lax.cond(squares.size() > 0, squares.size, lambda: _passes(mover, other))
    return Board(mover, other, squares, fusion_barrier(moves), board.colour ^ 1)


def _passes(mover: Squares, other: Squares) -> Array:
    """Returns 1 if a side with no open square must pass, since the other has one; else 0."""
    return jnp.minimum(lines.open_squares(other, mover).size(), 1)


def result(board: Board) -> Array:
    """Returns the result for the side to move, by discs; 0 while the game runs."""
    lead = board.mover.size() - board.other.size()
    return jnp.where(board.moves == 0, jnp.sign(lead), 0).astype(jnp.float32)
