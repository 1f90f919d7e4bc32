"""The features that a chess player thinks in: pawn structure, active pieces and the safety of the king.

Each is the player's lead over the opponent, in units that make a usual lead about 1. Both sides are described at once,
each as it sees the board, so an `Army` here has arrays [2].
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.chess import senses
from neurogames.sims.boards.chess.board import KINDS, Army, Board
from neurogames.sims.boards.chess.directions import IS_DIAGONAL, JUMPS, RAYS
from neurogames.sims.boards.squares import Squares, constant, mirrored

_RINGS = [constant(8 * rank + file for rank in range(n, 8 - n) for file in range(n, 8 - n)) for n in (1, 2, 3)]
"""The inner 6 x 6, 4 x 4 and 2 x 2 squares."""
_RANKS = [constant(range(8 * rank, 8 * rank + 8)) for rank in range(8)]
_FROM_RANK = [constant(range(8 * rank, 64)) for rank in range(8)]
_CASTLED = constant([0, 1, 2, 6, 7])
_A_FILE, _H_FILE = np.uint32(0x01010101), np.uint32(0x80808080)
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


NAMES = (*(name.replace("_", " ") for name in _Terms._fields), "closing in", *senses.BALANCE_NAMES)


@jax.jit
def features(board: Board, colour: Array) -> Array:
    views = jnp.stack([board.pieces, mirrored(board.pieces[::-1])])
    views = fusion_barrier(jnp.where(colour == board.position.colour, views, views[::-1]))
    own, their = (Army(*(Squares(*views[:, side, kind].T) for kind in range(KINDS))) for side in (0, 1))
    terms = fusion_barrier(_terms(own, their))
    leads = [term[0] - term[1] for term in terms]
    return jnp.concatenate([jnp.stack([*leads, _closing_in(own, their)]), senses.balances(board, colour)])


def _terms(own: Army, their: Army) -> _Terms:
    pawns, opening = own.pawns, jnp.minimum(_phase(own) + _phase(their), _FULL_PHASE) / _FULL_PHASE
    passed = pawns & ~_behind(their.pawns | _beside(their.pawns))
    guarded = _ahead(_beside(pawns))
    passed_advance = sum((rank - 2) * (passed & _FROM_RANK[rank]).size() for rank in range(3, 7)) / 4
    reach = _reach(own, their)
    king_zone = _around(their.king)
    return _Terms(
        central_pawns=(pawns & _RINGS[2]).size(),
        doubled_pawns=(pawns & _behind(pawns)).size(),
        isolated_pawns=(pawns & ~_beside(_files(pawns))).size(),
        connected_pawns=(pawns & (guarded | _beside(pawns))).size() / 2,
        passed_pawn_advance=jnp.asarray(passed_advance),
        central_knights=_centrality(own.knights) / 2,
        bishop_pair=own.bishops.size() // 2,
        knight_mobility=reach[0].size().sum(axis=0) / 4,
        bishop_mobility=reach[1].size().sum(axis=0) / 4,
        rook_mobility=reach[2].size().sum(axis=0) / 4,
        queen_mobility=reach[3].size().sum(axis=0) / 8,
        rooks_on_open_files=(own.rooks & ~_files(pawns)).size(),
        rooks_on_seventh_rank=(own.rooks & _RANKS[6]).size(),
        pawn_threats=(guarded & their.everyone & ~their.pawns).size(),
        opening_undeveloped_pieces=opening * ((own.knights | own.bishops) & _RANKS[0]).size(),
        opening_castled_king=opening * (own.king & _CASTLED).size(),
        opening_king_shelter=opening * (pawns & _ahead(_around(own.king))).size(),
        opening_king_attack=opening * sum((squares & king_zone).size().sum(axis=0) for squares in reach) / 2,
        endgame_central_king=(1 - opening) * _centrality(own.king),
        endgame_pawns=(1 - opening) * pawns.size(),
        endgame_pawn_advance=(1 - opening) * sum((pawns & _FROM_RANK[rank]).size() for rank in range(2, 7)) / 4,
        endgame_passed_pawn_advance=(1 - opening) * passed_advance,
    )


def _reach(own: Army, their: Army) -> tuple[Squares, ...]:
    """Returns where the knights, bishops, rooks and queens could go, each [directions, 2], whatever is pinned."""
    friends, empty = fusion_barrier((own.everyone, ~(own.everyone | their.everyone)))
    by_side = jax.vmap(RAYS.slide, out_axes=1)
    bishops_and_rooks = own.bishops.when(IS_DIAGONAL[:, None]) | own.rooks.when(~IS_DIAGONAL[:, None])
    slides = jax.vmap(RAYS.slide, in_axes=(1, 0), out_axes=1)(bishops_and_rooks, empty)
    jumps = jax.vmap(JUMPS.step, out_axes=1)(own.knights)
    jumps, slides, queens = fusion_barrier(tuple(one & ~friends for one in (jumps, slides, by_side(own.queens, empty))))
    return jumps, slides.when(IS_DIAGONAL[:, None]), slides.when(~IS_DIAGONAL[:, None]), queens


def _closing_in(own: Army, their: Army) -> Array:
    """Returns how near the kings are, for the side that still has pieces when the other has none. A mate needs both."""
    here, there = own.king.number()[0], their.king.number()[0]
    nearness = 7 - abs(here // 8 - there // 8) - abs(here % 8 - there % 8)
    has_pieces = (_phase(own) > 0).astype(jnp.float32)
    return (has_pieces[0] - has_pieces[1]) * nearness / 4


def _phase(army: Army) -> Array:
    return (army.knights | army.bishops).size() + 2 * army.rooks.size() + 4 * army.queens.size()


def _centrality(pieces: Squares) -> Array:
    """Sums each piece's distance from the nearest edge."""
    return sum(((pieces & ring).size() for ring in _RINGS), jnp.int32(0))


def _beside(squares: Squares) -> Squares:
    return Squares(*(word << 1 & ~_A_FILE | word >> 1 & ~_H_FILE for word in squares))


def _ahead(squares: Squares) -> Squares:
    return Squares(squares.low << 8, squares.high << 8 | squares.low >> 24)


def _around(squares: Squares) -> Squares:
    """Returns the squares with their neighbours."""
    row = squares | _beside(squares)
    return row | _ahead(row) | Squares(row.low >> 8 | row.high << 24, row.high >> 8)


def _down_the_files(word: Array) -> Array:
    word |= word >> 8
    return word | word >> 16


def _files(squares: Squares) -> Squares:
    """Returns the whole files on which the squares lie."""
    word = (_down_the_files(squares.low | squares.high) & 0xFF) * _A_FILE
    return Squares(word, word)


def _behind(squares: Squares) -> Squares:
    """Returns all squares to the south of these."""
    low, high = map(_down_the_files, squares)
    return Squares(low >> 8 | (high & 0xFF) * _A_FILE, high >> 8)
