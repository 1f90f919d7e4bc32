"""The value of a position with a bare king, where the mate is too far off to be seen and no capture shows the way."""

import jax.numpy as jnp
from jax import Array

from neurogames.sims.boards.chess.board import Army, Board, armies

_FOR_A_BARE_KING, _FOR_A_STEP_TO_THE_CORNER, _FOR_A_STEP_NEARER = 1.0, 0.2, 0.1
"""In pawns."""
_FARTHEST = 14


def bonus(board: Board) -> Array:
    """Returns what the side to move has beyond its material, or 0 unless a bare king faces a rook or a queen."""
    own, their = armies(board.pieces)
    return _hunting(own, their) - _hunting(their, own)


def _hunting(hunters: Army, hunted: Army) -> Array:
    is_hunt = (hunted.everyone.size() == 1) & ((hunters.rooks | hunters.queens).size() > 0)
    (rank, file), (hunted_rank, hunted_file) = (
        (square >> 3, square & 7) for square in (jnp.int32(army.king.number()) for army in (hunters, hunted))
    )
    from_centre = (abs(2 * hunted_rank - 7) + abs(2 * hunted_file - 7) - 2) / 2
    nearness = _FARTHEST - abs(rank - hunted_rank) - abs(file - hunted_file)
    return is_hunt * (_FOR_A_BARE_KING + _FOR_A_STEP_TO_THE_CORNER * from_centre + _FOR_A_STEP_NEARER * nearness)
