"""Walks through a roll's legal turns, one for each position that they lead to. No list is kept, so none overflows.

Turns as long as the roll allows are tried first, and then shorter ones until there are some. Three rules leave out
the turns that repeat a position, so positions need not be compared:

- With doubles, checkers move from the back to the front.
- The low die goes first only for turns that the high die cannot begin.
- One checker that takes both dice takes the low one first, unless that is blocked or either way hits a blot.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards import bits
from neurogames.sims.boards.backgammon.board import BAR, OFF, POINTS, Board, across, place
from neurogames.sims.boards.backgammon.rules import HOP_BITS, LOW_FIRST, MOST_HOPS, die_of, hopped, source_of, sources

Carry = TypeVar("Carry")
_ANYWHERE = BAR + 1


class _Walk(NamedTuple):
    length: Array  # of the turns that are sought
    action: Array  # the hops so far
    hops: Array
    below: Array  # the next hop's sources from this one up have been tried
    has_found: Array
    is_done: Array


def each_turn(board: Board, visit: Callable[[Carry, Array], Carry], carry: Carry, distinct: bool = True) -> Carry:
    """Unless `distinct`, every order of the hops is a turn of its own."""
    open_points, blots = fusion_barrier((POINTS & ~across(board.other.made), across(board.other.blots)))
    is_double = board.high == board.low

    def next_sources(walk: _Walk) -> Array:
        own, _ = hopped(board.mover, board, walk.action)
        found = sources(own, open_points, die_of(board, walk.action, walk.hops)) & place(walk.below) - 1
        if distinct:
            found &= ~jnp.where(walk.hops == 0, 0, repeats(walk))
        return jnp.where(walk.length == 0, place(OFF), found)

    def repeats(walk: _Walk) -> Array:
        last = place(source_of(walk.action, walk.hops - 1))
        by_high, by_low = last >> board.high, last >> board.low
        has_twin = (by_low & open_points != 0) & ((by_low | by_high) & blots == 0)
        after_high = jnp.where(has_twin, by_high, 0)
        after_low = jnp.where(by_low & POINTS == 0, ~jnp.uint32(0), sources(board.mover, open_points, board.high))
        return jnp.where(is_double, -(last << 1), jnp.where(walk.action >= LOW_FIRST, after_low, after_high))

    def step(now: tuple[_Walk, Carry]) -> tuple[_Walk, Carry]:
        walk, carry = now
        starts, is_last_hop = fusion_barrier(next_sources(walk)), walk.hops + 1 >= walk.length

        def finish(left: tuple[Array, Carry]) -> tuple[Array, Carry]:
            start = bits.highest_number(left[0])
            return left[0] ^ place(start), visit(left[1], _with_hop(walk, start).astype(jnp.int32))

        _, carry = lax.while_loop(lambda left: left[0] != 0, finish, (jnp.where(is_last_hop, starts, 0), carry))
        walk = walk._replace(has_found=walk.has_found | is_last_hop & (starts != 0))
        back = _either(walk.hops > 0, _back(walk), _begun_anew(walk, is_double))
        return _either(~is_last_hop & (starts != 0), _onward(walk, bits.highest_number(starts)), back), carry

    zero, length = jnp.uint32(0), jnp.where(is_double, jnp.uint32(MOST_HOPS), jnp.uint32(2))
    start = _Walk(length, zero, zero, zero + _ANYWHERE, jnp.bool_(False), board.other.has_won)
    return lax.while_loop(lambda now: ~now[0].is_done, step, (start, carry))[1]


def _either(is_first: Array, first: Any, second: Any) -> _Walk:
    return _Walk(*(jnp.where(is_first, one, other) for one, other in zip(first, second, strict=True)))


def _with_hop(walk: _Walk, start: Array) -> Array:
    return walk.action | start << walk.hops * HOP_BITS


def _onward(walk: _Walk, start: Array) -> _Walk:
    return walk._replace(action=_with_hop(walk, start), hops=walk.hops + 1, below=jnp.uint32(_ANYWHERE))


def _back(walk: _Walk) -> _Walk:
    hops = walk.hops - 1
    start = source_of(walk.action, hops)
    return walk._replace(action=walk.action ^ start << hops * HOP_BITS, hops=hops, below=start)


def _begun_anew(walk: _Walk, is_double: Array) -> _Walk:
    """Starts the walk again with the low die first, or else for shorter turns.

    The low die is played alone only if the high one cannot be.
    """
    tries_low = ~is_double & (walk.action < LOW_FIRST) & ((walk.length == 2) | ~walk.has_found)
    return walk._replace(
        length=walk.length - ~tries_low,
        action=jnp.where(tries_low, jnp.uint32(LOW_FIRST), 0),
        below=jnp.uint32(_ANYWHERE),
        is_done=walk.has_found & ~tries_low,
    )
