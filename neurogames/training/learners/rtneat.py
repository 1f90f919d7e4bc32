"""rtNEAT: the population plays one game together, and every so often its worst member gives way to a child."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import jax
import numpy as np

from neurogames.arena.drill import ContinuousRollout, Records
from neurogames.encodings import Genomes
from neurogames.encodings.graph_runtime import BUCKETS
from neurogames.encodings.neat import GraphGenomes, NeatNetwork
from neurogames.errors import UserError
from neurogames.keys import Stream, host_seed, stream_key
from neurogames.optimizers.neat.settings import ArraySettings
from neurogames.optimizers.neat.steady import SteadyPopulation
from neurogames.players.rollout import RolloutState
from neurogames.settings import setting
from neurogames.training.learner import GenerationResult, Learner, timed
from neurogames.training.learners.contract import LearnerContext, LearnerSpec, packed_tree, unpacked_tree
from neurogames.types import OwnGenomes, Packed, Params

FINALISTS = 5
MOST_UNITS = 1000

_LEAST_CAPACITY = 6
"""A checkpoint holds the robots' memories, so their size is part of its format."""


@dataclass
class RtNeatState:
    """The learner's state, which it changes in place."""

    population: SteadyPopulation
    params: Params
    position: RolloutState
    born: np.ndarray  # the units that start anew at the next step

    @property
    def steps(self) -> int:
        return int(self.position.steps)


class RealTimeNeat(Learner):
    """`sliders` may be changed at any time. They count at once, since a unit's record has each measure apart."""

    def __init__(self, context: LearnerContext, settings: "RtNeat") -> None:
        if context.task.drill is None:
            raise context.refusal("a game whose units live one life after another, such as nero")
        if not isinstance(context.encoding, NeatNetwork):
            raise context.refusal("encoding=neat")
        if not 2 <= context.population <= MOST_UNITS:
            raise context.refusal(f"a population from 2 to {MOST_UNITS:,}, with a unit for each")
        if settings.num_hidden > settings.max_hidden:
            raise UserError("optimizer.num_hidden is above optimizer.max_hidden.")
        self._context, self._settings, self._encoding = context, settings, context.encoding
        sim, self.rules, sliders = context.task.drill
        self.sim, self.sliders = sim.with_units(context.population), sliders.astype(float)
        self._rollout = ContinuousRollout(self.sim, context.encoding, settings.lives)
        self._key, self._rules = stream_key(context.seed, Stream.TRAINING), jax.device_put(self.rules)
        self.interval = max(round(settings.min_age / (context.population * settings.young)), 1)

    def _population(self) -> SteadyPopulation:
        return SteadyPopulation(
            self._settings, self._encoding.space, self._context.population, self._settings.max_hidden
        )

    def _decoded(self, genomes: GraphGenomes) -> Params:
        return self._encoding.decode(genomes, max(self._settings.max_hidden, _LEAST_CAPACITY))

    def _rng(self, stream: Stream, number: int = 0) -> np.random.Generator:
        return np.random.default_rng(host_seed(stream_key(self._context.seed, stream, number)))

    def _first_state(self, population: SteadyPopulation) -> RtNeatState:
        params = self._decoded(population.genomes)
        position = jax.device_get(self._rollout.open(self._rules, params, self._key))
        return RtNeatState(population, params, position, np.zeros(self._context.population, bool))

    def init(self, start: OwnGenomes) -> RtNeatState:
        population = self._population()
        if start is not None and not population.fits(start).all():
            raise UserError("the champion of init= has more hidden nodes than optimizer.max_hidden allows.")
        population.begin(start, self._rng(Stream.START))
        return self._first_state(population)

    def rehearse(self, state: RtNeatState) -> None:
        """Compiles the game, so that its first step does not keep a person waiting."""
        self._rollout.run_steps(self._rules, state.params, self._key, state.position, 0, state.born)

    def is_judged(self, state: RtNeatState) -> np.ndarray:
        records: Records = state.position.notes
        return (records.age >= self._settings.min_age) & (records.lives > 0) & ~state.born

    def fitness(self, state: RtNeatState) -> np.ndarray:
        """Returns each unit's fitness.

        Each measure counts in standard deviations among those who are judged, times its slider.
        """
        means, is_judged = state.position.notes.means.astype(float), self.is_judged(state)
        if not is_judged.any():
            return np.zeros(len(means))
        spread = np.maximum(means[is_judged].std(axis=0), 1e-3)
        return (means - means[is_judged].mean(axis=0)) / spread @ self.sliders

    def run_steps(self, state: RtNeatState, steps: int, seconds: dict[str, float]) -> None:
        """Plays and breeds for `steps` steps, in place. It makes no difference how they are split among calls."""
        last = state.steps + steps
        while state.steps < last:
            stretch = min(self.interval - state.steps % self.interval, last - state.steps)
            with timed(seconds, "rollout"):
                played = self._rollout.run_steps(
                    self._rules, state.params, self._key, state.position, stretch, state.born
                )
                state.position, state.born = jax.device_get(played), np.zeros_like(state.born)
            if state.steps % self.interval == 0:
                with timed(seconds, "genetics"):
                    self._breed(state)

    def _breed(self, state: RtNeatState) -> None:
        rng = self._rng(Stream.ASK, state.steps)
        place = state.population.replace_worst(self.fitness(state), self.is_judged(state), rng)
        if place is not None:
            state.params = self._decoded(state.population.genomes)
            state.born[place] = True

    def advance(self, state: RtNeatState, generation: int) -> tuple[RtNeatState, GenerationResult]:
        seconds: dict[str, float] = {}
        births = state.population.births
        self.run_steps(state, self._settings.ticks, seconds)
        records: Records = state.position.notes
        so_far = records.sums / np.maximum(records.steps, 1)[:, None]
        scores = np.where(records.lives[:, None] > 0, records.means, so_far) @ self.sliders
        scores = scores[is_judged] if (is_judged := self.is_judged(state)).any() else scores
        species = {str(number): size for number, size in sorted(Counter(state.population.species.tolist()).items())}
        metrics = {"best": float(scores.max()), "mean": float(scores.mean()), "species": species}
        metrics["threshold"] = round(state.population.threshold, 6)
        evaluations = state.population.births - births + self._context.population * (generation == 0)
        best = self.candidates(state).take([0])
        return state, GenerationResult(evaluations, self._settings.ticks, 0, best, False, metrics, seconds)

    def ranking(self, state: RtNeatState) -> np.ndarray:
        """Returns the units from best to worst, and last those that are too young to tell."""
        return np.argsort(np.where(self.is_judged(state), -self.fitness(state), np.inf), kind="stable")

    def candidates(self, state: RtNeatState) -> Genomes:
        return state.population.genomes.take(self.ranking(state)[:FINALISTS])

    def pack(self, state: RtNeatState) -> Packed:
        return {"population": state.population.pack(), "game": packed_tree((state.position, state.born))}

    def unpack(self, packed: Packed) -> RtNeatState:
        population = self._population()
        population.unpack(packed["population"])
        state = self._first_state(population)
        state.position, state.born = unpacked_tree(packed["game"], (state.position, state.born))
        return state


@dataclass(frozen=True)
class RtNeat(ArraySettings, LearnerSpec):
    """NEAT during one long game, with a robot for each genome; its worst is replaced every few ticks."""

    implied_settings: ClassVar[Mapping[str, Any]] = {"encoding": "neat"}

    target_species: int = setting(4, "the threshold moves towards this many species; 0 fixes it", low=0, high=100)
    compatibility_threshold: float = setting(1.0, "genomes nearer than this share a species", low=0, high=1e6)
    min_age: int = setting(500, "ticks before a genome is judged; it must have ended a life too", low=1, high=10**6)
    young: float = setting(0.5, "the share that is younger than that, which sets the pace of births", low=0.01, high=1)
    lives: int = setting(4, "a genome's record is a running mean over about so many", low=1, high=1000)
    max_hidden: int = setting(14, "nodes in a network", low=0, high=BUCKETS[-2])
    ticks: int = setting(300, "that count as a generation", low=1, high=10**6)

    def build(self, context: LearnerContext) -> RealTimeNeat:
        return RealTimeNeat(context, self)
