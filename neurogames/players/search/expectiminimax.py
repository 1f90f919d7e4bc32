"""Expectiminimax: the search of a board game with dice, where a move is worth its mean over the rolls that follow."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.players.search.negamax import WIN, Found, short_of_a_result
from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims import RUNNING
from neurogames.sims.boards import BoardGame, stack
from neurogames.types import Board

MAX_CHANCE_DEPTH = 3


def expectiminimax(
    sim: BoardGame,
    root: Board,
    judge_from: Callable[[Any], Callable[[Any], Array]],
    as_result: Callable[[Array], Array],
    depth: int,
    bonus: Callable[[Array], Array] | None = None,
) -> Found:
    """Returns the best move of a running game; among equals the first, unless `bonus` adds something to each.

    `judge_from(board)` values the boards after that one's moves, for the side that makes them. Past depth 1 values are
    averaged, so `as_result` first turns them into an expected result from -1 to 1.
    """
    judge = judge_from(root)

    def over_the_rolls(board: Board) -> tuple[Array, Array]:
        def add(roll: Array, totals: tuple[Array, Array]) -> tuple[Array, Array]:
            reply = expectiminimax(sim, sim.rolled(board, roll), judge_from, as_result, depth - 1)
            result = as_result(reply.value) if depth == 2 else jnp.clip(reply.value, -1, 1)
            return totals[0] - stack.read(np.array(sim.chances, np.float32), roll) * result, totals[1] + reply.nodes

        rolls = jnp.where(sim.verdict(board) == RUNNING, len(sim.chances), 0)
        return lax.fori_loop(0, rolls, add, (jnp.float32(0), jnp.int32(0)))

    def weigh(carry: tuple[Found, Array], action: Array) -> tuple[Found, Array]:
        (best, move), board = carry, sim.after(root, action)
        value, nodes = over_the_rolls(board) if depth > 1 else (short_of_a_result(judge(board)), 0)
        value = jnp.where(sim.verdict(board) == RUNNING, value, -sim.result(board) * WIN)
        value = fusion_barrier(value + bonus(move) if bonus else value)
        is_better = value > best.value
        so_far = jnp.where(is_better, move, best.move), jnp.maximum(value, best.value), best.nodes + nodes + 1
        return Found(*so_far, jnp.where(is_better, action, best.action)), move + 1

    zero = jnp.int32(0)
    return sim.each_move(root, weigh, (Found(zero, jnp.float32(-jnp.inf), zero, zero), zero))[0]
