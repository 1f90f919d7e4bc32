"""Truncation selection on genomes of reals: a genetic algorithm, the (mu+lambda)-ES and random search."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Genomes
from neurogames.encodings.reals import RealSpace
from neurogames.errors import UserError
from neurogames.keys import host_rng
from neurogames.optimizers.breeding import BredSpace, Breeding
from neurogames.optimizers.contract import Optimizer, OptimizerSpec, Outcome
from neurogames.settings import probability, setting
from neurogames.types import Packed


@dataclass(frozen=True)
class Truncation(Optimizer):
    """The best survive and refill the population in equal shares. The state is the population's points.

    Survivors play again in every generation, so that one lucky score does not keep a genome alive.
    """

    space: RealSpace
    population: int
    survivors: int
    initial_sigma: float
    sigma: float = 0.0
    mutation_rate: float = 1.0
    crossover_rate: float = 0.0
    uniform: bool = False

    def init(self, key: Array, start: FixedShapeGenomes | None = None) -> np.ndarray:
        rng = host_rng(key)
        if start is None:
            return self._fresh(self.population, rng)
        return self._refill(self.space.points(start), rng)

    def ask(self, state: np.ndarray, key: Array) -> tuple[FixedShapeGenomes, np.ndarray]:
        return self.space.genomes(state), state

    def tell(self, state: np.ndarray, genomes: FixedShapeGenomes, outcome: Outcome, key: Array) -> np.ndarray:
        rng = host_rng(key)
        return self._refill(state[outcome.ranking(rng)[: self.survivors]], rng)

    def _fresh(self, count: int, rng: np.random.Generator) -> np.ndarray:
        shape = count, self.space.size
        points = rng.uniform(*self.space.bounds, shape) if self.uniform else rng.normal(0, self.initial_sigma, shape)
        return points.astype(np.float32)

    def _refill(self, parents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        count = self.population - len(parents)
        if not self.survivors:
            return np.concatenate([parents, self._fresh(count, rng)])
        children = parents[np.arange(count) % len(parents)]
        if self.crossover_rate:
            crossed = (rng.random((count, 1)) < self.crossover_rate) & (rng.random(children.shape) < 0.5)
            children = np.where(crossed, parents[rng.integers(len(parents), size=count)], children)
        mutants = self._fresh(count, rng) if self.uniform else children + rng.normal(0, self.sigma, children.shape)
        children = np.where(rng.random(children.shape) < self.mutation_rate, mutants, children)
        return np.concatenate([parents, np.clip(children, *self.space.bounds)], dtype=np.float32)

    def pack(self, state: np.ndarray) -> Packed:
        return {"points": state}

    def unpack(self, packed: Packed) -> np.ndarray:
        return packed["points"].reshape(self.population, self.space.size)


class _BreedingWithoutSigma(Breeding):
    """Refuses to begin a run that sets `initial_sigma`. A stored run that has the setting still opens and resumes."""

    def init(self, key: Array, start: Genomes | None = None) -> Genomes:
        raise UserError("optimizer.initial_sigma is for encodings of real numbers.")


@dataclass(frozen=True)
class RandomSearch(OptimizerSpec):
    """Fresh random genomes in every generation: the floor that any optimizer should beat."""

    genome_kinds: ClassVar[tuple[str, ...]] = ("reals", "integers", "trees", "rules")
    initial_sigma: float = setting(1.0, "spread of fresh genomes, in units of the encoding's scale", low=0, high=1e6)

    def build(self, space: Any, population: int) -> Optimizer:
        if space.kind != "reals":
            breeding = Breeding if self.initial_sigma == RandomSearch.initial_sigma else _BreedingWithoutSigma
            return breeding(space, population)
        return Truncation(space, population, 0, self.initial_sigma)


@dataclass(frozen=True)
class MuPlusLambda(RandomSearch):
    """The (mu+lambda)-ES: parents compete with their Gaussian mutants. The population is mu + lambda."""

    family = "an evolution strategy (ES)"
    genome_kinds: ClassVar[tuple[str, ...]] = ("reals",)
    survival: float = probability(0.2, "mu's share of the population")
    sigma: float = setting(0.6, "spread of a mutation", low=0, high=1e6)

    def survivors(self, population: int) -> int:
        if population < 2:
            raise UserError("population must be at least 2, to leave room for offspring.")
        return min(max(round(self.survival * population), 1), population - 1)

    def build(self, space: Any, population: int) -> Optimizer:
        return Truncation(space, population, self.survivors(population), self.initial_sigma, self.sigma)


@dataclass(frozen=True)
class Ga(MuPlusLambda):
    """A genetic algorithm with truncation selection, for reals, integer strings, trees and sets of rules."""

    family = "a genetic algorithm"
    genome_kinds = RandomSearch.genome_kinds
    knockout_kinds = ("integers", "trees", "rules")
    survival: float = probability(0.2, "share of the population that survives and breeds")
    sigma: float = setting(0.5, "spread of a Gaussian mutation", low=0, high=1e6)
    mutation_rate: float = probability(
        0.2, "chance that each number of a child mutates; for trees and rules, the child"
    )
    crossover_rate: float = probability(0.5, "chance that a child has two parents")
    mutation: str = setting(
        "gaussian",
        "uniform draws first genomes and mutations within the bounds",
        choices=("gaussian", "uniform"),
    )
    tournament: int = setting(
        0, "strings and trees: a parent is the best of this many of all; 0 for none", low=0, high=1000
    )
    breeding: float | None = setting(
        None, "strings and trees: the share that breeds, if not the survivors", low=1e-6, high=1
    )
    elite: int | None = setting(None, "strings and trees: survivors beyond this many are mutated too", low=0)

    def _breeding(self, space: BredSpace, population: int) -> Breeding:
        survivors = self.survivors(population) if self.survival else 0
        share = self.breeding or (1.0 if self.tournament else self.survival)
        elite = survivors if self.elite is None else min(self.elite, survivors)
        selection = survivors, elite, max(round(share * population), 1), max(self.tournament, 1)
        return Breeding(space, population, *selection, self.crossover_rate, self.mutation_rate)

    def build(self, space: Any, population: int) -> Optimizer:
        if space.kind != "reals":
            if (self.sigma, self.initial_sigma, self.mutation) != (Ga.sigma, Ga.initial_sigma, Ga.mutation):
                raise UserError("optimizer.sigma, initial_sigma and mutation are for encodings of real numbers.")
            return self._breeding(space, population)
        if self.tournament or self.breeding is not None or self.elite is not None:
            raise UserError(
                "optimizer.tournament, breeding and elite are for the encodings marker, gp, hypergp and utility."
            )
        uniform = self.mutation == "uniform"
        if uniform and not np.isfinite(space.bounds).all():
            raise UserError("optimizer.mutation=uniform draws within the bounds, so set encoding.weight_limit.")
        rates = self.mutation_rate, self.crossover_rate
        return Truncation(
            space, population, self.survivors(population), self.initial_sigma, self.sigma, *rates, uniform
        )
