"""Which squares pieces reach, guard and pass, for the features that describe a position in a player's words."""

from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.chess.board import Army, Board, armies
from neurogames.sims.boards.chess.directions import IS_DIAGONAL, JUMPS, RAYS
from neurogames.sims.boards.squares import Squares, constant, mirrored

RANKS = [constant(range(8 * rank, 8 * rank + 8)) for rank in range(8)]
FROM_RANK = [constant(range(8 * rank, 64)) for rank in range(8)]
_A_FILE, _H_FILE = np.uint32(0x01010101), np.uint32(0x80808080)


class Reach(NamedTuple):
    """What pieces attack or guard, whatever is pinned; each [directions]."""

    knights: Squares
    bishops: Squares
    rooks: Squares
    queens: Squares


class Survey(NamedTuple):
    """What several features need to know about one side, which is `own` and plays up the board."""

    own: Army
    their: Army
    friends: Squares
    empty: Squares
    passed: Squares  # pawns
    reach: Reach


def surveys(board: Board, colour: Array) -> tuple[Survey, Survey]:
    """Looks at the board from this colour's side, and from the other."""
    turned, is_mover = fusion_barrier(mirrored(board.pieces[::-1])), colour == board.position.colour
    ours, theirs = fusion_barrier(
        (jnp.where(is_mover, board.pieces, turned), jnp.where(is_mover, turned, board.pieces))
    )
    return _survey(*armies(ours)), _survey(*armies(theirs))


def _survey(own: Army, their: Army) -> Survey:
    friends, empty = fusion_barrier((own.everyone, ~(own.everyone | their.everyone)))
    passed = own.pawns & ~behind(their.pawns | beside(their.pawns))
    bishops_and_rooks = own.bishops.when(IS_DIAGONAL) | own.rooks.when(~IS_DIAGONAL)
    jumps, slides, queens, passed = fusion_barrier(
        (JUMPS.step(own.knights), RAYS.slide(bishops_and_rooks, empty), RAYS.slide(own.queens, empty), passed)
    )
    reach = Reach(jumps, slides.when(IS_DIAGONAL), slides.when(~IS_DIAGONAL), queens)
    return Survey(own, their, friends, empty, passed, reach)


def differences(ours: Sequence[Array], theirs: Sequence[Array]) -> list[Array]:
    """Returns the leads. Each side's terms are rounded first, so that the other's leads are the exact opposites."""
    return [*map(jnp.subtract, *fusion_barrier((ours, theirs)))]


def phase(army: Army) -> Array:
    return (army.knights | army.bishops).size() + 2 * army.rooks.size() + 4 * army.queens.size()


def advance(pawns: Squares) -> Array:
    """Weighs each pawn by its rank: from a quarter on the fourth to two and a half on the seventh."""
    return sum(((rank - 2) * (pawns & FROM_RANK[rank]).size() for rank in range(3, 7)), jnp.int32(0)) / 4


def beside(squares: Squares) -> Squares:
    return Squares(*(word << 1 & ~_A_FILE | word >> 1 & ~_H_FILE for word in squares))


def ahead(squares: Squares) -> Squares:
    return Squares(squares.low << 8, squares.high << 8 | squares.low >> 24)


def back(squares: Squares) -> Squares:
    return Squares(squares.low >> 8 | squares.high << 24, squares.high >> 8)


def around(squares: Squares) -> Squares:
    """Returns the squares with their neighbours."""
    row = squares | beside(squares)
    return row | ahead(row) | back(row)


def files(squares: Squares) -> Squares:
    """Returns the whole files on which the squares lie."""
    word = (_down_the_files(squares.low | squares.high) & 0xFF) * _A_FILE
    return Squares(word, word)


def behind(squares: Squares) -> Squares:
    """Returns all squares to the south of these."""
    low, high = map(_down_the_files, squares)
    return Squares(low >> 8 | (high & 0xFF) * _A_FILE, high >> 8)


def _down_the_files(word: Array) -> Array:
    word |= word >> 8
    return word | word >> 16
