"""TD(lambda) by self-play, as in Tesauro's TD-Gammon, and TD-Leaf(lambda), as in Baxter and others' KnightCap."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import jax
import numpy as np
from jax import Array

from neurogames.arena.streams import GameStream, Lane, Step
from neurogames.encodings import Encoding, Genomes
from neurogames.settings import probability, setting
from neurogames.sims.boards import BoardGame
from neurogames.training.learner import GenerationResult, timed
from neurogames.training.learners.contract import LearnerContext, LearnerSpec, PointLearner, params_at
from neurogames.training.learners.descent import TrainState
from neurogames.training.predictions import Positions, note_judged


@partial(jax.jit, static_argnums=(0, 1, 2))
def _learn(
    settings: "Td", sim: BoardGame, encoding: Encoding, descent: TrainState, steps: Step
) -> tuple[TrainState, Any, Any]:
    """Returns the descent and the network's params after these steps; and their loss, games and nodes."""
    positions = Positions.of(sim, steps, settings.stakes)

    def loss(point: Array) -> Array:
        values = positions.values(encoding, params_at(encoding, point))
        return positions.error(
            values, jax.lax.stop_gradient(positions.targets(values, settings.trace, settings.stride))
        )

    descent, error = descent.step(loss, settings.rate)
    return descent, params_at(encoding, descent.point), (error, steps.is_last.sum(), steps.model_calls.sum())


_params_at = jax.jit(params_at, static_argnums=0)


class _State(NamedTuple):
    descent: TrainState
    lanes: Lane


class TemporalDifference(PointLearner):
    def __init__(self, context: LearnerContext, settings: "Td") -> None:
        super().__init__(context)
        stage, sim = context.self_play(), context.task.sim
        if not isinstance(sim, BoardGame) or stage.search is None or stage.search.simulations:
            raise context.refusal("a network that judges positions: a board game with task.depth of at least 1")
        if settings.learns_leaves and sim.chances:
            raise context.refusal("a game without dice, where a search has one best line. Try optimizer=td")
        context.check_steps_at_once(settings.stretch, "optimizer.stretch")
        rollout = context.mirror(stage, keeps_leaf=settings.learns_leaves)
        self._settings, self._stream, self._source = settings, GameStream(rollout, note_judged), context.source(stage)

    def init(self, start: Genomes | None) -> _State:
        point = self.context.first_point(start, self._settings.spread)
        params = _params_at(self.context.encoding, point)
        return _State(
            TrainState.at(point), self._stream.begin(self._source, (params, params), np.arange(self.context.population))
        )

    def advance(self, state: _State, generation: int) -> tuple[_State, GenerationResult]:
        (descent, lanes), settings, context = state, self._settings, self.context
        params, tallies = _params_at(context.encoding, descent.point), []
        seconds: dict[str, float] = {}
        for _ in range(settings.updates):
            with timed(seconds, "rollout"):
                lanes, steps = jax.block_until_ready(
                    self._stream.run_steps(self._source, (params, params), lanes, settings.stretch)
                )
            with timed(seconds, "learning"):
                descent, params, tally = _learn(settings, context.task.sim, context.encoding, descent, steps)
                tallies.append(jax.device_get(tally))
        loss, games, nodes = np.array(tallies, float).sum(axis=0).tolist()
        state, played = _State(descent, lanes), settings.updates * settings.stretch * context.population
        metrics = {"loss": loss / settings.updates}
        return state, GenerationResult(
            int(games), played, int(nodes), self.candidates(state).take([0]), False, metrics, seconds
        )

    def candidates(self, state: _State) -> Genomes:
        return self.space.genomes(np.stack([state.descent.average, state.descent.point]))


@dataclass(frozen=True)
class Td(LearnerSpec):
    """TD(lambda): a judge of positions learns from games against itself; the population is the games under way."""

    implied_settings: ClassVar[Mapping[str, Any]] = {"population": 16}
    learns_leaves: ClassVar[bool] = False
    stride: ClassVar[int] = 1

    trace: float = probability(0.7, "lambda: how much of an error reaches the position before")
    rate: float = setting(0.03, "Adam's step, in typical weights", low=1e-9, high=10)
    stretch: int = setting(32, "moves of each game between two updates", low=3, high=10_000)
    updates: int = setting(64, "in a generation", low=1, high=100_000)
    spread: float = setting(0.5, "the first weights lie within so many typical ones of zero", low=0, high=100)
    stakes: bool = setting(True, "learn the points that a game is won by, as in a gammon, and not only who wins")

    def build(self, context: LearnerContext) -> PointLearner:
        return TemporalDifference(context, self)


@dataclass(frozen=True)
class TdLeaf(Td):
    """TD-Leaf(lambda): the same for the positions in which a search's best lines end."""

    learns_leaves = True
    stride = 2  # A search favours the side that moves last in it, so only one side's values are compared.

    spread: float = setting(0.1, "the first weights lie within so many typical ones of zero", low=0, high=100)
