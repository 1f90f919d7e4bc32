"""What the loop drives, and the usual learner: an optimizer with an evaluator."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from neurogames.encodings import Genomes, Space
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Optimizer, Outcome
from neurogames.training.evaluator import Evaluator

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


class Learner(Protocol):
    def init(self, start: Genomes | None) -> Any: ...

    def advance(self, state: Any, generation: int) -> tuple[Any, GenerationResult]: ...

    def candidates(self, state: Any) -> Genomes:
        """Who might be the champion, after at least one generation."""

    def pack(self, state: Any) -> dict[str, Any]: ...

    def unpack(self, packed: dict[str, Any]) -> Any: ...


@contextmanager
def timed(seconds: dict[str, float], phase: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[phase] = round(seconds.get(phase, 0.0) + time.perf_counter() - start, 5)


def _best_and_mean(outcome: Outcome) -> dict[str, float | None]:
    """Of the candidates whose fitness is a finite number."""
    fitness = outcome.fitness[np.isfinite(outcome.raw_fitness)]
    if not len(fitness):
        return {"best": None, "mean": None}
    return {"best": float(fitness.max()), "mean": float(fitness.mean())}


class EvolutionState(NamedTuple):
    optimizer: Any
    finalists: Genomes | None  # the last generation's best few


@dataclass(frozen=True)
class Evolution:
    optimizer: Optimizer
    evaluator: Evaluator
    space: Space
    seed: int

    def init(self, start: Genomes | None) -> EvolutionState:
        return EvolutionState(self.optimizer.init(stream_key(self.seed, Stream.START), start), None)

    def advance(self, state: EvolutionState, generation: int) -> tuple[EvolutionState, GenerationResult]:
        seconds: dict[str, float] = {}
        with timed(seconds, "genetics"):
            genomes, inner = self.optimizer.ask(state.optimizer, stream_key(self.seed, Stream.ASK, generation))
            report = self.optimizer.report(inner)
        with timed(seconds, "rollout"):
            outcome = self.evaluator.evaluate(genomes, stream_key(self.seed, Stream.TRAINING, generation), generation)
        with timed(seconds, "genetics"):
            inner = self.optimizer.tell(inner, genomes, outcome, stream_key(self.seed, Stream.TELL, generation))
        ranking = np.argsort(-outcome.fitness, kind="stable") if outcome.winner is None else np.array([outcome.winner])
        metrics = {**_best_and_mean(outcome), **report}
        if outcome.failures:
            metrics["non_finite"] = outcome.failures
        best = genomes.take([ranking[0] if outcome.solver is None else outcome.solver])
        solved = outcome.solver is not None
        new_best = None if outcome.new_best is None else genomes.take([outcome.new_best])
        result = GenerationResult(
            len(genomes), outcome.steps, outcome.model_calls, best, solved, metrics, seconds, new_best
        )
        return EvolutionState(inner, genomes.take(ranking[:FINALISTS])), result

    def candidates(self, state: EvolutionState) -> Genomes:
        assert state.finalists is not None
        centre = self.optimizer.centre(state.optimizer)
        return state.finalists if centre is None else centre.join(state.finalists)

    def pack(self, state: EvolutionState) -> dict[str, Any]:
        finalists = state.finalists and state.finalists.arrays()
        return {"optimizer": self.optimizer.pack(state.optimizer), "finalists": finalists}

    def unpack(self, packed: dict[str, Any]) -> EvolutionState:
        finalists = packed["finalists"] and self.space.load(packed["finalists"])
        return EvolutionState(self.optimizer.unpack(packed["optimizer"]), finalists)
