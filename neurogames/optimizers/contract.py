"""What an optimizer must provide."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from jax import Array

from neurogames.encodings import Genomes

_GREATEST_FITNESS = 1e300
"""So that a whole population's fitness can be summed."""


@dataclass(frozen=True)
class Outcome:
    """How a population did."""

    raw_fitness: np.ndarray  # [population]
    steps: int = 0
    solver: int | None = None  # a genome that passed the task's success test
    model_calls: int = 0  # steps taken inside search
    parents: np.ndarray | None = None  # [pairs, 2], where contests have already decided who breeds
    winner: int | None = None  # where they have already decided who is best
    new_best: int | None = None  # a challenger that has beaten the best so far

    @property
    def failures(self) -> int:
        return int((~np.isfinite(self.raw_fitness)).sum())

    @property
    def fitness(self) -> np.ndarray:
        """Always finite: NaN and both infinities count as failures, and rank below everything else."""
        raw = np.asarray(self.raw_fitness, np.float64)
        finite = np.isfinite(raw)
        if not finite.any():
            return np.zeros(len(raw))
        raw = raw.clip(-_GREATEST_FITNESS, _GREATEST_FITNESS)
        worst = raw[finite].min()
        return np.where(finite, raw, worst - 0.01 * max(np.ptp(raw[finite]), abs(worst), 1e-6))

    def ranking(self, rng: np.random.Generator) -> np.ndarray:
        """Indices from best to worst, with ties in random order."""
        return np.lexsort((rng.random(len(self.raw_fitness)), -self.fitness))


class Optimizer(ABC):
    """Proposes genomes and learns from their outcome.

    All randomness comes from the keys. A call may change the state in place: use only the one it returns.
    """

    @abstractmethod
    def init(self, key: Array, start: Any = None) -> Any:
        """The first state; with `start`, a population of one, the search begins around that genome."""

    @abstractmethod
    def ask(self, state: Any, key: Array) -> tuple[Any, Any]:
        """The genomes to evaluate, and the state."""

    @abstractmethod
    def tell(self, state: Any, genomes: Any, outcome: Outcome, key: Array) -> Any: ...

    @abstractmethod
    def pack(self, state: Any) -> dict[str, Any]:
        """The state between generations, as nested dicts of arrays and JSON values. Changes nothing."""

    @abstractmethod
    def unpack(self, packed: dict[str, Any]) -> Any: ...

    def centre(self, state: Any) -> Genomes | None:
        """The mean of the search distribution, if there is one: a candidate that is never sampled."""
        return None

    def report(self, state: Any) -> dict[str, Any]:
        """JSON values about the generation just asked for, for `metrics.jsonl`."""
        return {}
