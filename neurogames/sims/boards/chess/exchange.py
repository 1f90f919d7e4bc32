"""Static exchange evaluation: what a move comes to if both sides take on its square, cheapest piece first."""

from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards import bits, stack
from neurogames.sims.boards.chess.board import KINDS, KNIGHT, OWN, THEIR, Board, armies
from neurogames.sims.boards.chess.directions import DIAGONAL_STEPS, KNIGHT_STEPS, RAYS, STRAIGHT_STEPS, Step, ray
from neurogames.sims.boards.chess.move_list import nth_move
from neurogames.sims.boards.chess.senses import PIECE_VALUES
from neurogames.sims.boards.squares import Squares, constant, just, table

_VALUES = np.array([*PIECE_VALUES.values(), 100], np.int32)
"""The king is worth so much that it never gains by taking a guarded piece."""
_KINDS = np.arange(KINDS, dtype=np.int32)


def _origins(square: int, side: int) -> Squares:
    """Returns, for each kind, from where it attacks the square on an empty board."""

    def within(distance: int, steps: Sequence[Step]) -> Squares:
        return constant(origin for step in steps for origin in ray(square, step)[:distance])

    back, everywhere = -1 if side == OWN else 1, DIAGONAL_STEPS + STRAIGHT_STEPS
    leapers = within(1, [(-1, back), (1, back)]), within(1, KNIGHT_STEPS)
    sliders = (within(7, steps) for steps in (DIAGONAL_STEPS, STRAIGHT_STEPS, everywhere))
    return table([*leapers, *sliders, within(1, everywhere)])


_ORIGINS = table([_origins(square, side) for square in range(64) for side in (OWN, THEIR)])


class _Exchange(NamedTuple):
    gain: Array  # the mover's, so far
    exposed: Array  # the value of the piece on the square
    side: Array  # that may take it
    empty: Squares

    @property
    def gain_if_taken(self) -> Array:
        return self.gain + jnp.where(self.side == OWN, self.exposed, -self.exposed)


def loses_material(board: Board, index: Array) -> Array:
    """Returns whether the move at this place in the list does. Pins are ignored, and a pawn's move never loses."""
    move, (own, their) = nth_move(board, index), armies(board.pieces)
    origin, target = just(move.origin), just(move.target)

    def pieces_of(side: Array) -> Squares:
        return Squares(*stack.read(board.pieces, side).T)

    def value_on(square: Squares, side: int) -> Array:
        return (pieces_of(jnp.int32(side)).meets(square) * _VALUES).sum()

    def is_undecided(now: _Exchange) -> Array:
        return (now.gain < 0) != (now.gain_if_taken < 0)

    def take(now: _Exchange) -> _Exchange:
        in_sight = fusion_barrier(fusion_barrier(RAYS.slide(target, now.empty)).union())
        origins = stack.read(_ORIGINS, 2 * move.target + now.side)
        hidden = (~in_sight).when(_KINDS != KNIGHT)
        attackers = fusion_barrier(pieces_of(now.side) & origins & ~now.empty & ~hidden)
        kind = fusion_barrier(jnp.where(attackers.meets(attackers), _KINDS, KINDS).min())
        low, high = stack.read(attackers, kind)
        taker = Squares(bits.lowest(low), jnp.where(low == 0, bits.lowest(high), 0))
        return _Exchange(
            gain=jnp.where(kind < KINDS, now.gain_if_taken, now.gain),
            exposed=jnp.where(kind < KINDS, stack.read(_VALUES, kind), 0),
            side=now.side ^ 1,
            empty=now.empty | taker,
        )

    exposed = jnp.where(move.is_pawn, 0, value_on(origin, OWN))
    first = _Exchange(value_on(target, THEIR), exposed, jnp.int32(THEIR), ~(own.everyone | their.everyone) | origin)
    return lax.while_loop(is_undecided, take, fusion_barrier(first)).gain < 0
