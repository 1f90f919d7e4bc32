"""Genomes that pick one value from a list for each of a game's parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.encodings.arrays import ArrayGenomes


@dataclass(frozen=True)
class Choices:
    sizes: tuple[int, ...]

    kind: ClassVar[str] = "choices"

    def genomes(self, points: np.ndarray) -> ArrayGenomes:
        return ArrayGenomes({"choices": np.array(points, np.int32, ndmin=2)})

    def points(self, genomes: ArrayGenomes) -> np.ndarray:
        """[population, parameters]: the place of each value in its list."""
        return genomes.leaves["choices"]

    def load(self, arrays: Mapping[str, np.ndarray]) -> ArrayGenomes:
        genomes = ArrayGenomes.checked(arrays, {"choices": ((len(self.sizes),), np.int32)})
        if ((self.points(genomes) < 0) | (self.points(genomes) >= self.sizes)).any():
            raise ValueError("it picks a value that its parameter does not have")
        return genomes
