"""The features that a chess player thinks in: pawn structure, active pieces and the safety of the king.

Each is the player's lead over the opponent, in units that make a usual lead about 1.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.runtime.fusion import fusion_barrier, joined
from neurogames.sims.boards.chess import senses
from neurogames.sims.boards.chess.board import Army, Board
from neurogames.sims.boards.chess.influence import (
    FROM_RANK,
    RANKS,
    Survey,
    advance,
    ahead,
    around,
    behind,
    beside,
    differences,
    files,
    phase,
    surveys,
)
from neurogames.sims.boards.squares import Squares, constant

_RINGS = [constant(8 * rank + file for rank in range(n, 8 - n) for file in range(n, 8 - n)) for n in (1, 2, 3)]
"""The inner 6 x 6, 4 x 4 and 2 x 2 squares."""
_CASTLED = constant([0, 1, 2, 6, 7])
_FULL_PHASE = 24
"""With a knight or bishop as 1, a rook as 2 and a queen as 4."""


class _Terms(NamedTuple):
    """What one side has. The last eight fade in or out as pieces leave the board."""

    central_pawns: Array
    doubled_pawns: Array
    isolated_pawns: Array
    connected_pawns: Array  # beside a pawn, or guarded by one
    passed_pawn_advance: Array
    central_knights: Array
    bishop_pair: Array
    knight_mobility: Array
    bishop_mobility: Array
    rook_mobility: Array
    queen_mobility: Array
    rooks_on_open_files: Array  # with no pawn of their own
    rooks_on_seventh_rank: Array
    pawn_threats: Array  # pieces that its pawns attack
    opening_undeveloped_pieces: Array
    opening_castled_king: Array
    opening_king_shelter: Array
    opening_king_attack: Array  # attacks on the squares around the other king
    endgame_central_king: Array
    endgame_pawns: Array
    endgame_pawn_advance: Array
    endgame_passed_pawn_advance: Array


TERM_NAMES = (*(name.replace("_", " ") for name in _Terms._fields), "closing in")
NAMES = (*TERM_NAMES, *senses.BALANCE_NAMES)


@jax.jit
def features(board: Board, colour: Array) -> Array:
    return joined([leads(*surveys(board, colour)), senses.balances(board, colour)])


def leads(ours: Survey, theirs: Survey) -> Array:
    """Returns the features of `TERM_NAMES`."""
    return joined([*differences(_terms(ours), _terms(theirs)), _closing_in(ours.own, ours.their)])


def _terms(seen: Survey) -> _Terms:
    own, their = seen.own, seen.their
    pawns, guarded, king_zone = own.pawns, ahead(beside(own.pawns)), fusion_barrier(around(their.king))
    opening = jnp.minimum(phase(own) + phase(their), _FULL_PHASE) / _FULL_PHASE
    opening, passed_advance = fusion_barrier((opening, advance(seen.passed)))
    reach = [squares & ~seen.friends for squares in seen.reach]
    return _Terms(
        central_pawns=(pawns & _RINGS[2]).size(),
        doubled_pawns=(pawns & behind(pawns)).size(),
        isolated_pawns=(pawns & ~beside(files(pawns))).size(),
        connected_pawns=(pawns & (guarded | beside(pawns))).size() / 2,
        passed_pawn_advance=passed_advance,
        central_knights=_centrality(own.knights) / 2,
        bishop_pair=own.bishops.size() // 2,
        knight_mobility=reach[0].size().sum() / 4,
        bishop_mobility=reach[1].size().sum() / 4,
        rook_mobility=reach[2].size().sum() / 4,
        queen_mobility=reach[3].size().sum() / 8,
        rooks_on_open_files=(own.rooks & ~files(pawns)).size(),
        rooks_on_seventh_rank=(own.rooks & RANKS[6]).size(),
        pawn_threats=(guarded & their.everyone & ~their.pawns).size(),
        opening_undeveloped_pieces=opening * ((own.knights | own.bishops) & RANKS[0]).size(),
        opening_castled_king=opening * (own.king & _CASTLED).size(),
        opening_king_shelter=opening * (pawns & ahead(around(own.king))).size(),
        opening_king_attack=opening * sum((squares & king_zone).size().sum() for squares in reach) / 2,
        endgame_central_king=(1 - opening) * _centrality(own.king),
        endgame_pawns=(1 - opening) * pawns.size(),
        endgame_pawn_advance=(1 - opening) * sum((pawns & FROM_RANK[rank]).size() for rank in range(2, 7)) / 4,
        endgame_passed_pawn_advance=(1 - opening) * passed_advance,
    )


def _closing_in(own: Army, their: Army) -> Array:
    """Returns how near the kings are, for the side that still has pieces when the other has none. A mate needs both."""
    here, there = own.king.number(), their.king.number()
    nearness = 7 - abs(here // 8 - there // 8) - abs(here % 8 - there % 8)
    return ((phase(own) > 0).astype(jnp.float32) - (phase(their) > 0)) * nearness / 4


def _centrality(pieces: Squares) -> Array:
    """Sums each piece's distance from the nearest edge."""
    return sum(((pieces & ring).size() for ring in _RINGS), jnp.int32(0))
