"""The player that searches a board game with a judge of positions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError
from neurogames.keys import nth_key, quick_uniform
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.search.expectiminimax import MAX_CHANCE_DEPTH, expectiminimax
from neurogames.players.search.negamax import MAX_DEPTH, MAX_EXTENSION, Found, Search, search
from neurogames.players.search.value_functions import MaterialJudge, ValueFunction
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.boards import BoardGame
from neurogames.sims.boards.turn_tree import board_game_of, is_searchable, root_of
from neurogames.types import Board, Memory, Params, Rules, State

_BITS_FOR_STEPS = 20
"""A step's key is the last one's plus one, so the keys of its moves must lie far apart."""


class Thoughts(NamedTuple):
    judge: Memory  # the judge's memory
    nodes: Array  # searched so far in this game; float32, since a deep search can pass 32 bits
    leaf: Board = ()  # the board that the last search's value came from, if the searcher keeps it


@dataclass(frozen=True)
class Searcher(Player):
    """At depth 1 it takes the move whose position the judge likes best.

    It searches by alpha-beta, or by expectiminimax where there are dice. Every position is judged from the same
    memory, and the memory after the chosen move is kept.
    """

    judge: ValueFunction
    limits: Search
    keeps_leaf: bool = False

    @property
    def tree(self) -> BoardGame:
        """The game as the search walks through it."""
        return board_game_of(self.sim)

    def board(self, rules: Rules, state: State, key: Array) -> Board:
        """Returns the board of the `tree` in this state. `key` stands in for the game's own random numbers."""
        return root_of(self.sim, rules, state, self.seat, key)

    def __post_init__(self) -> None:
        if self.tree.chances and self.limits.depth > MAX_CHANCE_DEPTH:
            raise UserError(f"with dice, depth must be at most {MAX_CHANCE_DEPTH}, not {self.limits.depth}.")
        if self.judge.sees_one_ply and self.limits.depth > 1:
            raise UserError("that evaluator only ranks the moves from one position, so it cannot search past depth 1.")
        if self.tree.chances and self.limits.extension:
            raise UserError("with dice, a search has no extension.")

    @property
    def is_slow(self) -> bool:
        return self.limits.plies > 1

    def uses_luck(self, params: Params) -> bool:
        return self.judge.tie_margin > 0

    def start(self, params: Params, key: Array) -> Thoughts:
        return Thoughts(self.judge.start(params), jnp.float32(0), self.tree.start() if self.keeps_leaf else ())

    def model_calls(self, memory: Thoughts) -> Array:
        return memory.nodes

    def think(
        self, params: Params, memory: Thoughts, board: Board, key: Array, depth: Array | None = None
    ) -> tuple[Found, Thoughts]:
        sim, judge = self.tree, self.judge

        def judge_from(root: Board) -> Callable[[Any], Array]:
            numbers = judge.facing(params, root)
            return lambda position: judge.value(numbers, memory.judge, sim, position, sim.colour(root))[0]

        def bonus(move: Array) -> Array:
            return self.judge.tie_margin * quick_uniform(nth_key(key, move << _BITS_FOR_STEPS))

        tie_breaker = bonus if self.uses_luck(params) else None
        if sim.chances:
            found = expectiminimax(sim, board, judge_from, judge.as_result, self.limits, tie_breaker)
        else:
            found = search(sim, board, judge_from(board), self.limits, tie_breaker, depth, self.keeps_leaf)
        kept = judge.memory_after(params, memory.judge, sim, board, found.action)
        return found, Thoughts(kept, memory.nodes + found.nodes, found.leaf)

    def act(self, params: Params, memory: Thoughts, rules: Rules, state: State, key: Array) -> tuple[Array, Thoughts]:
        found, memory = self.think(params, memory, self.board(rules, state, key), key)
        return found.action, memory


@dataclass(frozen=True)
class _Searching(PlayerSpec):
    search_fields = ("depth", "extension")

    depth: int | None = setting(None, "plies of search; the task's if unset", low=1, high=MAX_DEPTH)
    extension: int | None = setting(None, "further plies of captures; the task's if unset", low=0, high=MAX_EXTENSION)

    def fits(self, sim: Sim, seat: int) -> bool:
        return is_searchable(sim)

    def limits(self, usual: Search) -> Search:
        return Search(self.depth or usual.depth, usual.extension if self.extension is None else self.extension)


@dataclass(frozen=True)
class Material(_Searching):
    """Games with turns: alpha-beta that counts pieces or rewards, and breaks ties at random."""

    values: list[float] = setting([], "of each kind of piece, to two decimals; the game's if unset", low=0, high=100)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat, pieces = context.sim, context.seat, board_game_of(context.sim).piece_values
        values = self.values or list(pieces.values())
        if len(values) != len(pieces):
            kinds = ", ".join(pieces) or "none"
            raise UserError(f"material:values needs a number for each kind of piece in {sim.name}: {kinds}.")
        return Agent(
            Searcher(sim, seat, MaterialJudge(), self.limits(context.search)), np.round(values, 2).astype(np.float32)
        )


@dataclass(frozen=True)
class AlphaBeta(_Searching):
    """Games with turns: alpha-beta with a champion, or the count of pieces or rewards, as its judge."""

    player_fields = ("evaluator",)

    evaluator: str = setting("material", "a run folder, or material")

    def fits(self, sim: Sim, seat: int) -> bool:
        return is_searchable(sim) and not board_game_of(sim).chances

    def build(self, context: PlayerContext) -> Agent:
        evaluator = context.make_player(self.evaluator, context.sim, context.seat)
        return Agent(
            replace(searcher_of(evaluator, self.evaluator), limits=self.limits(context.search)), evaluator.params
        )


@dataclass(frozen=True)
class Expectiminimax(AlphaBeta):
    """Games with dice: takes the move with the best mean over the rolls and replies that follow."""

    depth: int | None = setting(2, "turns of search", low=1, high=MAX_CHANCE_DEPTH)
    player_fields = ("evaluator",)

    evaluator: str = setting("champion", "a run folder, champion or material")
    width: int = setting(0, "if above 0, only so many of a position's best moves are searched further", low=0, high=64)

    def limits(self, usual: Search) -> Search:
        return super().limits(usual)._replace(width=self.width)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, BoardGame) and bool(sim.chances)


def searcher_of(evaluator: Agent, name: str) -> Searcher:
    """Returns the evaluator's player. Its judge must be shown that player's `sim`, which has the features it knows."""
    if not isinstance(evaluator.player, Searcher):
        raise UserError(f"evaluator={name} names moves, and cannot judge positions.")
    return evaluator.player
