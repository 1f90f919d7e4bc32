"""How checkers move. A hop is one checker's move by one die, and an action is a turn's hops:

bit 20            15 to 19   10 to 14   5 to 9   0 to 4
low die first     the place that each hop starts from, the first hop on the right; 0 for none
"""

import jax.numpy as jnp
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards import bits
from neurogames.sims.boards.backgammon.board import BAR, HOME, OFF, Board, Side, across, place
from neurogames.types import Numeric

MOST_HOPS, HOP_BITS = 4, 5
LOW_FIRST = 1 << MOST_HOPS * HOP_BITS


def source_of(action: Numeric, hop: Numeric) -> Numeric:
    return action >> hop * HOP_BITS & 2**HOP_BITS - 1


def die_of(board: Board, action: Array, hop: Array | int) -> Array:
    return jnp.where((action >= LOW_FIRST) == (hop == 0), board.low, board.high)


def sources(own: Side, open_points: Array, die: Array) -> Array:
    """Returns the places from which a checker may hop."""
    held = own.held & ~place(OFF)
    may_start = jnp.where(held >= place(BAR), place(BAR), held)
    # A die above the rearmost checker's point bears that checker off.
    borne_off = place(jnp.minimum(die, bits.highest_number(held | 1)))
    return may_start & (open_points << die | jnp.where(held & ~HOME == 0, borne_off, 0))


def hopped(own: Side, board: Board, action: Array) -> tuple[Side, Array]:
    """Returns the side after the action's hops, and the places that it landed on."""
    landings = jnp.uint32(0)
    for hop in range(MOST_HOPS):
        start = place(source_of(action, hop)) & ~place(OFF)
        end = jnp.where(start == 0, 0, jnp.maximum(start >> die_of(board, action, hop), place(OFF)))
        own, landings = own.minus(start).plus(end), landings | end
    return fusion_barrier((own, landings))


def after(board: Board, action: Array) -> Board:
    own, landings = hopped(board.mover, board, action.astype(jnp.uint32))
    hit = fusion_barrier(across(landings) & board.other.blots)
    on_bar = (board.other.counts(BAR) + bits.size(hit)).astype(jnp.uint32)
    words = (word & ~hit & ~place(BAR) | (on_bar >> digit & 1) << BAR for digit, word in enumerate(board.other))
    return board._replace(mover=Side(*words), other=own, colour=1 - board.colour)


def stake(loser: Side) -> Array:
    """Returns 1 point; 2 for a gammon (none borne off); 3 if one is also in the winner's home or on the bar."""
    is_gammon = loser.held & place(OFF) == 0
    return jnp.where(is_gammon, jnp.where(loser.held >= place(BAR - 6), 3, 2), 1)
