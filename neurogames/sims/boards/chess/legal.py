"""The legal moves of a position, found from its checks and pins, so that no move is tried and taken back."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.chess.board import B1, C1, D1, E1, F1, G1, LONG, PAWN, SHORT, Army, Position, armies
from neurogames.sims.boards.chess.directions import (
    EAST,
    IS_DIAGONAL,
    IS_DOUBLE_STEP,
    IS_PAWN_CAPTURE,
    JUMPS,
    LANE_PROMOTIONS,
    NORTH,
    NORTH_EAST,
    NORTH_WEST,
    PAWN_LANES,
    PAWN_MOVES,
    RAYS,
    RAYS_BACK,
    SOUTH,
    WEST,
)
from neurogames.sims.boards.squares import Squares, constant, just

_FOURTH_RANK, _LAST_RANK = constant(range(24, 32)), constant(range(56, 64))
_PROMOTES = LANE_PROMOTIONS[:PAWN_LANES] != PAWN
_PAWN_RANKS = _LAST_RANK.when(_PROMOTES) | (~_LAST_RANK).when(~_PROMOTES)
_PAWN_LINES, _RAY_LINES = PAWN_MOVES.lines(), RAYS.lines()


class Legal(NamedTuple):
    targets: Squares  # [lanes]
    in_check: Array
    can_take_en_passant: Array


class _Threats(NamedTuple):
    attacked: Squares  # with the king lifted off the board, since it cannot hide behind itself
    answers: Squares  # where another piece may go: anywhere, or in check onto the checker or into its way
    pinned: Squares  # pieces that shield the king, among them a pawn that must not be taken en passant


def legal_moves(position: Position) -> Legal:
    own, their = armies(position.pieces)
    friends, foes, king_square = fusion_barrier((own.everyone, their.everyone, own.king.number().astype(jnp.uint32)))
    empty = ~(friends | foes)
    passed, passer = just(position.en_passant), _passer(position)
    threats = fusion_barrier(_threats(own.king, their, empty, passer))
    allowed = threats.answers & ~friends

    def free_along(lines: Squares) -> Squares:
        """Returns the pieces that may move along these lines.

        A pinned piece may move only along the line from its king.
        """
        return ~threats.pinned | Squares(*(lax.dynamic_index_in_dim(word, king_square, 0, False) for word in lines))

    en_passant = passed.when(threats.answers.meets(passed | passer) & ~threats.pinned.meets(passer))
    pawns = fusion_barrier(
        _pawn_targets(own.pawns & free_along(_PAWN_LINES), allowed & foes | en_passant, allowed, empty)
    )
    knights = JUMPS.step(own.knights & ~threats.pinned) & allowed
    sliders = RAYS.slide(_sliders(own) & free_along(_RAY_LINES), empty) & allowed
    king = RAYS.step(own.king) & ~friends & ~threats.attacked | _castling(position.castling, empty, threats.attacked)

    blocks = fusion_barrier((pawns, knights, sliders | king))
    targets = Squares(*(jnp.concatenate(words) for words in zip(*blocks, strict=True)))
    left, right = (pawns.at(lane) for lane in np.flatnonzero(IS_PAWN_CAPTURE & ~_PROMOTES))
    return fusion_barrier(Legal(targets, threats.attacked.meets(own.king), (left | right).meets(passed)))


def _passer(position: Position) -> Squares:
    """Returns the pawn that has just made a double step.

    It can only be on the fifth rank, which is in the high word.
    """
    return Squares(np.uint32(0), just(position.en_passant).high >> 8)


def _sliders(army: Army) -> Squares:
    """Returns the pieces that slide along each ray."""
    return army.queens | army.bishops.when(IS_DIAGONAL) | army.rooks.when(~IS_DIAGONAL)


def _threats(king: Squares, their: Army, empty: Squares, passer: Squares) -> _Threats:
    """Looks out from the king along each ray, while the opponent's pieces come down it the other way."""
    sight, slides = fusion_barrier((RAYS.slide(king, empty), RAYS_BACK.slide(_sliders(their), empty | king)))
    strikes = slides | RAYS_BACK.step(their.king | their.pawns.when(RAYS.among(NORTH_WEST, NORTH_EAST)))
    leaper = JUMPS.step(king) & their.knights

    # Each check rules out all squares but its own, so two checks leave none.
    no_answer = (~sight).when(strikes.meets(king)) | (~leaper).when(leaper.meets(leaper))

    # The pawn that takes en passant lands on its victim's file, so there the king keeps a shield.
    shields = sight & slides & ~passer.when(RAYS.among(NORTH, SOUTH))
    # On a rank both pawns leave at once:  K . P p . r
    nearer = sight & ~empty
    farther = RAYS.step(nearer) & slides & ~empty
    two_shields = (nearer | farther).when(farther.meets(farther)).when(RAYS.among(EAST, WEST))

    attacked = strikes | JUMPS.step(their.knights)
    return _Threats(attacked.union(), ~no_answer.union(), (shields | two_shields & passer).union())


def _pawn_targets(pawns: Squares, prey: Squares, allowed: Squares, empty: Squares) -> Squares:
    past_empty = Squares(empty.low << 8, np.uint32(0)) & _FOURTH_RANK
    ahead = allowed & empty & ~(~past_empty).when(IS_DOUBLE_STEP)
    return PAWN_MOVES.step(pawns) & _PAWN_RANKS & (prey.when(IS_PAWN_CAPTURE) | ahead.when(~IS_PAWN_CAPTURE))


def _castling(rights: Array, empty: Squares, attacked: Squares) -> Squares:
    """Returns where the king lands by castling, for each ray."""

    def may(right: int, between: tuple[int, ...], walk: tuple[int, ...]) -> Array:
        return (rights & right != 0) & ~(~empty).meets(constant(between)) & ~attacked.meets(constant(walk))

    short = constant([G1]).when(RAYS.among(EAST)).when(may(SHORT, (F1, G1), (E1, F1, G1)))
    long = constant([C1]).when(RAYS.among(WEST)).when(may(LONG, (B1, C1, D1), (E1, D1, C1)))
    return short | long
