"""Positions as `MOVER;OPPONENT;DICE`, and turns as in `bar/22* 8/5`."""

import re
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, quote
from neurogames.sims.boards import stack
from neurogames.sims.boards.backgammon.board import BAR, CHECKERS, OFF, Board, Side
from neurogames.sims.boards.backgammon.rules import LOW_FIRST, MOST_HOPS, source_of
from neurogames.sims.boards.backgammon.turns import each_turn

_FIRST_SIDE = "0,0,0,0,0,5,0,3,0,0,0,0,5,0,0,0,0,0,0,0,0,0,0,2,0"
START = f"{_FIRST_SIDE};{_FIRST_SIDE};31"
_LONGEST_TEXT = 1000
_MOST_ORDERS = CHECKERS**MOST_HOPS
"""Each hop has at most one source for each checker."""


def read(text: str) -> Board:
    """Parses a position, in which white is to move."""
    parts = "".join((START if text.strip().lower() == "startpos" else text[:_LONGEST_TEXT]).split()).split(";")
    if len(parts) != 3 or len(text) > _LONGEST_TEXT:
        raise UserError(
            f"{quote(text)} is not MOVER;OPPONENT;DICE, with 25 counts a side from its ace point to its bar."
        )
    mover, other = _counts(parts[0], "mover"), _counts(parts[1], "opponent")
    if not (dice := re.fullmatch(r"([1-6])[-,]?([1-6])", parts[2])):
        raise UserError(f"the dice must be two digits from 1 to 6, as in 31, not {quote(parts[2])}.")
    if shared := [point for point in range(1, BAR) if mover[point] and other[BAR - point]]:
        raise UserError(f"the position is impossible: both sides stand on the mover's point {shared[0]}.")
    if mover[OFF] == CHECKERS:
        raise UserError("the position is impossible: the mover has no checker left, so play went on after it had won.")
    low, high = sorted(map(np.uint32, dice.groups()))
    return Board(Side.of(mover), Side.of(other), np.int32(0), high, low)


def _counts(text: str, whose: str) -> list[int]:
    """Returns the checkers on each place, with those that are missing borne off."""
    items = text.split(",")
    if len(items) != BAR:
        raise UserError(f"the {whose} needs {BAR} counts, from its ace point to its bar, not {len(items)}.")
    if wrong := [item for item in items if not re.fullmatch(r"[0-9]{1,2}", item)]:
        raise UserError(f"{quote(wrong[0])} is not a count of the {whose}'s checkers.")
    counts = list(map(int, items))
    if sum(counts) > CHECKERS:
        raise UserError(f"the position is impossible: the {whose} has {sum(counts)} checkers, of {CHECKERS}.")
    return [CHECKERS - sum(counts), *counts]


def counts_of(side: Side) -> list[int]:
    return Side(*map(np.uint32, side)).counts(np.arange(BAR + 1, dtype=np.uint32)).tolist()


def write(board: Board) -> str:
    mover, other = (",".join(map(str, counts_of(side)[1:])) for side in (board.mover, board.other))
    return f"{mover};{other};{int(board.high)}{int(board.low)}"


def actions(board: Board, distinct: bool = True) -> list[int]:
    count, listed = jax.device_get(_listed(board, distinct))
    return listed[:count].tolist()


@partial(jax.jit, static_argnums=1)
def _listed(board: Board, distinct: bool) -> tuple[Array, Array]:
    def add(so_far: tuple[Array, Array], action: Array) -> tuple[Array, Array]:
        return so_far[0] + 1, stack.write(so_far[1], so_far[0], action)

    return each_turn(board, add, (jnp.int32(0), jnp.zeros(_MOST_ORDERS, jnp.int32)), distinct)


def dice_of(board: Board, action: int = 0) -> list[int]:
    """Returns a die for each hop that the roll allows, in the order in which the action plays them."""
    dice = [int(board.high), int(board.low)][:: -1 if action >= LOW_FIRST else 1]
    return dice * 2 if board.high == board.low else dice


def hops_of(board: Board, action: int) -> list[tuple[int, int]]:
    """Returns where each hop of the action starts and ends."""
    dice = dice_of(board, action)
    return [(start, max(start - die, OFF)) for hop, die in enumerate(dice) if (start := source_of(action, hop))]


def after_hops(board: Board, hops: list[tuple[int, int]]) -> Board:
    """Returns the board in the middle of a turn."""
    own, theirs = counts_of(board.mover), counts_of(board.other)
    for start, end in hops:
        own[start], own[end] = own[start] - 1, own[end] + 1
        if end != OFF:
            theirs[BAR], theirs[BAR - end] = theirs[BAR] + theirs[BAR - end], 0
    return board._replace(mover=Side.of(own), other=Side.of(theirs))


def turn_name(board: Board, action: int) -> str:
    theirs, words, names = counts_of(board.other), [], {BAR: "bar", OFF: "off"}
    for start, end in hops_of(board, action):
        hit_mark = "*" if end != OFF and theirs[BAR - end] == 1 else ""
        words.append(f"{names.get(start, start)}/{names.get(end, end)}{hit_mark}")
        theirs[BAR - end] = 0
    return " ".join(words) or "pass"
