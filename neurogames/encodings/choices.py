"""Genomes that pick one value from a list for each of a game's parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.encodings.arrays import FixedShapeGenomes


@dataclass(frozen=True)
class Choices:
    sizes: tuple[int, ...]

    kind: ClassVar[str] = "choices"

    def genomes(self, points: np.ndarray) -> FixedShapeGenomes:
        return FixedShapeGenomes({"choices": np.array(points, np.int32, ndmin=2)})

    def points(self, genomes: FixedShapeGenomes) -> np.ndarray:
        """Returns the place of each value in its list, [population, parameters]."""
        return genomes.leaves["choices"]

    def changed(self, point: np.ndarray, marked: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Returns the point, [parameters], with another value for each marked parameter that has another."""
        return np.where(marked, (point + rng.integers(1, np.maximum(self.sizes, 2))) % self.sizes, point)

    def fresh(self, count: int, rng: np.random.Generator) -> FixedShapeGenomes:
        return self.genomes(rng.integers(self.sizes, size=(count, len(self.sizes))))

    def mutate(
        self, genomes: FixedShapeGenomes, rng: np.random.Generator, rate: float | None = None
    ) -> FixedShapeGenomes:
        """Gives each parameter another value with the chance `rate`. By default one changes on average."""
        rate = 1 / len(self.sizes) if rate is None else rate
        points = self.points(genomes).copy()
        for point in points:
            point[:] = self.changed(point, rng.random(len(point)) < rate, rng)
        return self.genomes(points)

    def crossover(
        self, mothers: FixedShapeGenomes, fathers: FixedShapeGenomes, rng: np.random.Generator
    ) -> FixedShapeGenomes:
        """Each pair swaps each parameter with even odds. Returns the mothers' children, then the fathers'."""
        return mothers.uniform_crossover(fathers, rng)

    def load(self, arrays: Mapping[str, np.ndarray]) -> FixedShapeGenomes:
        genomes = FixedShapeGenomes.checked(arrays, {"choices": ((len(self.sizes),), np.int32)})
        if ((self.points(genomes) < 0) | (self.points(genomes) >= self.sizes)).any():
            raise ValueError("it picks a value that its parameter does not have")
        return genomes
