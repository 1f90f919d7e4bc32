"""What a player is shown of a board. Each view is a function of a board and the colour that looks at it."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.othello import pairs
from neurogames.sims.boards.othello.board import CORNERS, EDGES, NEAR_CORNERS, SQUARE_NAMES, Board
from neurogames.sims.boards.othello.lines import around, open_squares
from neurogames.sims.boards.squares import WORD, Squares
from neurogames.sims.geometry import Place, grid, planes

_SIDES = ("own", "their")
_MEASURES = (
    *(f"{name} balance" for name in ("corner", "near corner", "edge", "mobility", "frontier", "disc")),
    "fullness",
)
_HALF_FULL, _HALF_GAME = 34, 30
"""The discs on the board halfway through, and those placed by then."""


class View(NamedTuple):
    names: tuple[str, ...]
    features: Callable[[Board, Array], Array]
    places: tuple[Place, ...]


def sides(board: Board, colour: Array) -> tuple[Squares, Squares]:
    """Returns this colour's discs, and the other's."""
    is_to_move = board.colour == colour
    own = board.mover.when(is_to_move) | board.other.when(~is_to_move)
    return own, (board.mover | board.other) & ~own


def flags(squares: Squares) -> Array:
    """Returns 1 for each square in the set and 0 for the rest; int32 [64]."""
    numbers = lax.iota(jnp.uint32, 2 * WORD)
    words = jnp.where(numbers < WORD, squares.low, squares.high)
    return (words >> (numbers & (WORD - 1)) & 1).astype(jnp.int32)


@jax.jit
def discs(board: Board, colour: Array) -> Array:
    own, their = fusion_barrier(sides(board, colour))
    return (flags(own) - flags(their)).astype(jnp.float32)


@jax.jit
def _discs_and_measures(board: Board, colour: Array) -> Array:
    return _joined(discs(board, colour), _measures(board, colour))


@jax.jit
def _pairs_and_measures(board: Board, colour: Array) -> Array:
    return _joined(*pairs.features(*fusion_barrier(sides(board, colour))), _measures(board, colour))


def _measures(board: Board, colour: Array) -> Array:
    mover, other = board.mover, board.other
    taken = mover | other

    def lead_in(squares: Squares) -> Array:
        return (mover & squares).size() - (other & squares).size()

    balances = (
        lead_in(CORNERS) / 1,
        lead_in(around(~taken & CORNERS)) / 2,
        lead_in(EDGES) / 4,
        (board.open.size() - open_squares(other, mover).size()) / 4,
        lead_in(around(~taken)) / 8,
        lead_in(taken) / 16,
    )
    sign = jnp.where(board.colour == colour, jnp.float32(1), jnp.float32(-1))
    fullness = (taken.size() - _HALF_FULL) / _HALF_GAME
    return jnp.stack(fusion_barrier([*(sign * balance for balance in balances), fullness]))


@jax.jit
def _planes(board: Board, colour: Array) -> Array:
    return _joined(*(flags(side).astype(jnp.float32) for side in fusion_barrier(sides(board, colour))))


@jax.jit
def _counts(board: Board, colour: Array) -> Array:
    both = sides(board, colour)
    regions = (board.mover | board.other, CORNERS, EDGES, NEAR_CORNERS)
    return fusion_barrier(
        jnp.stack(fusion_barrier([(side & region).size().astype(jnp.float32) for region in regions for side in both]))
    )


def _joined(*parts: Array) -> Array:
    """Joins finished arrays, which is a plain copy. Fused with anything else, it tests the index of every number."""
    return fusion_barrier(jnp.concatenate(fusion_barrier(parts)))


VIEWS = {
    "default": View((*SQUARE_NAMES, *_MEASURES), _discs_and_measures, planes(grid(8, 8), singles=len(_MEASURES))),
    "pairs": View((*pairs.NAMES, *_MEASURES), _pairs_and_measures, planes(*pairs.sheets(), singles=len(_MEASURES))),
    "planes": View(
        tuple(f"{side} {square}" for side in _SIDES for square in SQUARE_NAMES), _planes, planes(grid(8, 8), grid(8, 8))
    ),
    "counts": View(
        tuple(f"{side}_{region}" for region in ("discs", "corners", "edges", "near_corners") for side in _SIDES),
        _counts,
        planes(singles=8),
    ),
}
