"""Expectiminimax: the search of a board game with dice, where a move is worth its mean over the rolls that follow."""

from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.players.search.negamax import WIN, Found, Search, short_of_a_result
from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims import RUNNING
from neurogames.sims.boards import BoardGame, stack
from neurogames.types import Board

MAX_CHANCE_DEPTH = 3


class Shortlist(NamedTuple):
    """The moves that a judge likes best, the best first. Past the last move, the values are -inf."""

    values: Array
    moves: Array  # their places in the board's list
    actions: Array

    @property
    def length(self) -> Array:
        return (self.values > -jnp.inf).sum()


def _or_result(sim: BoardGame, board: Board, guess: Array) -> Array:
    """Returns the value of the move that led to this board: the guess, unless the game is over."""
    return jnp.where(sim.verdict(board) == RUNNING, guess, -sim.result(board) * WIN)


def shortlist(sim: BoardGame, root: Board, judge: Callable[[Board], Array], width: int) -> Shortlist:
    places = jnp.arange(width)

    def consider(carry: tuple[Shortlist, Array], action: Array) -> tuple[Shortlist, Array]:
        (listed, move), board = carry, sim.after(root, action)
        value = _or_result(sim, board, short_of_a_result(judge(board)))
        rank = (listed.values >= value).sum()

        def inserted(old: Array, new: Array) -> Array:
            return jnp.where(places < rank, old, jnp.where(places == rank, new, jnp.roll(old, 1)))

        return Shortlist(*map(inserted, listed, (value, move, action))), move + 1

    empty = Shortlist(jnp.full(width, -jnp.inf, jnp.float32), 0 * places, 0 * places)
    return sim.each_move(root, consider, (empty, jnp.int32(0)))[0]


def expectiminimax(
    sim: BoardGame,
    root: Board,
    judge_from: Callable[[Board], Callable[[Board], Array]],
    as_result: Callable[[Array], Array],
    limits: Search,
    bonus: Callable[[Array], Array] | None = None,
) -> Found:
    """Returns the best move of a running game; among equals the first, unless `bonus` adds something to each.

    `judge_from(board)` values the boards after that one's moves, for the side that makes them. Past depth 1 values are
    averaged, so `as_result` first turns them into an expected result from -1 to 1.
    """
    judge, depth = judge_from(root), limits.depth
    shallower = limits._replace(depth=depth - 1)

    def over_the_rolls(board: Board) -> tuple[Array, Array]:
        def add(roll: Array, totals: tuple[Array, Array]) -> tuple[Array, Array]:
            reply = expectiminimax(sim, sim.rolled(board, roll), judge_from, as_result, shallower)
            result = as_result(reply.value) if depth == 2 else jnp.clip(reply.value, -1, 1)
            return totals[0] - stack.read(np.array(sim.chances, np.float32), roll) * result, totals[1] + reply.nodes

        rolls = jnp.where(sim.verdict(board) == RUNNING, len(sim.chances), 0)
        return lax.fori_loop(0, rolls, add, (jnp.float32(0), jnp.int32(0)))

    def weigh(best: Found, move: Array, action: Array) -> Found:
        board = sim.after(root, action)
        guess, nodes = over_the_rolls(board) if depth > 1 else (short_of_a_result(judge(board)), 0)
        value = _or_result(sim, board, guess)
        value = fusion_barrier(value + bonus(move) if bonus else value)
        is_better = value > best.value
        so_far = jnp.where(is_better, move, best.move), jnp.maximum(value, best.value), best.nodes + nodes + 1
        return Found(*so_far, jnp.where(is_better, action, best.action))

    zero = jnp.int32(0)
    nothing = Found(zero, jnp.float32(-jnp.inf), zero, zero)
    if depth == 1 or not limits.width:
        return sim.each_move(root, lambda carry, action: (weigh(*carry, action), carry[1] + 1), (nothing, zero))[0]
    listed = shortlist(sim, root, judge, limits.width)

    def weigh_listed(place: Array, best: Found) -> Found:
        return weigh(best, stack.read(listed.moves, place), stack.read(listed.actions, place))

    return lax.fori_loop(0, listed.length, weigh_listed, nothing._replace(nodes=sim.count(root)))
