"""The transposition table: what earlier searches found out about a position, by the position's hash."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.players.search.selective.scores import is_decisive
from neurogames.sims.boards import stack

NO_MOVE = -1
LOWER, UPPER = 1, 2
"""The bits of `Entry.bounds`. A score that is both bounds is exact."""


class Entry(NamedTuple):
    score: Array  # a forced result counts its plies from this position
    move: Array  # the best one's place in the list, or NO_MOVE
    depth: Array
    bounds: Array  # 0 if the position is unknown

    def settles(self, depth: Array, beta: Array) -> Array:
        """Returns whether it answers a search of this depth with the window from `beta - 1` to `beta`."""
        return (self.depth >= depth) & (self.bounds & jnp.where(self.score >= beta, LOWER, UPPER) != 0)

    def corrected(self, estimate: Array) -> Array:
        """Returns the score in place of an estimate that it has proved too high or too low, unless it is a result."""
        is_disproved = self.bounds & jnp.where(self.score > estimate, LOWER, UPPER) != 0
        return jnp.where(is_disproved & ~is_decisive(self.score), self.score, estimate)


def empty(rows: int) -> Array:
    """Returns a table, int32 [rows, 4]. `rows` is a power of two."""
    return jnp.zeros((rows, 4), jnp.int32)


def look_up(table: Array, position_hash: Array) -> Entry:
    check, score, move, rest = stack.read(table, _row(table, position_hash))
    is_known = (check == _check(position_hash)) & (rest != 0)
    return Entry(score, jnp.where(is_known, move, NO_MOVE), rest >> 2, jnp.where(is_known, rest & 3, 0))


def stored(table: Array, position_hash: Array, entry: Entry, is_wanted: Array) -> Array:
    """Returns the table with the entry in place of whatever its row held.

    An unwanted entry goes to row 0, which is never read: a branch here would have XLA copy the table.
    """
    numbers = jnp.stack([_check(position_hash), entry.score, entry.move, entry.depth << 2 | entry.bounds])
    return stack.write(table, jnp.where(is_wanted, _row(table, position_hash), 0), numbers)


def _row(table: Array, position_hash: Array) -> Array:
    return jnp.maximum(position_hash[0] & jnp.uint32(len(table) - 1), 1)


def _check(position_hash: Array) -> Array:
    return lax.bitcast_convert_type(position_hash[1], jnp.int32)
