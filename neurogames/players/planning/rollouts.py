"""Roll-outs, after Tesauro and Galperin (1996): a few likely moves are each played to the end many times."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.planning.model import Model, World
from neurogames.players.planning.settings import MAX_STEPS
from neurogames.players.search.alphabeta import searcher_of
from neurogames.players.search.expectiminimax import Shortlist, shortlist
from neurogames.players.search.value_functions import ValueFunction
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.boards import BoardGame, stack
from neurogames.types import Board, Params, Rules, State


@dataclass(frozen=True)
class RolloutPlayer(Player):
    """Its memory is the steps that it has imagined. All candidates meet the same dice."""

    sim: BoardGame
    model: Model
    judge: ValueFunction
    candidates: int

    @property
    def is_slow(self) -> bool:
        return True

    def start(self, params: Params, key: Array) -> Array:
        return jnp.float32(0)

    def model_calls(self, memory: Array) -> Array:
        return memory

    def _shortlist(self, params: Params, board: Board) -> Shortlist:
        sim, judge = self.sim, self.judge
        numbers, memory, colour = judge.facing(params, board), judge.start(params), sim.colour(board)
        return shortlist(sim, board, lambda after: judge.value(numbers, memory, sim, after, colour)[0], self.candidates)

    def act(self, params: Params, memory: Array, rules: Rules, state: State, key: Array) -> tuple[Array, Array]:
        world, model = World(params, rules, state, jax.random.fold_in(key, 0)), self.model
        best = self._shortlist(params["evaluators"][self.seat], state.board)
        values, actions, listed = best.values, best.actions, best.length

        def play_out(number: Array, sums: tuple[Array, Array]) -> tuple[Array, Array]:
            game, candidate = jnp.divmod(number, listed)
            line = model.advanced(world, model.begin(world, game), [stack.read(actions, candidate)] * 2)
            results, calls = model.worth(world, line)
            return sums[0] + results[self.seat] * (jnp.arange(self.candidates) == candidate), sums[1] + calls

        totals = jnp.where(values > -jnp.inf, jnp.float32(0), -jnp.inf)
        totals, calls = lax.fori_loop(0, (listed > 1) * listed * params["games"], play_out, (totals, memory))
        return stack.read(actions, totals.argmax()), calls


@dataclass(frozen=True)
class Rollouts(PlayerSpec):
    """Games with dice: plays its evaluator's favourite moves out, and takes the one that wins most."""

    player_fields = ("evaluator",)

    evaluator: str = setting("pubeval", "the PLAYER that picks the candidates, and plays both sides of a roll-out")
    candidates: int = setting(3, "moves that are played out", low=2, high=64)
    games: int = setting(100, "roll-outs of each", low=1, high=100_000)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, BoardGame) and bool(sim.chances)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        evaluators = context.in_every_seat(self.evaluator)
        players, params = zip(*evaluators, strict=True)
        model, searcher = Model(sim, seat, players, MAX_STEPS), searcher_of(evaluators[seat], self.evaluator)
        numbers = {"games": np.int32(self.games), "discount": np.float32(1), "evaluators": params}
        return Agent(RolloutPlayer(searcher.tree, seat, model, searcher.judge, self.candidates), numbers)
