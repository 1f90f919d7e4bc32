"""The map: equal cells along each descriptor. pyribs finds a behaviour's cell, and the best in each."""

from typing import NamedTuple

import numpy as np
from ribs.archives import GridArchive

_SPARE = 0.1
"""A map that grows to fit gets this share of its width more, so that it seldom has to."""


class Grid(NamedTuple):
    """Behaviours are [count, descriptors]. One outside the ranges falls in the nearest cell."""

    cells: int  # along each descriptor
    ranges: np.ndarray  # [descriptors, low and high]

    @classmethod
    def around(cls, cells: int, behaviours: np.ndarray) -> "Grid":
        low, high = behaviours.min(axis=0), behaviours.max(axis=0)
        spare = np.maximum(_SPARE * (high - low), 1e-3 * np.maximum(abs(high), 1e-3))
        return cls(cells, np.column_stack([low - spare, high + spare]))

    def grown(self, behaviours: np.ndarray) -> "Grid":
        """Returns a map that holds these behaviours too, which is this one if it does."""
        low, high = self.ranges.T
        least, most = behaviours.min(axis=0, initial=np.inf), behaviours.max(axis=0, initial=-np.inf)
        if (least >= low).all() and (most <= high).all():
            return self
        spare = _SPARE * (high - low)
        ends = np.where(least < low, least - spare, low), np.where(most > high, most + spare, high)
        return self._replace(ranges=np.column_stack(ends))

    @property
    def size(self) -> int:
        return self.cells ** len(self.ranges)

    def scaled(self, behaviours: np.ndarray) -> np.ndarray:
        """Returns the behaviours as shares of the ranges, from 0 to 1."""
        return ((behaviours - self.ranges[:, 0]) / np.diff(self.ranges)[:, 0]).clip(0, 1)

    def _archive(self) -> GridArchive:
        """Its solutions are the places of genomes in a population."""
        count = len(self.ranges)
        return GridArchive(solution_dim=(), dims=[self.cells] * count, ranges=[(0, 1)] * count)

    def cells_of(self, behaviours: np.ndarray) -> np.ndarray:
        return self._archive().index_of(self.scaled(behaviours)) if len(behaviours) else np.zeros(0, int)

    def elites(self, fitness: np.ndarray, behaviours: np.ndarray) -> np.ndarray:
        """Returns the places of the fittest in each cell, in their order."""
        archive = self._archive()
        if len(fitness):
            archive.add(np.arange(len(fitness)), fitness, self.scaled(behaviours))
        return np.sort(archive.data("solution").astype(int))

    def bounds(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the low and the high corner of each cell."""
        places = np.column_stack(np.unravel_index(cells, [self.cells] * len(self.ranges)))
        width = np.diff(self.ranges)[:, 0] / self.cells
        return self.ranges[:, 0] + places * width, self.ranges[:, 0] + (places + 1) * width
