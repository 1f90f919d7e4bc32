"""Moves of one step. They are listed by direction, and within a direction by the piece's bit."""

import jax.numpy as jnp
from jax import Array

from neurogames.sims.boards import bits
from neurogames.sims.boards.checkers.board import NO_PATH, Board, Move, extended
from neurogames.sims.boards.checkers.squares import DIRECTIONS, HAS_NEIGHBOUR, opposite, stepped


def _sliders(board: Board) -> list[Array]:
    """Returns, for each direction, the pieces that can step that way."""
    return [board.facing(way) & HAS_NEIGHBOUR[way] & stepped(board.empty, opposite(way)) for way in DIRECTIONS]


def count(board: Board) -> Array:
    return sum((bits.size(pieces) for pieces in _sliders(board)), jnp.int32(0))


def nth(board: Board, index: Array) -> Move:
    pieces, *later = _sliders(board)
    direction = jnp.uint32(0)
    for next_pieces in later:
        is_later = index >= bits.size(pieces)
        index = jnp.where(is_later, index - bits.size(pieces), index)
        pieces = jnp.where(is_later, next_pieces, pieces)
        direction += is_later
    origin = bits.nth(pieces, index)
    return Move(origin, stepped(origin, direction), jnp.uint32(0), extended(NO_PATH, direction))
