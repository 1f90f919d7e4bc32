"""Sets of squares as bitboards. JAX has no 64-bit integers by default, so each is two words.

    8 | 56 57 58 59 60 61 62 63
    7 | 48 ..                     the high word
    6 | 40 ..
    5 | 32 ..
      | -----------------------
    4 | 24 ..
    3 | 16 ..                     the low word
    2 |  8 ..
    1 |  0  1  2  3  4  5  6  7
         a  b  c  d  e  f  g  h

The words may be arrays, most often with one set for each direction.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.sims.boards import bits
from neurogames.types import Numeric

WORD = 32
_ALL = np.uint32(0xFFFFFFFF)


class Squares(NamedTuple):
    low: Numeric
    high: Numeric

    def __and__(self, other: "Squares") -> "Squares":
        return Squares(self.low & other.low, self.high & other.high)

    def __or__(self, other: "Squares") -> "Squares":
        return Squares(self.low | other.low, self.high | other.high)

    def __invert__(self) -> "Squares":
        return Squares(~self.low, ~self.high)

    def at(self, index: Numeric) -> "Squares":
        return Squares(self.low[index], self.high[index])

    def when(self, condition: Numeric) -> "Squares":
        """Returns these squares where the condition holds, and none elsewhere."""
        mask = condition.astype(np.uint32) * _ALL
        return self & Squares(mask, mask)

    def meets(self, other: "Squares") -> Array:
        both = self & other
        return (both.low | both.high) != 0

    def size(self) -> Array:
        return bits.size(self.low) + bits.size(self.high)

    def union(self) -> "Squares":
        """Returns the union of the sets along the first axis."""
        return Squares(*(lax.reduce_or(word, (0,)) for word in self))

    def number(self) -> Array:
        """Returns the number of the one square in the set."""
        return bits.number(self.low | self.high) + WORD * (self.low == 0)

    def nth(self, n: Array) -> Array:
        """Returns the number of the square that has `n` others below it."""
        in_low = bits.size(self.low)
        is_high = n >= in_low
        square = bits.nth(lax.select(is_high, self.high, self.low), n - in_low * is_high)
        return bits.number(square) + WORD * is_high

    def turned(self, places: Numeric) -> "Squares":
        """Adds `places`, known when compiling, to each square's number modulo 64."""
        swaps, within = np.asarray(places) % 64 >= WORD, np.asarray(places % WORD, np.uint32)
        swapped = Squares(self.high, self.low).when(swaps) | self.when(~swaps)
        low, high = swapped
        return Squares(low << within | high >> (WORD - within), high << within | low >> (WORD - within))

    def words(self) -> Array:
        """Returns both words as one array, [2, ...]."""
        return jnp.stack(self)


def just(number: Numeric) -> Squares:
    """Returns the set of one square; empty for a number that is off the board."""
    place = number.astype(jnp.uint32)
    return Squares(np.uint32(1) << place, np.uint32(1) << (place - WORD))


def constant(numbers: Iterable[int]) -> Squares:
    whole = sum(1 << number for number in set(numbers))
    return Squares(np.uint32(whole % 2**WORD), np.uint32(whole >> WORD))


def table(rows: Sequence[Squares]) -> Squares:
    """Returns constant sets, stacked on a new first axis."""
    return Squares(np.array([row.low for row in rows]), np.array([row.high for row in rows]))


def members(squares: Squares) -> list[int]:
    """Returns the numbers of a set's squares, on the host."""
    whole = int(squares.high) << WORD | int(squares.low)
    numbers = []
    while whole:
        lowest = whole & -whole
        numbers.append(lowest.bit_length() - 1)
        whole ^= lowest
    return numbers


def mirrored(words: Numeric) -> Numeric:
    """Returns words [..., 2] with the ranks in reverse order."""
    words = words[..., ::-1]
    return words << 24 | (words & 0xFF00) << 8 | words >> 8 & 0xFF00 | words >> 24
