"""Genomes with the mean of their results so far, for optimizers that play their best again on fresh episodes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurogames.encodings import Genomes, Space
from neurogames.encodings.contract import Indices
from neurogames.optimizers.contract import Outcome
from neurogames.types import Packed


def results_in(outcome: Outcome, measures: tuple[str, ...]) -> np.ndarray:
    """Returns each genome's fitness and then its measures, [population, 1 + measures]."""
    return np.column_stack([outcome.raw_fitness, *(outcome.measures[name] for name in measures)]).astype(float)


@dataclass(frozen=True)
class Contenders:
    """The result for which a genome was selected flatters it, so that result stands only until the first replay."""

    genomes: Genomes
    results: np.ndarray  # [members, 1 + measures], as from `results_in`
    trials: np.ndarray  # [members]: the replays that its results are the mean of

    @classmethod
    def new(cls, genomes: Genomes, results: np.ndarray) -> Self:
        return cls(genomes, results, np.zeros(len(results), np.int64))

    def __len__(self) -> int:
        return len(self.trials)

    @property
    def fitness(self) -> np.ndarray:
        return self.results[:, 0]

    def take(self, indices: Indices) -> Self:
        indices = np.asarray(indices, int)
        return type(self)(self.genomes.take(indices), self.results[indices], self.trials[indices])

    def where(self, holds: np.ndarray) -> Self:
        return self if holds.all() else self.take(np.flatnonzero(holds))

    def sound(self) -> Self:
        """Returns those whose results are all finite."""
        return self.where(np.isfinite(self.results).all(axis=1))

    def join(self, other: Self) -> Self:
        if not (len(self) and len(other)):
            return other if len(other) else self
        numbers = np.concatenate([self.results, other.results]), np.concatenate([self.trials, other.trials])
        return type(self)(self.genomes.join(other.genomes), *numbers)

    def replayed(self, indices: np.ndarray, results: np.ndarray) -> Self:
        """Adds a result to each of these members. All of a generation meet the same episodes, so a repeat adds none."""
        indices, firsts = np.unique(indices, return_index=True)
        means, trials = self.results.copy(), self.trials.copy()
        trials[indices] += 1
        with np.errstate(invalid="ignore"):
            means[indices] += (results[firsts] - means[indices]) / trials[indices, None]
        return replace(self, results=means, trials=trials)

    def pack(self) -> Packed:
        return {"genomes": self.genomes.arrays() if len(self) else None, "results": self.results, "trials": self.trials}

    @classmethod
    def unpack(cls, packed: Packed, space: Space) -> Self:
        genomes = space.load(packed["genomes"]) if packed["genomes"] else no_genomes(space)
        return cls(genomes, packed["results"], packed["trials"])

    @classmethod
    def none(cls, space: Space, measures: int) -> Self:
        return cls.new(no_genomes(space), np.zeros((0, 1 + measures)))


def no_genomes(space: Space) -> Genomes:
    return space.fresh(1, np.random.default_rng(0)).take([])


def offspring(
    space: Space, mothers: Genomes, fathers: Genomes, crossover_rate: float, rng: np.random.Generator
) -> Genomes:
    """Returns a mutant for each mother: of herself, or at this rate of a child with the father at the same index."""
    pairs = int(rng.binomial(len(mothers) // 2, crossover_rate))
    children = mothers.take(np.arange(2 * pairs, len(mothers)))
    if pairs:
        crossed = space.crossover(mothers.take(np.arange(pairs)), fathers.take(np.arange(pairs)), rng)
        children = crossed.join(children) if len(children) else crossed
    return space.mutate(children, rng)


def first_genomes(space: Space, start: Genomes | None, count: int, rng: np.random.Generator) -> Genomes:
    """Returns random genomes; or `start` and mutants of it."""
    if start is None:
        return space.fresh(count, rng)
    return start.join(space.mutate(start.take([0] * (count - 1)), rng)) if count > 1 else start
