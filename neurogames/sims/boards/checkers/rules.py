"""Which moves are legal, and what a move does."""

import jax.numpy as jnp
from jax import Array, lax

from neurogames.sims.boards.checkers import jumps, slides
from neurogames.sims.boards.checkers.board import DRAWING_PLIES, Board, Move, uncounted
from neurogames.sims.boards.checkers.squares import CROWNING_ROWS


def counted(board: Board) -> Board:
    """Completes an `uncounted` board. A side that can jump must, but may choose any chain."""
    must_jump = jumps.jumpers(board) != 0
    return board.with_moves(lax.cond(must_jump, jumps.count, slides.count, board), must_jump)


def nth_move(board: Board, index: Array) -> Move:
    """Returns the move at this place in the list. An index outside the list gives one that means nothing."""
    return lax.cond(board.must_jump, jumps.nth, slides.nth, board, jnp.asarray(index, jnp.int32))


def played(board: Board, move: Move) -> Board:
    is_king = move.origin & board.kings != 0
    crowned = move.target & (CROWNING_ROWS[0] | CROWNING_ROWS[1])  # A man can reach only the far one.
    kings = board.kings & ~(move.origin | move.taken) | jnp.where(is_king, move.target, crowned)
    moved = board.own & ~move.origin | move.target
    is_quiet = is_king & ~board.must_jump
    quiet_plies = jnp.where(is_quiet, jnp.minimum(board.quiet_plies + 1, DRAWING_PLIES), 0)
    return counted(uncounted(board.other & ~move.taken, moved, kings, board.colour ^ 1, quiet_plies))
