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
        """[population, parameters]: the place of each value in its list."""
        return genomes.leaves["choices"]

    def load(self, arrays: Mapping[str, np.ndarray]) -> FixedShapeGenomes:
        genomes = FixedShapeGenomes.checked(arrays, {"choices": ((len(self.sizes),), np.int32)})
        if ((self.points(genomes) < 0) | (self.points(genomes) >= self.sizes)).any():
            raise ValueError("it picks a value that its parameter does not have")
        return genomes
