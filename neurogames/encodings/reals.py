"""Genomes that are named arrays of real numbers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.types import Numeric

WIDTH = "width"
_MUTATION_RATE, _MUTATION_SIGMA = 0.2, 0.5


class Leaf(NamedTuple):
    name: str
    shape: tuple[int, ...]
    initial: float = 0.0
    scale: float = 1.0  # the size of a typical change
    low: float = -math.inf
    high: float = math.inf
    known: bool = False  # whether the initial value is a good guess, so that a search need not start at random
    notch: float = 0.0  # if set, `moved` changes it by just this much, up or down...
    notch_rate: float = 0.0  # ...with this chance
    width_axis: int | None = None  # along this axis, only as many entries are in use as the WIDTH leaf says


@dataclass(frozen=True)
class RealSpace:
    """Optimizers see a genome as a flat point: zero is the initial value, and one unit is the scale."""

    kind: ClassVar[str] = "reals"
    leaves: tuple[Leaf, ...]

    @property
    def size(self) -> int:
        return sum(math.prod(leaf.shape) for leaf in self.leaves)

    def _by_number(self, *fields: str) -> np.ndarray:
        """Returns these fields of each number's leaf, [fields, size]."""
        values = np.array([[getattr(leaf, field) for leaf in self.leaves] for field in fields], np.float32)
        return np.repeat(values, [math.prod(leaf.shape) for leaf in self.leaves], axis=1)

    @cached_property
    def _flat(self) -> np.ndarray:
        return self._by_number("initial", "scale", "low", "high")

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and the highest point, each [size]."""
        initial, scale, low, high = self._flat
        return (low - initial) / scale, (high - initial) / scale

    def genomes(self, points: np.ndarray) -> FixedShapeGenomes:
        """Returns the genomes at `points` [population, size], clipped to their bounds."""
        return self.traced_genomes(np.asarray(points, np.float32))

    def traced_genomes(self, points: Numeric) -> FixedShapeGenomes:
        """Returns the genomes at `points` in the points' own kind of array, which may be JAX's."""
        xp, ends = points.__array_namespace__(), np.cumsum([math.prod(leaf.shape) for leaf in self.leaves])
        arrays = {}
        for leaf, part in zip(self.leaves, xp.split(points, ends[:-1], axis=1), strict=True):
            initial, scale, low, high = np.array([leaf.initial, leaf.scale, leaf.low, leaf.high], np.float32)
            values = initial + scale * part.reshape(len(points), *leaf.shape)
            if leaf.low > -math.inf or leaf.high < math.inf:
                values = xp.where(values < low, low, xp.where(values > high, high, values))
            arrays[leaf.name] = values
        return FixedShapeGenomes(arrays)

    def points(self, genomes: FixedShapeGenomes) -> np.ndarray:
        """Returns the genomes as points, [population, size]."""
        initial, scale, _, _ = self._flat
        flat = [genomes.leaves[leaf.name].reshape(len(genomes), math.prod(leaf.shape)) for leaf in self.leaves]
        return (np.concatenate(flat, axis=1) - initial) / scale

    def scattered(self, count: int, spread: float, rng: np.random.Generator) -> np.ndarray:
        """Returns first points, [count, size]: uniform within `spread`, or over all of a number's notches."""
        known, notch, scale = self._by_number("known", "notch", "scale")
        low, high = self.bounds
        points = rng.uniform(-spread, spread, (count, self.size))
        for number in np.flatnonzero(notch):
            step = notch[number] / scale[number]
            points[:, number] = low[number] + step * rng.integers(round((high - low)[number] / step) + 1, size=count)
        return np.where(known, 0.0, np.clip(points, low, high)) * self._in_use(points)

    def moved(self, points: np.ndarray, changes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Adds `changes` within the bounds. Numbers with notches ignore them, and an added unit starts at zero."""
        notch, rate, scale = self._by_number("notch", "notch_rate", "scale")
        notched = np.flatnonzero(notch)
        shape, changes = (len(points), len(notched)), changes.copy()
        changes[:, notched] = (
            (notch / scale)[notched] * rng.choice([-1, 1], shape) * (rng.random(shape) < rate[notched])
        )
        mutants = np.clip(points + changes, *self.bounds)
        return mutants * self._in_use(points) * self._in_use(mutants)

    def fresh(self, count: int, rng: np.random.Generator) -> FixedShapeGenomes:
        """Returns genomes that are uniform within one scale of the initial values, but for those that are `known`."""
        return self.genomes(self.scattered(count, 1.0, rng))

    def mutate(
        self, genomes: FixedShapeGenomes, rng: np.random.Generator, rate: float | None = None
    ) -> FixedShapeGenomes:
        """Moves each number with the chance `rate`: by Gaussian noise of half its scale, or as its notches allow."""
        rate = max(_MUTATION_RATE, 1 / self.size) if rate is None else rate
        points = self.points(genomes)
        moved = self.moved(points, rng.normal(0, _MUTATION_SIGMA, points.shape), rng)
        mutants = np.where(rng.random(points.shape) < rate, moved, points)
        return self.genomes(mutants * self._in_use(mutants))

    def crossover(
        self, mothers: FixedShapeGenomes, fathers: FixedShapeGenomes, rng: np.random.Generator
    ) -> FixedShapeGenomes:
        """Each pair swaps each number with even odds. Returns the mothers' children, then the fathers'."""
        points = self.points(mothers.uniform_crossover(fathers, rng))
        return self.genomes(points * self._in_use(points))

    def _in_use(self, points: np.ndarray) -> np.ndarray | bool:
        if all(leaf.width_axis is None for leaf in self.leaves):
            return True
        units = [
            np.zeros(leaf.shape) if leaf.width_axis is None else np.indices(leaf.shape)[leaf.width_axis]
            for leaf in self.leaves
        ]
        return np.concatenate(units, axis=None) < self.genomes(points).leaves[WIDTH].round()[:, None]

    def load(self, arrays: Mapping[str, np.ndarray]) -> FixedShapeGenomes:
        return FixedShapeGenomes.checked(arrays, {leaf.name: (leaf.shape, np.float32) for leaf in self.leaves})
