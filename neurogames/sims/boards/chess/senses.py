"""What a player is shown of a board."""

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier, joined
from neurogames.sims.boards import bits
from neurogames.sims.boards.chess.board import KIND_NAMES, KING, OWN, THEIR, Board, square_name
from neurogames.sims.boards.squares import WORD, mirrored

BALANCE_NAMES = tuple(f"{kind} balance" for kind in KIND_NAMES[:KING])
SQUARE_NAMES = tuple(
    f"{side} {kind} {square_name(square)}" for side in ("own", "their") for kind in KIND_NAMES for square in range(64)
)
NAMES = (*SQUARE_NAMES, *BALANCE_NAMES)
PIECE_VALUES = dict(zip(KIND_NAMES[:KING], (1, 3, 3, 5, 9), strict=True))
"""In pawns."""


@jax.jit
def features(board: Board, colour: Array) -> Array:
    """Returns a plane of 64 squares for each side and kind, with the colour's back rank first, then the balances."""
    return joined([planes(board, colour), balances(board, colour)])


def planes(board: Board, colour: Array) -> Array:
    pieces = fusion_barrier(jnp.where(colour == board.position.colour, board.pieces, mirrored(board.pieces[::-1])))
    by_word = pieces.reshape(-1, 1) >> lax.iota(jnp.uint32, WORD) & 1
    return fusion_barrier(by_word.astype(jnp.int32).astype(jnp.float32))  # Made flat, this would not be vectorised.


def balances(board: Board, colour: Array) -> Array:
    counts = bits.size(board.pieces[:, :KING, 0]) + bits.size(board.pieces[:, :KING, 1])
    lead = counts[OWN] - counts[THEIR]
    return jnp.where(colour == board.position.colour, lead, -lead).astype(jnp.float32)
