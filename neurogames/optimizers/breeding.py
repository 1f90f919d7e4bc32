"""A genetic algorithm for genomes that bring their own crossover and mutation: strings, trees and sets of rules."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from jax import Array

from neurogames.encodings import Genomes, Space
from neurogames.keys import host_rng
from neurogames.optimizers.contract import Optimizer, Outcome
from neurogames.types import Json, OwnGenomes, Packed


class BredSpace(Space, Protocol):
    """A space whose genomes differ in how much of their room they use."""

    def lengths(self, genomes: OwnGenomes) -> np.ndarray:
        """Returns each genome's length, [population]. Among equals, the shorter genome ranks higher."""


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

    def init(self, key: Array, start: Genomes | None = None) -> Genomes:
        rng = host_rng(key)
        if start is None:
            return self.space.fresh(self.population, rng)
        return start.join(self.space.mutate(start.take([0] * (self.population - 1)), rng, self.mutation_rate))

    def ask(self, state: Genomes, key: Array) -> tuple[Genomes, Genomes]:
        return state, state

    def tell(self, state: Genomes, genomes: Genomes, outcome: Outcome, key: Array) -> Genomes:
        rng = host_rng(key)
        if not self.breeders:
            return self.space.fresh(self.population, rng)
        ranking = np.lexsort((rng.random(len(state)), self.space.lengths(state), -outcome.fitness))
        wanted = self.population - self.survivors
        pairs = outcome.parents
        if pairs is None:
            pairs = ranking[rng.integers(self.breeders, size=(-(-wanted // 2), 2, self.tournament)).min(axis=2)]
        mating = rng.random(len(pairs)) < self.crossover_rate
        crossed = self.space.crossover(state.take(pairs[mating, 0]), state.take(pairs[mating, 1]), rng)
        children = crossed.join(state.take(pairs[~mating].ravel()))
        others = state.take(ranking[self.elite : self.survivors]).join(
            children.take(rng.permutation(len(children))[:wanted])
        )
        return state.take(ranking[: self.elite]).join(self.space.mutate(others, rng, self.mutation_rate))

    def report(self, state: Genomes) -> Json:
        return {"length": float(self.space.lengths(state).mean())}

    def pack(self, state: Genomes) -> Packed:
        return state.arrays()

    def unpack(self, packed: Packed) -> Genomes:
        return self.space.load(packed)
