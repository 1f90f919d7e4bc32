"""The order of the legal moves: by prize, then by lane, then by target square.

The list is never written out. A board keeps where each prize's moves end, and one move is found by counting.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.chess.board import KINDS, OWN, PAWN, THEIR, Board, armies
from neurogames.sims.boards.chess.directions import (
    LANE_PLACES,
    LANE_PRIZES,
    LANE_PROMOTIONS,
    LANES,
    PAWN_LANES,
    PRIZES,
)
from neurogames.sims.boards.squares import Squares, just, members
from neurogames.types import Numeric

_LONGEST_SLIDE = 7


class Move(NamedTuple):
    origin: Numeric
    target: Numeric
    is_pawn: Numeric
    promotion: Numeric  # PAWN for none


def prize_ends(pieces: Array, targets: Squares) -> Array:
    """Returns how many moves win each of `PRIZES` or a greater one."""
    victims = Squares(pieces[THEIR, :, 0, None], pieces[THEIR, :, 1, None])
    winning = _winning(targets, np.arange(KINDS)[:, None], victims, armies(pieces)[THEIR].everyone)
    counts = fusion_barrier(winning.size().sum(axis=1))
    ends = [counts[PRIZES[0]]]
    for prize in PRIZES[1:]:
        ends.append(ends[-1] + counts[prize])
    return jnp.stack(ends)


def _winning(targets: Squares, prize: Numeric, victims: Squares, foes: Squares) -> Squares:
    return targets & (victims | (~foes).when(prize == LANE_PRIZES))


def nth_move(board: Board, index: Array) -> Move:
    """Returns the move at this place in the list; nonsense, but no error, for a place outside it."""
    prize, skipped = jnp.int32(PRIZES[0]), jnp.int32(0)
    for place, lesser in enumerate(PRIZES[1:]):
        is_past = index >= board.ends[place]
        prize = lax.select(is_past, np.int32(lesser), prize)
        skipped = lax.select(is_past, board.ends[place], skipped)
    own, their = armies(board.pieces)
    prize, index, foes = fusion_barrier((prize, index - skipped, their.everyone))

    victims = _entry(board.pieces[THEIR], prize)
    winning = fusion_barrier(_winning(Squares(*board.targets), prize, Squares(*victims), foes))
    lane, skipped = _lane_of(fusion_barrier(winning.size()), index)
    target = fusion_barrier(Squares(_entry(winning.low, lane), _entry(winning.high, lane)).nth(index - skipped))
    origin = _origin(target, _entry(LANE_PLACES, lane), own.everyone)
    return fusion_barrier(Move(origin, target, lane < PAWN_LANES, _entry(LANE_PROMOTIONS, lane)))


def _entry(array: Numeric, index: Array) -> Array:
    return lax.dynamic_index_in_dim(array, index.astype(jnp.uint32), keepdims=False)


def _lane_of(counts: Array, index: Array) -> tuple[Array, Array]:
    """Returns the lane that has this move, and how many moves the lanes before it have.

    One running sum holds both, as moves * LANES + lanes, so that they come from a single pass.
    """
    strides, limit = counts * LANES + 1, (index + 1) * LANES
    running = found = jnp.int32(0)
    for lane in range(LANES - 1):
        running += strides[lane]
        found = lax.select(running < limit, running, found)
    found = fusion_barrier(found)
    return lax.rem(found, LANES), lax.div(found, LANES)


def _origin(target: Array, places: Array, friends: Squares) -> Array:
    """Returns the first of the mover's pieces on the way back from the target."""
    origin = target - _LONGEST_SLIDE * places
    for steps in range(_LONGEST_SLIDE - 1, 0, -1):
        square = target - steps * places
        origin = lax.select(friends.meets(just(square)), square, origin)
    return origin


def kinds_by_square(pieces: np.ndarray, side: int) -> dict[int, int]:
    """Returns one side's pieces, on the host."""
    return {square: kind for kind, words in enumerate(pieces[side].tolist()) for square in members(Squares(*words))}


def all_moves(board: Board) -> list[Move]:
    """Returns the whole list, on the host."""
    own, their = (kinds_by_square(board.pieces, side) for side in (OWN, THEIR))
    by_prize: dict[int, list[Move]] = {prize: [] for prize in PRIZES}
    for lane, words in enumerate(board.targets.T.tolist()):
        for target in members(Squares(*words)):
            places = int(LANE_PLACES[lane])
            origin = next(target - steps * places for steps in range(1, 8) if target - steps * places in own)
            move = Move(origin, target, own[origin] == PAWN, int(LANE_PROMOTIONS[lane]))
            by_prize[their.get(target, LANE_PRIZES[lane])].append(move)
    return [move for moves in by_prize.values() for move in moves]
