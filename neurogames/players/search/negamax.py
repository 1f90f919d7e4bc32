"""Alpha-beta search of one position, for any board game and any judge of positions.

It is negamax with its own stack: every value is from the view of the side to move at that level.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.errors import UserError
from neurogames.runtime import predication
from neurogames.sims import RUNNING, Sim
from neurogames.sims.boards import BoardGame, stack
from neurogames.types import Board

WIN = 10_000.0
"""A won game is worth this, less the plies that it takes."""
BEST_GUESS = 9_000.0
"""A judge's values are clipped to this, so that no guess outweighs a result."""
MAX_DEPTH, MAX_EXTENSION = 12, 32


class Search(NamedTuple):
    """How far a player looks: `depth` plies of all moves, then up to `extension` plies of captures.

    With `simulations`, a network guides a tree search of so many instead. With dice and a `width`, only so many moves
    of a position are searched further: those that the judge likes best.
    """

    depth: int = 1
    extension: int = 0
    simulations: int = 0
    width: int = 0

    @property
    def plies(self) -> int:
        return self.depth + self.extension


ONE_PLY = Search()


def refuse_hidden_state(sim: Sim) -> None:
    if sim.hides_state:
        raise UserError(
            f"a search of {sim.name} would see what is hidden from a player, such as the other's cards. "
            "Use players that look at their observation alone."
        )


class Found(NamedTuple):
    move: Array  # the best one's place in the board's list
    value: Array
    nodes: Array
    action: Array
    leaf: Board = ()  # the board that the value comes from, if it was asked for


class _Frame(NamedTuple):
    alpha: Array  # what the side to move is sure of
    beta: Array  # what the other side will not allow
    tried: Array
    moves: Array  # how many there are to try
    captures: Array

    def is_done(self) -> Array:
        return (self.tried >= self.moves) | (self.alpha >= self.beta)

    def move(self, killer: Array) -> Array:
        """Orders captures first, then the killer move (the quiet one last best at this level), then the rest."""
        favourite = self.captures + jnp.where(self.captures + killer < self.moves, killer, 0)
        is_displaced = (self.tried > self.captures) & (self.tried <= favourite)
        return jnp.where(self.tried == self.captures, favourite, self.tried - is_displaced)


class _Walk(NamedTuple):
    level: Array
    frames: _Frame
    killers: Array  # for the next frame at each level
    ordered_by: Array  # the killer that each level's frame began with
    best: Array  # the root's move
    leaves: Board  # where each level's best line ends


def short_of_a_result(guess: Array) -> Array:
    """Keeps an estimate below a sure result, and counts NaN as the worst."""
    return jnp.where(guess > -BEST_GUESS, jnp.minimum(guess, BEST_GUESS), -BEST_GUESS)


def search(
    sim: BoardGame,
    root: Board,
    judge: Callable[[Any], Array],
    limits: Search,
    bonus: Callable[[Array], Array] | None = None,
    depth: Array | None = None,
    keeps_leaf: bool = False,
) -> Found:
    """Returns the best move of a running game. `judge` values a board for the side that is to move at the root.

    Past `depth`, a side may decline its captures if it has another move. Among equals the first move tried wins, unless
    `bonus` adds something to the value of each of the root's moves. `depth` can lower the limit without compiling
    again.
    """
    horizon = limits.depth if depth is None else depth
    last_level = horizon + limits.extension

    def bonus_at(level: Array, move: Array) -> Array | float:
        return jnp.where(level == 0, bonus(move), 0.0) if bonus else 0.0

    def guess(board: Board, level: Array) -> Array:
        value = short_of_a_result(judge(board))
        return jnp.where(level & 1, -value, value)

    def frame_of(board: Board, level: Array, alpha: Array, beta: Array) -> _Frame:
        count, captures, is_over = sim.count(board), sim.captures(board), sim.verdict(board) != RUNNING
        moves = jnp.where(level < horizon, count, jnp.where(level < last_level, captures, 0))
        otherwise = jnp.where(is_over, sim.result(board) * (WIN - level), -jnp.inf)
        sure = predication.cond((moves < count) & ~is_over, lambda: guess(board, level), lambda: otherwise)
        return _Frame(jnp.maximum(alpha, sure), beta, jnp.int32(0), jnp.where(is_over, 0, moves), captures)

    def descend(walk: _Walk, boards: Board) -> tuple[_Walk, Any]:
        frame, killer, board = stack.read((walk.frames, walk.ordered_by, boards), walk.level)
        move, level = frame.move(killer), walk.level + 1
        child = sim.after(board, sim.action(board, move))
        below = frame_of(child, level, -frame.beta, bonus_at(walk.level, move) - frame.alpha)
        frames = stack.write(walk.frames, level, below)
        ordered_by = stack.write(walk.ordered_by, level, stack.read(walk.killers, level))
        leaves = stack.write(walk.leaves, level, child) if keeps_leaf else ()
        walk = walk._replace(level=level, frames=frames, ordered_by=ordered_by, leaves=leaves)
        return walk, stack.write(boards, level, child)

    def back_up(walk: _Walk) -> _Walk:
        level = walk.level - 1
        below, frame = stack.read(walk.frames, walk.level), stack.read(walk.frames, level)
        move = frame.move(stack.read(walk.ordered_by, level))
        is_better = below.alpha < below.beta
        alpha = jnp.where(is_better, bonus_at(level, move) - below.alpha, frame.alpha)
        killer = jnp.where(is_better & (move >= frame.captures), move - frame.captures, stack.read(walk.killers, level))
        frames = walk.frames._replace(
            alpha=stack.write(walk.frames.alpha, level, alpha),
            tried=stack.write(walk.frames.tried, level, frame.tried + 1),
        )
        best = jnp.where(is_better & (level == 0), move, walk.best)
        leaves = stack.write(walk.leaves, level, stack.read(walk.leaves, level + is_better))
        return _Walk(level, frames, stack.write(walk.killers, level, killer), walk.ordered_by, best, leaves)

    def is_done(walk: _Walk) -> Array:
        return stack.read(walk.frames, walk.level).is_done()

    def visit(carry: tuple[_Walk, Any, Array]) -> tuple[_Walk, Any, Array]:
        walk, boards, nodes = carry
        walk, boards = descend(walk, boards)
        return lax.while_loop(lambda walk: (walk.level > 0) & is_done(walk), back_up, walk), boards, nodes + 1

    zero = jnp.int32(0)
    first = _Frame(jnp.float32(-jnp.inf), jnp.float32(jnp.inf), zero, sim.count(root), sim.captures(root))
    frames, killers, boards = stack.filled((first, zero, root), limits.plies + 1)
    start = _Walk(zero, frames, killers, killers, zero, boards if keeps_leaf else ()), boards, zero
    walk, _, nodes = lax.while_loop(lambda carry: ~is_done(carry[0]), visit, start)
    return Found(walk.best, walk.frames.alpha[0], nodes, sim.action(root, walk.best), stack.read(walk.leaves, zero))
