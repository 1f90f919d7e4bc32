"""The player that deepens its search until a budget of nodes is spent."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.search.alphabeta import searcher_of
from neurogames.players.search.selective.techniques import Techniques
from neurogames.players.search.selective.walk import DEEPEST, Knowledge, Progress, Walk, Walker, begin
from neurogames.players.search.value_functions import ValueFunction
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.boards import BoardGame, stack
from neurogames.sims.boards.turn_tree import board_game_of, is_searchable, root_of
from neurogames.types import Board, Memory, Params, Rules, State

MOST_TABLE_ROWS = 2**20
"""A row has 16 bytes."""


class Recollection(NamedTuple):
    judge: Memory  # the judge's memory
    nodes: Array  # searched so far in this game, float32
    luck: Array  # uint32 [2]: it decides this game's choices among equal positions


def can_deepen(sim: Sim) -> bool:
    return is_searchable(sim) and not board_game_of(sim).chances


@dataclass(frozen=True)
class DeepeningSearcher(Player):
    """Its params are the judge's. `go_on` and `conclude` are the parts of a move, for use under a clock."""

    judge: ValueFunction
    nodes: int = MOST_TABLE_ROWS
    techniques: Techniques = Techniques()  # noqa: RUF009

    @property
    def tree(self) -> BoardGame:
        return board_game_of(self.sim)

    @property
    def is_slow(self) -> bool:
        return True

    def uses_luck(self, params: Params) -> bool:
        return self.judge.tie_margin > 0

    def start(self, params: Params, key: Array) -> tuple[Recollection, Knowledge]:
        rows = min(2 ** (2 * self.nodes).bit_length(), MOST_TABLE_ROWS)
        knowledge = Knowledge.blank(self.tree, rows)
        return Recollection(self.judge.start(params), jnp.float32(0), jax.random.key_data(key)), knowledge

    def model_calls(self, memory: tuple[Recollection, Knowledge]) -> Array:
        return memory[0].nodes

    def go_on(self, params: Params, memory: Recollection, walk: Walk, nodes: Array, depth: Array) -> Walk:
        game, root = self.tree, stack.read(walk.boards, jnp.int32(0))
        colour, numbers = game.colour(root), self.judge.facing(params, root)

        def value(board: Board) -> Array:
            guess, _ = self.judge.value(numbers, memory.judge, game, board, colour)
            if self.techniques.mop_up and self.judge.counts_material:
                guess = game.mopped_up(board, colour, guess)
            if not self.uses_luck(params):
                return guess
            key = jax.random.wrap_key_data(game.hash(board) ^ memory.luck, impl="threefry2x32")
            return guess + self.judge.tie_margin * (quick_uniform(key) - 0.5)

        uses = self.techniques._replace(
            futility=self.techniques.futility and self.judge.counts_material and game.prunes_by_estimate,
            null_move=self.techniques.null_move and game.prunes_by_estimate,
        )
        return Walker(game, uses, value, colour).go_on(walk, nodes, depth)

    def conclude(
        self, params: Params, memory: Recollection, root: Board, progress: Progress
    ) -> tuple[Array, Recollection]:
        """Returns the action that the search has chosen, and the memory after it."""
        action = self.tree.action(root, progress.move)
        kept = self.judge.memory_after(params, memory.judge, self.tree, root, action)
        return action, Recollection(kept, memory.nodes + progress.nodes, memory.luck)

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        recollection, knowledge = memory
        root = root_of(self.sim, rules, state, self.seat, key)
        walk = self.go_on(
            params, recollection, begin(self.tree, root, knowledge), jnp.int32(self.nodes), jnp.int32(DEEPEST)
        )
        action, recollection = self.conclude(params, recollection, root, walk.progress)
        return action, (recollection, walk.knowledge)


@dataclass(frozen=True)
class Deepening(PlayerSpec):
    """Games with turns and no dice: the strong search, which looks as deep as a budget of positions allows."""

    player_fields = ("evaluator",)
    budget_field = "nodes"

    evaluator: str = setting("material", "a run folder, champion or material")
    nodes: int = setting(10_000, "positions to search for a move", low=1, high=10**9)
    table: bool = setting(True, "remember positions in a transposition table")
    history: bool = setting(True, "try first the quiet moves that have caused cutoffs")
    aspiration: bool = setting(True, "search first for a value near that of the last iteration")
    extensions: bool = setting(True, "look further after checks and forced moves")
    reductions: bool = setting(True, "look less far after moves that come late in the order")
    null_move: bool = setting(True, "chess: give up a line in which the mover is ahead even after passing")
    futility: bool = setting(True, "chess: skip moves that cannot make up for the material, near the horizon")
    exchanges: bool = setting(True, "chess: try captures that lose material late, and past the horizon not at all")
    mop_up: bool = setting(True, "chess: drive a bare king to a corner, and bring the own king near")

    def fits(self, sim: Sim, seat: int) -> bool:
        return can_deepen(sim)

    def build(self, context: PlayerContext) -> Agent:
        evaluator = context.make_player(self.evaluator, context.sim, context.seat)
        techniques = Techniques(*(getattr(self, name) for name in Techniques._fields))
        plain = searcher_of(evaluator, self.evaluator)
        return Agent(DeepeningSearcher(plain.sim, plain.seat, plain.judge, self.nodes, techniques), evaluator.params)
