"""The board. Each side numbers the places for itself, and moves downwards:

    13 14 15 16 17 18      19 20 21 22 23 24
                       25                          25 is the bar, and 0 is off the board.
    12 11 10  9  8  7       6  5  4  3  2  1   0   One side's point p is the other's 25 - p.

A set of places is one uint32, with a bit for each.
"""

from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.boards import bits
from neurogames.types import Numeric

OFF, BAR, CHECKERS = 0, 25, 15
COLOUR_NAMES = ("white", "black")
POINTS = np.uint32(2**BAR - 2)
HOME = np.uint32(0b1111110)
ROLLS = (*((high, low) for high in range(2, 7) for low in range(1, high)), *((die, die) for die in range(1, 7)))
UNEQUAL_ROLLS = 15


class Side(NamedTuple):
    """How many checkers each place holds, in binary: a set of places for each digit."""

    ones: Numeric
    twos: Numeric
    fours: Numeric
    eights: Numeric

    @classmethod
    def of(cls, counts: Sequence[int]) -> "Side":
        words = (sum((count >> digit & 1) << place for place, count in enumerate(counts)) for digit in range(4))
        return cls(*map(np.uint32, words))

    def counts(self, places: Numeric) -> Numeric:
        ones, twos, fours, eights = (word >> places & 1 for word in self)
        return (ones | twos << 1 | fours << 2 | eights << 3).astype(np.int32)

    @property
    def made(self) -> Numeric:
        """The places with two or more."""
        return self.twos | self.fours | self.eights

    @property
    def held(self) -> Numeric:
        return self.ones | self.made

    @property
    def blots(self) -> Numeric:
        return self.ones & ~self.made

    @property
    def has_won(self) -> Numeric:
        return self.held == 1 << OFF

    def plus(self, places: Array) -> "Side":
        words = []
        for word in self:
            words.append(word ^ places)
            places &= word
        return Side(*words)

    def minus(self, places: Array) -> "Side":
        words = []
        for word in self:
            words.append(word ^ places)
            places &= ~word
        return Side(*words)


class Board(NamedTuple):
    mover: Side
    other: Side
    colour: Numeric  # of the mover
    high: Numeric  # the dice
    low: Numeric


def place(number: Numeric) -> Array:
    return jnp.uint32(1) << number


def across(places: Array) -> Array:
    """Returns the same points in the other side's numbers."""
    places &= POINTS
    for width, mask in ((1, 0x55555555), (2, 0x33333333), (4, 0x0F0F0F0F), (8, 0x00FF00FF), (16, 0x0000FFFF)):
        places = (places >> width) & mask | (places & mask) << width
    return places >> (31 - BAR)


def is_race(board: Board) -> Array:
    """Returns whether the two sides have passed each other."""
    return bits.highest_number(board.mover.held) + bits.highest_number(board.other.held) < BAR


def sides(board: Board, colour: Numeric) -> tuple[Side, Side]:
    """Returns this colour's side and the other's."""
    pairs, is_mover = list(zip(board.mover, board.other, strict=True)), board.colour == colour
    own = Side(*(jnp.where(is_mover, mover, other) for mover, other in pairs))
    return own, Side(*(jnp.where(is_mover, other, mover) for mover, other in pairs))
