"""Genomes that are named arrays of real numbers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from neurogames.encodings.contract import Indices


@dataclass(frozen=True)
class RealGenomes:
    leaves: dict[str, np.ndarray]  # each [population, ...]

    def __len__(self) -> int:
        return len(next(iter(self.leaves.values())))

    def take(self, indices: Indices) -> Self:
        return type(self)({name: leaf[np.asarray(indices, int)] for name, leaf in self.leaves.items()})

    def join(self, other: Self) -> Self:
        return type(self)({name: np.concatenate([leaf, other.leaves[name]]) for name, leaf in self.leaves.items()})

    def arrays(self) -> dict[str, np.ndarray]:
        return dict(self.leaves)


class Leaf(NamedTuple):
    name: str
    shape: tuple[int, ...]
    initial: float = 0.0
    scale: float = 1.0  # the size of a typical change
    low: float = -math.inf
    high: float = math.inf


@dataclass(frozen=True)
class RealSpace:
    """Optimizers see a genome as a flat point: zero is the initial value, and one unit is the scale."""

    kind: ClassVar[str] = "reals"
    leaves: tuple[Leaf, ...]

    @property
    def size(self) -> int:
        return sum(math.prod(leaf.shape) for leaf in self.leaves)

    @cached_property
    def _flat(self) -> np.ndarray:
        """Initial value, scale, low and high for each number, [4, size]."""
        values = np.array([(leaf.initial, leaf.scale, leaf.low, leaf.high) for leaf in self.leaves], np.float32)
        return np.repeat(values.T, [math.prod(leaf.shape) for leaf in self.leaves], axis=1)

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and the highest point."""
        initial, scale, low, high = self._flat
        return (low - initial) / scale, (high - initial) / scale

    def genomes(self, points: np.ndarray) -> RealGenomes:
        """The genomes at `points` [population, size], clipped to their bounds."""
        initial, scale, low, high = self._flat
        values = np.clip(initial + scale * np.asarray(points, np.float32), low, high)
        ends = np.cumsum([math.prod(leaf.shape) for leaf in self.leaves])
        parts = zip(self.leaves, np.split(values, ends[:-1], axis=1), strict=True)
        return RealGenomes({leaf.name: part.reshape(len(values), *leaf.shape) for leaf, part in parts})

    def points(self, genomes: RealGenomes) -> np.ndarray:
        initial, scale, _, _ = self._flat
        flat = [genomes.leaves[leaf.name].reshape(len(genomes), -1) for leaf in self.leaves]
        return (np.concatenate(flat, axis=1) - initial) / scale

    def load(self, arrays: Mapping[str, np.ndarray]) -> RealGenomes:
        found = {name: array.shape[1:] for name, array in arrays.items()}
        wanted = {leaf.name: leaf.shape for leaf in self.leaves}
        if found != wanted:
            raise ValueError(f"it holds the arrays {found}, but this network needs {wanted}")
        return RealGenomes({leaf.name: arrays[leaf.name].astype(np.float32) for leaf in self.leaves})
