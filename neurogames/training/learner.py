"""What the loop drives, and the usual learner: an optimizer with an evaluator."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from jax import Array

from neurogames.encodings import Genomes, Space
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Archive, Optimizer, Outcome
from neurogames.optimizers.contract import OptimizerState
from neurogames.training.evaluator import Evaluation, Evaluator
from neurogames.types import Packed

FINALISTS = 3


class GenerationResult(NamedTuple):
    """What one generation did."""

    evaluations: int
    steps: int
    model_calls: int
    best: Genomes
    solved: bool  # whether `best` passed the task's success test
    metrics: dict[str, Any]
    seconds: dict[str, float]
    new_best: Genomes | None = None  # a challenger that has beaten the best so far


LearnerState: TypeAlias = Any
"""Whatever a learner carries from one generation to the next."""


class Learner(ABC):
    """Improves genomes one generation at a time. Its randomness depends on the run's seed and the generation alone."""

    @abstractmethod
    def init(self, start: Genomes | None) -> LearnerState:
        """Returns the first state. With `start`, a population of one, learning begins from that genome."""

    @abstractmethod
    def advance(self, state: LearnerState, generation: int) -> tuple[LearnerState, GenerationResult]:
        """Runs one generation, counted from 0. It may change the state in place."""

    @abstractmethod
    def candidates(self, state: LearnerState) -> Genomes:
        """Returns the genomes from which validation may pick a new champion, after at least one generation."""

    def archive(self, state: LearnerState) -> Archive | None:
        """Returns what the run saves as `archive.npz` with each checkpoint, or None if there is nothing."""
        return None

    @abstractmethod
    def pack(self, state: LearnerState) -> Packed:
        """Returns the state as nested dicts of arrays and JSON values."""

    @abstractmethod
    def unpack(self, packed: Packed) -> LearnerState:
        """Returns the state that `pack` was given."""


@contextmanager
def timed(seconds: dict[str, float], phase: str) -> Iterator[None]:
    """Adds the time that the block takes to `seconds[phase]`."""
    start = time.perf_counter()
    yield
    seconds[phase] = round(seconds.get(phase, 0.0) + time.perf_counter() - start, 5)


def _best_and_mean(outcome: Outcome) -> dict[str, float | None]:
    """Returns the best and the mean of the candidates whose fitness is a finite number."""
    fitness = outcome.fitness[np.isfinite(outcome.raw_fitness)]
    if not len(fitness):
        return {"best": None, "mean": None}
    return {"best": float(fitness.max()), "mean": float(fitness.mean())}


class EvolutionState(NamedTuple):
    optimizer: OptimizerState
    finalists: Genomes | None  # the last generation's best few


@dataclass(frozen=True)
class Evolution(Learner):
    """Asks the optimizer for genomes, has the evaluator score them, and tells the optimizer the outcome."""

    optimizer: Optimizer
    evaluator: Evaluator
    space: Space
    seed: int
    population_index: int = 0  # tells apart the first generations of a run's populations

    def __post_init__(self) -> None:
        self.evaluator.check_measures(self.optimizer.measure_names())

    def init(self, start: Genomes | None) -> EvolutionState:
        key = stream_key(self.seed, Stream.START, self.population_index)
        return EvolutionState(self.optimizer.init(key, start), None)

    def ask(self, state: EvolutionState, key: Array) -> tuple[Genomes, EvolutionState]:
        """Returns the next generation's genomes, and the state."""
        genomes, inner = self.optimizer.ask(state.optimizer, key)
        return genomes, state._replace(optimizer=inner)

    def tell(self, state: EvolutionState, genomes: Genomes, evaluation: Evaluation, key: Array) -> EvolutionState:
        """Returns the state after the evaluation of the genomes that `ask` gave."""
        inner = self.optimizer.tell(state.optimizer, genomes, evaluation.outcome, key)
        return EvolutionState(inner, genomes.take(_ranking(evaluation)[:FINALISTS]))

    def advance(self, state: EvolutionState, generation: int) -> tuple[EvolutionState, GenerationResult]:
        seconds: dict[str, float] = {}
        with timed(seconds, "genetics"):
            genomes, state = self.ask(state, stream_key(self.seed, Stream.ASK, generation))
            report = self.optimizer.report(state.optimizer)
        with timed(seconds, "rollout"):
            key = stream_key(self.seed, Stream.TRAINING, generation)
            evaluation = self.evaluator.evaluate(genomes, key, generation, self.optimizer.measure_names())
        with timed(seconds, "genetics"):
            state = self.tell(state, genomes, evaluation, stream_key(self.seed, Stream.TELL, generation))
        metrics = {**_best_and_mean(evaluation.outcome), **report, **self.optimizer.report_after_tell(state.optimizer)}
        if evaluation.outcome.failures:
            metrics["non_finite"] = evaluation.outcome.failures
        solver, new_best = evaluation.solver, evaluation.new_best
        return state, GenerationResult(
            len(genomes),
            evaluation.steps,
            evaluation.model_calls,
            best=genomes.take([_ranking(evaluation)[0] if solver is None else solver]),
            solved=solver is not None,
            metrics=metrics,
            seconds=seconds,
            new_best=None if new_best is None else genomes.take([new_best]),
        )

    def candidates(self, state: EvolutionState) -> Genomes:
        assert state.finalists is not None
        return self.optimizer.candidates(state.optimizer, state.finalists)

    def archive(self, state: EvolutionState) -> Archive | None:
        return self.optimizer.archive(state.optimizer)

    def pack(self, state: EvolutionState) -> Packed:
        finalists = state.finalists and state.finalists.arrays()
        return {"optimizer": self.optimizer.pack(state.optimizer), "finalists": finalists}

    def unpack(self, packed: Packed) -> EvolutionState:
        finalists = packed["finalists"] and self.space.load(packed["finalists"])
        return EvolutionState(self.optimizer.unpack(packed["optimizer"]), finalists)


def _ranking(evaluation: Evaluation) -> np.ndarray:
    """Returns the indices of the genomes from best to worst, or that of a knockout's winner alone."""
    if evaluation.winner is not None:
        return np.array([evaluation.winner])
    return np.argsort(-evaluation.outcome.fitness, kind="stable")
