"""What a player is shown of a board."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.boards import bits
from neurogames.sims.boards.chess.board import KIND_NAMES, KING, OWN, THEIR, Board, square_name
from neurogames.sims.boards.chess.squares import WORD, kept, mirrored

FEATURE_NAMES = (
    *(f"{side} {kind} {square_name(s)}" for side in ("own", "their") for kind in KIND_NAMES for s in range(64)),
    *(f"{kind} balance" for kind in KIND_NAMES[:KING]),
)
_VALUES = np.array([1, 3, 3, 5, 9], np.int32)  # in pawns
_BITS = np.uint32(1) << np.arange(WORD, dtype=np.uint32)


def features(board: Board, colour: Array) -> Array:
    """A plane of 64 squares for each side and kind, with the colour's back rank first, then the balances."""
    pieces = kept(jnp.where(colour == board.position.colour, board.pieces, mirrored(board.pieces[::-1])))
    planes = (pieces.reshape(-1, 1) & _BITS != 0).astype(jnp.float32)
    planes, balances = kept((planes, _balances(pieces).astype(jnp.float32)))
    return jnp.concatenate([planes.ravel(), balances])


def material(board: Board, colour: Array) -> Array:
    lead = (_balances(board.pieces) * _VALUES).sum()
    return jnp.where(colour == board.position.colour, lead, -lead).astype(jnp.float32)


def _balances(pieces: Array) -> Array:
    counts = bits.size(pieces[:, :KING, 0]) + bits.size(pieces[:, :KING, 1])
    return counts[OWN] - counts[THEIR]
