"""All that a player can be shown: the squares, the expert features, and the threats of pieces and passed pawns.

Like an expert feature, each threat is the player's lead over the opponent.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.runtime.fusion import fusion_barrier, joined
from neurogames.sims.boards.chess import expert, senses
from neurogames.sims.boards.chess.board import Army, Board
from neurogames.sims.boards.chess.directions import IS_DIAGONAL, JUMPS, RAYS
from neurogames.sims.boards.chess.influence import (
    FROM_RANK,
    Survey,
    advance,
    ahead,
    around,
    back,
    behind,
    beside,
    differences,
    files,
    surveys,
)
from neurogames.sims.boards.squares import Squares, constant, mirrored

_NEAR = 4
"""A king that is farther from a passed pawn is as good as absent."""
_LEAST_LEAD_THAT_MATES = 4


class _Terms(NamedTuple):
    """What one side has. A square is safe if the other side does not attack it."""

    minor_moves_under_pawn_fire: Array
    major_moves_under_pawn_fire: Array
    attacks_on_greater_pieces: Array  # by a knight, a bishop or a rook
    attacks_on_loose_pieces: Array
    attacks_on_loose_pawns: Array
    safe_knight_checks: Array
    safe_bishop_checks: Array
    safe_rook_checks: Array
    safe_queen_checks: Array
    holes_by_their_king: Array  # attacked squares that only the king guards
    mating_attack: Array  # with a queen: the kinds of piece that attack the king's surroundings, squared
    open_files_by_the_king: Array
    outposts: Array
    rooks_on_empty_files: Array
    free_passed_pawns: Array  # whose next square is empty and safe
    escort_of_passed_pawns: Array  # how near its king is to them
    chase_of_passed_pawns: Array  # how near the other king is
    lead_that_cannot_mate: Array  # with no pawn left


NAMES = (
    *senses.SQUARE_NAMES,
    *expert.TERM_NAMES,
    *(name.replace("_", " ") for name in _Terms._fields),
    "to move",
    *senses.BALANCE_NAMES,
)


@jax.jit
def features(board: Board, colour: Array) -> Array:
    ours, theirs = surveys(board, colour)
    by_us, by_them = _attacks(ours), _attacks(theirs)
    leads = differences(_terms(ours, by_us, by_them), _terms(theirs, by_them, by_us))
    to_move = jnp.where(colour == board.position.colour, 1, -1)
    squares, balances = senses.planes(board, colour), senses.balances(board, colour)
    return joined([squares, expert.leads(ours, theirs), *leads, to_move, balances])


def _attacks(seen: Survey) -> Army:
    """Returns the squares that each kind of piece attacks. The king is left out."""
    knights, bishops, rooks, queens = (squares.union() for squares in seen.reach)
    return fusion_barrier(Army(ahead(beside(seen.own.pawns)), knights, bishops, rooks, queens, constant([])))


def _terms(seen: Survey, by: Army, by_them: Army) -> _Terms:
    """`by_them` is seen from their side."""
    own, their = seen.own, seen.their
    attacked, guarded = fusion_barrier((by.everyone, Squares(*mirrored(by_them.everyone.words()))))
    zone, pawn_fire = fusion_barrier((around(their.king), back(beside(their.pawns))))
    safe = fusion_barrier(~(guarded | zone | seen.friends))
    leaps, diagonals, lines = _checking_squares(their.king, seen.empty)
    loose = (attacked | around(own.king)) & safe & ~seen.empty
    greater = (by.knights | by.bishops) & (their.rooks | their.queens) | by.rooks & their.queens
    attackers = sum(squares.meets(zone).astype(jnp.int32) for squares in (by.knights, by.bishops, by.rooks, by.queens))
    next_squares = ahead(seen.passed) & FROM_RANK[4]
    lead = _material(own) - _material(their)
    return _Terms(
        minor_moves_under_pawn_fire=((by.knights | by.bishops) & pawn_fire & ~seen.friends).size() / 2,
        major_moves_under_pawn_fire=((by.rooks | by.queens) & pawn_fire & ~seen.friends).size() / 2,
        attacks_on_greater_pieces=greater.size(),
        attacks_on_loose_pieces=(loose & ~their.pawns).size(),
        attacks_on_loose_pawns=(loose & their.pawns).size(),
        safe_knight_checks=(by.knights & leaps & safe).size(),
        safe_bishop_checks=(by.bishops & diagonals & safe).size(),
        safe_rook_checks=(by.rooks & lines & safe).size(),
        safe_queen_checks=(by.queens & (diagonals | lines) & safe).size(),
        holes_by_their_king=(attacked & zone & ~guarded).size(),
        mating_attack=(own.queens.size() > 0) * attackers**2 / 2,
        open_files_by_the_king=((own.king | beside(own.king)) & ~files(own.pawns)).size(),
        outposts=((own.knights | own.bishops) & by.pawns & FROM_RANK[3] & ~behind(beside(their.pawns))).size(),
        rooks_on_empty_files=(own.rooks & ~files(own.pawns | their.pawns)).size(),
        free_passed_pawns=advance(seen.passed & back(seen.empty & safe)),
        escort_of_passed_pawns=_nearness(own.king, next_squares),
        chase_of_passed_pawns=_nearness(their.king, next_squares),
        lead_that_cannot_mate=((own.pawns.size() == 0) & (lead < _LEAST_LEAD_THAT_MATES)) * jnp.maximum(lead, 0),
    )


def _checking_squares(king: Squares, empty: Squares) -> tuple[Squares, ...]:
    """Returns from where a knight, a bishop and a rook would attack the king."""
    leaps, slides = fusion_barrier((JUMPS.step(king), RAYS.slide(king, empty)))
    kinds = leaps, slides.when(IS_DIAGONAL), slides.when(~IS_DIAGONAL)
    return fusion_barrier(tuple(squares.union() for squares in kinds))


def _nearness(king: Squares, squares: Squares) -> Array:
    """Counts 1 for each of the squares beside the king, and less for each step farther."""
    total, region = jnp.int32(0), king
    for _ in range(_NEAR):
        region = fusion_barrier(around(region))
        total += (region & squares).size()
    return total / _NEAR


def _material(army: Army) -> Array:
    values = senses.PIECE_VALUES.values()
    return sum((value * pieces.size() for value, pieces in zip(values, army, strict=False)), jnp.int32(0))
