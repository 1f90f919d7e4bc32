"""A position and a move, as compiled code holds them."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.boards.checkers.squares import DOWN_LEFT, DOWN_RIGHT
from neurogames.types import Numeric

BLACK, WHITE = 0, 1
DRAWING_PLIES = 80
"""Forty moves by each side."""

_JUMP_SHIFT, _QUIET_SHIFT, _COUNT_SHIFT = 1, 2, 9
_QUIET_MASK = 127


class Board(NamedTuple):
    """Four uint32 words, because a search copies them at every node.

    The fields of `status`, by bit:

        31 ... 9    8 ... 2        1            0
        moves       quiet plies    must jump    colour

    The count always fits: 12 pieces with at most 4 first hops and 3 ways on for 8 more make under 2**19 chains.
    """

    own: Numeric  # The squares of the side to move.
    other: Numeric
    kings: Numeric  # Of both sides.
    status: Numeric

    @property
    def colour(self) -> Array:
        return self.status & 1

    @property
    def must_jump(self) -> Array:
        return (self.status >> _JUMP_SHIFT) & 1 == 1

    @property
    def quiet_plies(self) -> Array:
        """The plies since the last capture or move of a man; it stops at `DRAWING_PLIES`."""
        return (self.status >> _QUIET_SHIFT) & _QUIET_MASK

    @property
    def moves(self) -> Array:
        return self.status >> _COUNT_SHIFT

    @property
    def empty(self) -> Array:
        return ~(self.own | self.other)

    def facing(self, direction: int) -> Array:
        """Returns the pieces of the side to move that may go this way: its kings, and its men if it is forwards."""
        forwards_for = BLACK if direction in (DOWN_LEFT, DOWN_RIGHT) else WHITE
        return jnp.where(self.colour == forwards_for, self.own, self.own & self.kings)

    def sides(self, colour: Array) -> tuple[Array, Array]:
        """Returns this colour's pieces and its opponent's."""
        is_to_move = self.colour.astype(jnp.int32) == colour
        return jnp.where(is_to_move, self.own, self.other), jnp.where(is_to_move, self.other, self.own)

    def with_moves(self, moves: Array, must_jump: Array) -> "Board":
        """Returns the board that `uncounted` began, complete."""
        listing = moves.astype(jnp.uint32) << _COUNT_SHIFT | must_jump.astype(jnp.uint32) << _JUMP_SHIFT
        return self._replace(status=self.status | listing)


def uncounted(own: Numeric, other: Numeric, kings: Numeric, colour: Numeric, quiet_plies: Numeric = 0) -> Board:
    """Returns a board whose moves are yet to be counted."""
    return Board(own, other, kings, quiet_plies << _QUIET_SHIFT | colour)


class Move(NamedTuple):
    """Three sets of squares and a path, each a uint32."""

    origin: Array
    target: Array  # The origin again, if a king jumps in a circle.
    taken: Array
    path: Array  # A 1, and below it two bits for the direction of each step or hop, the last lowest.


NO_PATH = np.uint32(1)


def extended(path: Numeric, direction: Array) -> Array:
    return path << 2 | direction


def shortened(path: Array) -> tuple[Array, Array]:
    """Returns the path without its last direction, and that direction."""
    return path >> 2, path & 3
