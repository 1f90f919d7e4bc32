"""What a player is shown of a board."""

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards import bits
from neurogames.sims.boards.chess.board import KIND_NAMES, KING, OWN, THEIR, Board, square_name
from neurogames.sims.boards.squares import WORD, mirrored

BALANCE_NAMES = tuple(f"{kind} balance" for kind in KIND_NAMES[:KING])
FEATURE_NAMES = (
    *(f"{side} {kind} {square_name(s)}" for side in ("own", "their") for kind in KIND_NAMES for s in range(64)),
    *BALANCE_NAMES,
)
PIECE_VALUES = dict(zip(KIND_NAMES[:KING], (1, 3, 3, 5, 9), strict=True))
"""In pawns."""


@jax.jit
def features(board: Board, colour: Array) -> Array:
    """Returns a plane of 64 squares for each side and kind, with the colour's back rank first, then the balances."""
    pieces = fusion_barrier(jnp.where(colour == board.position.colour, board.pieces, mirrored(board.pieces[::-1])))
    planes = pieces.reshape(-1, 1) >> lax.iota(jnp.uint32, WORD) & 1
    # Joining finished flat arrays is a plain copy. Fused with anything else, it tests the index of every number.
    parts = fusion_barrier(
        (planes.astype(jnp.int32).astype(jnp.float32).ravel(), _balances(pieces).astype(jnp.float32))
    )
    return fusion_barrier(jnp.concatenate(parts))


def balances(board: Board, colour: Array) -> Array:
    lead = _balances(board.pieces)
    return jnp.where(colour == board.position.colour, lead, -lead).astype(jnp.float32)


def _balances(pieces: Array) -> Array:
    counts = bits.size(pieces[:, :KING, 0]) + bits.size(pieces[:, :KING, 1])
    return counts[OWN] - counts[THEIR]
