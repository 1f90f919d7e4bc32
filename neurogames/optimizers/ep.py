"""Evolutionary programming (Fogel, 1993; Chellapilla and Fogel, 2001): no crossover, and steps that evolve too."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.reals import RealSpace
from neurogames.errors import UserError
from neurogames.keys import host_rng
from neurogames.optimizers.contract import Optimizer, OptimizerSpec, Outcome
from neurogames.settings import setting
from neurogames.types import Json, Packed

_STEP_RANGE = 1e-12, 1e9
"""Steps drift without bound when nothing selects them, and would leave float32."""


class Lineages(NamedTuple):
    """The parents, then a child of each."""

    points: np.ndarray  # [population, size]
    steps: np.ndarray


@dataclass(frozen=True)
class Programming(Optimizer):
    space: RealSpace
    parents: int
    spread: float
    sigma: float
    tau: float
    tournament: int

    def init(self, key: Array, start: FixedShapeGenomes | None = None) -> Lineages:
        rng = host_rng(key)
        if start is None:
            points = self.space.scattered(self.parents, self.spread, rng)
        else:
            points = np.repeat(self.space.points(start), self.parents, axis=0)
        return self._with_children(Lineages(points, np.full(points.shape, self.sigma)), rng)

    def ask(self, state: Lineages, key: Array) -> tuple[FixedShapeGenomes, Lineages]:
        return self.space.genomes(state.points), state

    def tell(self, state: Lineages, genomes: FixedShapeGenomes, outcome: Outcome, key: Array) -> Lineages:
        rng = host_rng(key)
        if self.tournament:
            outcome = Outcome(tournament_wins(outcome.fitness, self.tournament, rng))
        survivors = outcome.ranking(rng)[: self.parents]
        return self._with_children(Lineages(state.points[survivors], state.steps[survivors]), rng)

    def _with_children(self, parents: Lineages, rng: np.random.Generator) -> Lineages:
        shape = parents.points.shape
        steps = np.clip(parents.steps * np.exp(self.tau * rng.standard_normal(shape)), *_STEP_RANGE)
        points = self.space.moved(parents.points, steps * rng.standard_normal(shape), rng)
        return Lineages(
            *(np.concatenate(pair, dtype=np.float32) for pair in zip(parents, (points, steps), strict=True))
        )

    def report(self, state: Lineages) -> Json:
        return {"sigma": float(np.median(state.steps))}

    def pack(self, state: Lineages) -> Packed:
        return state._asdict()

    def unpack(self, packed: Packed) -> Lineages:
        return Lineages(*(packed[name].reshape(2 * self.parents, self.space.size) for name in Lineages._fields))


def tournament_wins(fitness: np.ndarray, rivals: int, rng: np.random.Generator) -> np.ndarray:
    """Returns, for each genome, how many of `rivals` others, drawn with replacement, did worse."""
    count = len(fitness)
    others = (np.arange(count)[:, None] + rng.integers(1, count, (count, rivals))) % count
    return (fitness[:, None] > fitness[others]).sum(axis=1)


@dataclass(frozen=True)
class Ep(OptimizerSpec):
    """Evolutionary programming: each parent has one mutant, and every number has a step size that evolves."""

    family = "evolutionary programming"
    spread: float = setting(
        1.0, "first genomes are uniform within this, in units of the encoding's scale", low=0, high=1e6
    )
    sigma: float = setting(0.25, "the first step size, in the same units", low=1e-9, high=1e6)
    adaptation: float = setting(1.0, "how fast steps change, times 1/sqrt(2 sqrt(n)); 0 fixes them", low=0, high=100)
    tournament: int = setting(0, "each is compared with this many others; 0 keeps the better half", low=0, high=1000)

    def build(self, space: RealSpace, population: int) -> Programming:
        if population % 2:
            raise UserError(f"ep gives each parent one child, so population must be even, not {population}.")
        tau = self.adaptation / math.sqrt(2 * math.sqrt(space.size))
        return Programming(space, population // 2, self.spread, self.sigma, tau, self.tournament)
