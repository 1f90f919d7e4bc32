"""Makes a move, and judges the position that it leads to."""

from functools import cache
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.chess import repetition
from neurogames.sims.boards.chess.board import (
    A1,
    C1,
    D1,
    E1,
    F1,
    G1,
    H1,
    KINDS,
    LONG,
    MIRROR,
    NO_SQUARE,
    OWN,
    ROOK,
    SHORT,
    Army,
    Board,
    Position,
    armies,
)
from neurogames.sims.boards.chess.legal import legal_moves
from neurogames.sims.boards.chess.move_list import Move, nth_move, prize_ends
from neurogames.sims.boards.squares import Squares, constant, just, mirrored

ENDINGS = ("running", "checkmate", "stalemate", "repetition", "fifty_moves", "insufficient_material", "move_cap")

_DARK = constant(square for square in range(64) if (square // 8 + square) % 2 == 0)
_KINDS = np.arange(KINDS, dtype=np.int32)


@jax.jit
def after(board: Board, index: Array) -> Board:
    board, index = fusion_barrier((board, jnp.asarray(index, jnp.int32)))
    return _judged(fusion_barrier(_moved(board.position, nth_move(board, index))), board.history)


def passed(board: Board) -> Board:
    """Returns the board after a null move, across which no repetition counts."""
    pieces, colour, rights, *_, move_number = board.position
    turned = rights >> 2 | (rights & (SHORT | LONG)) << 2
    position = Position(mirrored(pieces[::-1]), colour ^ 1, turned, jnp.int32(NO_SQUARE), jnp.int32(0), move_number)
    return _judged(fusion_barrier(position), board.history)


def set_up(position: Position) -> Board:
    """Returns the board of a position that has no past, on the host. It may be called while JAX is tracing."""
    numbers = (np.int32(number) for number in position[1:])
    return jax.device_get(_compiled_judge()(Position(position.pieces, *numbers), repetition.no_history()))


@cache
def _compiled_judge() -> Any:
    blank = Position(np.zeros((2, KINDS, 2), np.uint32), *np.zeros(5, np.int32))
    return jax.jit(_judged).lower(blank, repetition.no_history()).compile()


def _moved(position: Position, move: Move) -> Position:
    """Returns the position after the move, turned round for the other side."""
    own, their = armies(position.pieces)
    origin, target = just(move.origin), just(move.target)
    taken_in_passing = just(move.target - 8).when(move.is_pawn & (move.target == position.en_passant))
    king_leaves_home = (move.origin == E1) & own.king.meets(origin)
    short, long = king_leaves_home & (move.target == G1), king_leaves_home & (move.target == C1)
    rook_origin = constant([H1]).when(short) | constant([A1]).when(long)
    rook_target = constant([F1]).when(short) | constant([D1]).when(long)

    planes = Squares(position.pieces[..., 0], position.pieces[..., 1])
    mover = planes.at(OWN).meets(origin)
    arrives = jnp.where(move.is_pawn, move.promotion == _KINDS, mover)
    placed = target.when(arrives) | rook_target.when(_KINDS == ROOK)
    planes &= ~(origin | target | taken_in_passing | rook_origin)
    planes |= placed.when(np.array([[True], [False]]))

    return Position(
        mirrored(fusion_barrier(jnp.stack(planes, axis=-1))[::-1]),
        position.colour ^ 1,
        _rights_after(position.castling, move),
        jnp.where(move.is_pawn & (move.target - move.origin == 16), (move.origin + 8) ^ MIRROR, NO_SQUARE),
        jnp.where(move.is_pawn | their.everyone.meets(target), 0, position.clock + 1),
        position.move_number + position.colour,
    )


def _rights_after(rights: Array, move: Move) -> Array:
    """Updates the castling rights.

    A right is lost when its king or rook moves, or its rook is taken. The sides then change places.
    """
    own_lost = (SHORT | LONG) * (move.origin == E1) | SHORT * (move.origin == H1) | LONG * (move.origin == A1)
    their_lost = SHORT * (move.target == H1 ^ MIRROR) | LONG * (move.target == A1 ^ MIRROR)
    return (rights & (SHORT | LONG) & ~own_lost) << 2 | rights >> 2 & ~their_lost


def _judged(position: Position, history: Array) -> Board:
    legal = legal_moves(position)
    position = position._replace(en_passant=jnp.where(legal.can_take_en_passant, position.en_passant, NO_SQUARE))
    ends = fusion_barrier(prize_ends(position.pieces, legal.targets))
    history, times_before = repetition.remember(history, position)

    is_stuck = ends[-1] == 0
    by_precedence = {
        "checkmate": is_stuck & legal.in_check,
        "insufficient_material": _neither_can_mate(*armies(position.pieces)),
        "stalemate": is_stuck,
        "fifty_moves": position.clock >= repetition.QUIET_PLIES,
        "repetition": times_before >= 2,
    }
    verdict = jnp.int32(0)
    for ending, holds in reversed(by_precedence.items()):
        verdict = jnp.where(holds, ENDINGS.index(ending), verdict)

    numbers = jnp.stack([*position[1:], verdict, legal.in_check], dtype=jnp.int32)
    return fusion_barrier(Board(position.pieces, legal.targets.words(), ends, numbers, history))


def _neither_can_mate(own: Army, their: Army) -> Array:
    """Besides the kings there is one knight, or nothing but bishops that all stand on one colour."""
    both = Army(*(ours | theirs for ours, theirs in zip(own, their, strict=True)))
    lone_knight = (both.knights | both.bishops).size() == 1
    like_bishops = (both.knights.size() == 0) & ~(both.bishops.meets(_DARK) & both.bishops.meets(~_DARK))
    return ((both.pawns | both.rooks | both.queens).size() == 0) & (lone_knight | like_bishops)
