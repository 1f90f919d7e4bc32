"""A genetic algorithm for genomes that bring their own crossover and mutation: strings, trees and sets of rules."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from jax import Array

from neurogames.encodings import Space
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.keys import host_rng
from neurogames.optimizers.contract import Optimizer, Outcome


class BredSpace(Space, Protocol):
    def fresh(self, count: int, rng: np.random.Generator) -> FixedShapeGenomes: ...

    def crossed(
        self, mothers: FixedShapeGenomes, fathers: FixedShapeGenomes, rng: np.random.Generator
    ) -> FixedShapeGenomes:
        """Two children of each pair."""

    def mutated(self, genomes: FixedShapeGenomes, rate: float, rng: np.random.Generator) -> FixedShapeGenomes: ...

    def lengths(self, genomes: FixedShapeGenomes) -> np.ndarray:
        """Among equals, the shorter genome ranks higher."""


@dataclass(frozen=True)
class Breeding(Optimizer):
    """The state is the population. With no breeders, every generation is fresh."""

    space: BredSpace
    population: int
    survivors: int = 0
    elite: int = 0  # so many of the survivors are not mutated
    breeders: int = 0
    tournament: int = 1
    crossover_rate: float = 0.0
    mutation_rate: float = 0.0

    def init(self, key: Array, start: FixedShapeGenomes | None = None) -> FixedShapeGenomes:
        rng = host_rng(key)
        if start is None:
            return self.space.fresh(self.population, rng)
        return start.join(self.space.mutated(start.take([0] * (self.population - 1)), self.mutation_rate, rng))

    def ask(self, state: FixedShapeGenomes, key: Array) -> tuple[FixedShapeGenomes, FixedShapeGenomes]:
        return state, state

    def tell(
        self, state: FixedShapeGenomes, genomes: FixedShapeGenomes, outcome: Outcome, key: Array
    ) -> FixedShapeGenomes:
        rng = host_rng(key)
        if not self.breeders:
            return self.space.fresh(self.population, rng)
        ranking = np.lexsort((rng.random(len(state)), self.space.lengths(state), -outcome.fitness))
        wanted = self.population - self.survivors
        pairs = outcome.parents
        if pairs is None:
            pairs = ranking[rng.integers(self.breeders, size=(-(-wanted // 2), 2, self.tournament)).min(axis=2)]
        mating = rng.random(len(pairs)) < self.crossover_rate
        crossed = self.space.crossed(state.take(pairs[mating, 0]), state.take(pairs[mating, 1]), rng)
        children = crossed.join(state.take(pairs[~mating].ravel()))
        others = state.take(ranking[self.elite : self.survivors]).join(
            children.take(rng.permutation(len(children))[:wanted])
        )
        return state.take(ranking[: self.elite]).join(self.space.mutated(others, self.mutation_rate, rng))

    def report(self, state: FixedShapeGenomes) -> dict[str, Any]:
        return {"length": float(self.space.lengths(state).mean())}

    def pack(self, state: FixedShapeGenomes) -> dict[str, Any]:
        return state.arrays()

    def unpack(self, packed: dict[str, Any]) -> FixedShapeGenomes:
        return self.space.load(packed)
