"""An optimizer of your own: neurogames train task=cartpole encoding=mlp optimizer=optimizer.py:CrossEntropy"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.encodings import FixedShapeGenomes, Genomes, RealSpace
from neurogames.keys import host_rng
from neurogames.optimizers import Optimizer, OptimizerSpec, Outcome
from neurogames.settings import setting
from neurogames.types import Packed


class Gaussian(NamedTuple):
    mean: np.ndarray  # [space.size]
    spread: np.ndarray


@dataclass(frozen=True)
class CrossEntropyMethod(Optimizer):
    space: RealSpace
    population: int
    elites: int
    noise: float

    def init(self, key: Array, start: FixedShapeGenomes | None = None) -> Gaussian:
        mean = np.zeros(self.space.size) if start is None else self.space.points(start)[0]
        return Gaussian(mean, np.ones(self.space.size))

    def ask(self, state: Gaussian, key: Array) -> tuple[FixedShapeGenomes, Gaussian]:
        points = host_rng(key).normal(state.mean, state.spread, (self.population, self.space.size))
        return self.space.genomes(points), state

    def tell(self, state: Gaussian, genomes: FixedShapeGenomes, outcome: Outcome, key: Array) -> Gaussian:
        best = self.space.points(genomes)[outcome.ranking(host_rng(key))[: self.elites]]
        return Gaussian(best.mean(axis=0), best.std(axis=0) + self.noise)

    def candidates(self, state: Gaussian, finalists: Genomes) -> Genomes:
        """The mean is never sampled, and is often better than any sample."""
        return finalists.join(self.space.genomes(state.mean[None]))

    def pack(self, state: Gaussian) -> Packed:
        return state._asdict()

    def unpack(self, packed: Packed) -> Gaussian:
        return Gaussian(**packed)


@dataclass(frozen=True)
class CrossEntropy(OptimizerSpec):
    """The cross-entropy method: each generation is drawn from a Gaussian that is fitted to the last one's best."""

    elite_share: float = setting(0.2, "the share of a generation that the Gaussian is fitted to", low=0, high=1)
    noise: float = setting(0.05, "added to the spread, so that it does not collapse", low=0)

    def build(self, space: RealSpace, population: int) -> CrossEntropyMethod:
        return CrossEntropyMethod(space, population, max(round(self.elite_share * population), 1), self.noise)
