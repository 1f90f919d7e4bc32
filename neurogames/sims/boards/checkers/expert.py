"""The features that a checkers player thinks in, much as in Samuel's program of 1959.

Each is the player's lead over the opponent, in units that make a usual lead about 1.
"""

from functools import reduce
from operator import or_
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.boards import bits
from neurogames.sims.boards.checkers import features as squares
from neurogames.sims.boards.checkers.board import BLACK, WHITE, Board, uncounted
from neurogames.sims.boards.checkers.jumps import jumpers
from neurogames.sims.boards.checkers.squares import DIRECTIONS, HAS_NEIGHBOUR, INNER, opposite, set_of, stepped

_PIECES_AT_THE_START = 24


def _by_colour(*numbers: int) -> np.ndarray:
    """Returns Black's squares with these numbers, and the ones that are the same to White."""
    return np.array([set_of(numbers), set_of(33 - number for number in numbers)])


_BACK_ROW, _BRIDGE, _DOG_HOLE = _by_colour(1, 2, 3, 4), _by_colour(1, 3), _by_colour(28)
_FROM_ROW = [_by_colour(*range(4 * row + 1, 33)) for row in range(1, 7)]
_CENTRE = set_of([10, 11, 14, 15, 18, 19, 22, 23])
_DOUBLE_CORNERS = set_of([1, 5, 28, 32])


class _Terms(NamedTuple):
    """What one side has."""

    jump_to_play: Array  # It is to move, and can jump.
    jumps_threatened: Array  # It is not to move, and so many of its pieces could jump.
    to_move: Array
    safe_steps: Array  # to squares that no opposing piece stands next to
    contested_steps: Array
    back_row_men: Array  # This and the next count for less as pieces leave the board.
    bridge: Array
    central_men: Array
    edge_men: Array
    man_in_dog_hole: Array
    supported_men: Array  # with a piece of their own next to them
    opening_advance: Array
    endgame_advance: Array
    men_about_to_crown: Array  # on the last two rows before it
    inner_kings: Array
    central_kings: Array
    has_king: Array
    exchanges_when_ahead: Array  # how empty the board is, if it has more pieces
    closing_in_when_ahead: Array  # its kings within two steps of an opposing piece
    double_corner_when_behind: Array  # its kings there


NAMES = (*(name.replace("_", " ") for name in _Terms._fields), *squares.NAMES[-2:])


def features(board: Board, colour: Array) -> Array:
    black, white = (_terms(board, side) for side in (BLACK, WHITE))
    leads = jnp.stack([jnp.float32(first) - second for first, second in zip(black, white, strict=True)])
    return jnp.concatenate([jnp.where(colour == BLACK, leads, -leads), squares.balances(board, colour)])


def _terms(board: Board, colour: int) -> _Terms:
    own, other = board.sides(jnp.int32(colour))
    men, kings, is_to_move = own & ~board.kings, own & board.kings, board.colour == colour
    its_turn = uncounted(own, other, board.kings, jnp.uint32(colour))
    jumps = bits.size(jumpers(its_turn))
    steps = [stepped(its_turn.facing(way) & HAS_NEIGHBOUR[way], way) & board.empty for way in DIRECTIONS]
    contested = _next_to(other)
    fullness, lead = bits.size(own | other) / _PIECES_AT_THE_START, bits.size(own) - bits.size(other)
    advance = sum(bits.size(men & rows[colour]) for rows in _FROM_ROW) / 4
    return _Terms(
        jump_to_play=is_to_move & (jumps > 0),
        jumps_threatened=~is_to_move * jumps,
        to_move=is_to_move / 2,
        safe_steps=jnp.divide(sum(bits.size(step & ~contested) for step in steps), 2),
        contested_steps=jnp.divide(sum(bits.size(step & contested) for step in steps), 2),
        back_row_men=fullness * bits.size(men & _BACK_ROW[colour]),
        bridge=fullness * (men & _BRIDGE[colour] == _BRIDGE[colour]),
        central_men=bits.size(men & _CENTRE),
        edge_men=bits.size(men & ~INNER & ~_BACK_ROW[colour]),
        man_in_dog_hole=bits.size(men & _DOG_HOLE[colour]),
        supported_men=bits.size(men & _next_to(own)) / 2,
        opening_advance=fullness * advance,
        endgame_advance=(1 - fullness) * advance,
        men_about_to_crown=bits.size(men & _FROM_ROW[-2][colour]),
        inner_kings=bits.size(kings & INNER),
        central_kings=bits.size(kings & _CENTRE),
        has_king=kings != 0,
        exchanges_when_ahead=4 * (1 - fullness) * (lead > 0),
        closing_in_when_ahead=(lead > 0) * bits.size(kings & (contested | _next_to(contested))),
        double_corner_when_behind=(lead < 0) * bits.size(kings & _DOUBLE_CORNERS),
    )


def _next_to(pieces: Array) -> Array:
    return reduce(or_, (stepped(pieces, opposite(way)) & HAS_NEIGHBOUR[way] for way in DIRECTIONS))
