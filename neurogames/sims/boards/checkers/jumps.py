"""Chains of jumps. They are listed by the piece's bit, then by the direction of each hop in turn.

No list is stored, so none can overflow: a depth-first walk counts the chains, and the same walk stops at the one
that is asked for. A piece always hops two rows and two columns, so of the 18 inner squares it can pass over 9 at
most, and a `Move`'s path holds them with room to spare.
"""

from functools import reduce
from operator import or_
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.sims.boards import bits
from neurogames.sims.boards.checkers.board import NO_PATH, Board, Move, extended, shortened
from neurogames.sims.boards.checkers.squares import DIRECTIONS, INNER, opposite, stepped

_PAST_THE_LAST = -1


class _Walk(NamedTuple):
    pieces: Array  # Those that have chains left; the lowest is on its way.
    square: Array
    taken: Array
    path: Array
    tried: Array  # How many of the directions from this square are done with.
    found: Array  # Whole chains so far.


def _takeoffs(prey: Array, empty: Array, direction: int) -> Array:
    """Returns the squares from which a hop this way passes over one of `prey` and lands on an empty square."""
    back = opposite(direction)
    return stepped(prey & INNER & stepped(empty, back), back)


def _first_hops(board: Board) -> list[Array]:
    """Returns, for each direction, the pieces that can jump that way."""
    return [board.facing(way) & _takeoffs(board.other, board.empty, way) for way in DIRECTIONS]


def jumpers(board: Board) -> Array:
    """Returns the pieces that can jump."""
    return reduce(or_, _first_hops(board))


def _has_second_hop(board: Board) -> Array:
    """Returns whether any jump goes on. A man that reaches the last row still faces forwards here, so it stops."""
    first_hops = _first_hops(board)
    going_on = jnp.uint32(0)
    for second in DIRECTIONS:
        takeoffs = _takeoffs(board.other, board.empty, second)
        for first in DIRECTIONS:
            if first != opposite(second):
                pieces = first_hops[first] & board.facing(second)
                going_on |= stepped(stepped(pieces, first), first) & takeoffs
    return going_on != 0


def count(board: Board) -> Array:
    return lax.cond(
        _has_second_hop(board),
        lambda: _walk(board, jnp.int32(_PAST_THE_LAST)).found,
        lambda: sum((bits.size(pieces) for pieces in _first_hops(board)), jnp.int32(0)),
    )


def nth(board: Board, index: Array) -> Move:
    walk = _walk(board, index)
    return Move(bits.lowest(walk.pieces), walk.square, walk.taken, walk.path)


def _ways_on(board: Board, walk: _Walk) -> Array:
    """Returns a bit for each direction in which the piece can hop. It has left its first square, which is now empty."""
    piece = bits.lowest(walk.pieces)
    prey, empty = board.other & ~walk.taken, board.empty | piece
    ways = jnp.uint32(0)
    for way in DIRECTIONS:
        can_hop = (piece & board.facing(way) != 0) & (walk.square & _takeoffs(prey, empty, way) != 0)
        ways |= can_hop.astype(jnp.uint32) << way
    return ways


def _setting_out(pieces: Array, found: Array) -> _Walk:
    return _Walk(pieces, bits.lowest(pieces), jnp.uint32(0), jnp.uint32(NO_PATH), jnp.uint32(0), found)


def _hopped(walk: _Walk, direction: Array) -> _Walk:
    over = stepped(walk.square, direction)
    path = extended(walk.path, direction)
    return _Walk(walk.pieces, stepped(over, direction), walk.taken | over, path, jnp.uint32(0), walk.found)


def _backed_up(walk: _Walk) -> _Walk:
    path, direction = shortened(walk.path)
    over = stepped(walk.square, opposite(direction))
    found = walk.found + (walk.tried == 0)  # With no hop tried and none to try, the chain is whole.
    return _Walk(walk.pieces, stepped(over, opposite(direction)), walk.taken & ~over, path, direction + 1, found)


def _either(condition: Array, one: _Walk, other: _Walk) -> _Walk:
    return _Walk(*(jnp.where(condition, *pair) for pair in zip(one, other, strict=True)))


def _walk(board: Board, index: Array) -> _Walk:
    """Stops at the end of the chain with this index or, if there is none, after the last chain."""

    def goes_on(walk: _Walk) -> Array:
        has_arrived = (walk.found == index) & (walk.tried == 0) & (_ways_on(board, walk) == 0)
        return (walk.pieces != 0) & ~has_arrived

    def step(walk: _Walk) -> _Walk:
        untried = _ways_on(board, walk) >> walk.tried << walk.tried
        onwards = _hopped(walk, bits.number(bits.lowest(untried)).astype(jnp.uint32))
        next_piece = _setting_out(walk.pieces ^ bits.lowest(walk.pieces), walk.found)
        return _either(untried != 0, onwards, _either(walk.path == NO_PATH, next_piece, _backed_up(walk)))

    return lax.while_loop(goes_on, step, _setting_out(jumpers(board), jnp.int32(0)))
