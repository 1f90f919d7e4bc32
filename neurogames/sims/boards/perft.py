"""Perft: the number of move sequences of a given length, by which move generators are checked."""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.sims.boards import stack
from neurogames.sims.boards.contract import BoardGame
from neurogames.types import Board

_LOW_BITS = 30


class _Walk(NamedTuple):
    level: Array
    boards: Board
    tried: Array  # [levels], how many of each board's moves
    high: Array  # The count can pass 32 bits, so it has two words.
    low: Array


def perft(sim: BoardGame, board: Board, depth: int) -> int:
    """Draws by repetition, move count or material do not end a sequence. `depth` is from 0 to `deepest_perft`."""
    if depth == 0:
        return 1
    if depth == 1:
        return int(sim.count(board))
    walk = _walk(sim, board, depth)
    return (int(walk.high) << _LOW_BITS) + int(walk.low)


@partial(jax.jit, static_argnums=0)
def _walk(sim: BoardGame, root: Board, depth: Array) -> _Walk:
    def descend(walk: _Walk, board: Board, tried: Array) -> _Walk:
        child = sim.after(board, sim.action(board, tried))
        moves, is_last = sim.count(child), walk.level + 2 == depth
        low = walk.low + jnp.where(is_last, moves, 0) + ((moves == 0) & sim.perft_counts_finished)
        counts = stack.write(stack.write(walk.tried, walk.level, tried + 1), walk.level + 1, jnp.int32(0))
        boards = stack.write(walk.boards, walk.level + 1, child)
        return _Walk(walk.level + ~is_last, boards, counts, walk.high + (low >> _LOW_BITS), low % 2**_LOW_BITS)

    def step(walk: _Walk) -> _Walk:
        board, tried = stack.read((walk.boards, walk.tried), walk.level)
        return lax.cond(
            tried < sim.count(board), lambda: descend(walk, board, tried), lambda: walk._replace(level=walk.level - 1)
        )

    zero = jnp.int32(0)
    boards, tried = stack.filled((root, zero), sim.deepest_perft)
    first = _Walk(zero, boards, tried, zero, zero)
    return lax.while_loop(lambda walk: walk.level >= 0, step, first)
