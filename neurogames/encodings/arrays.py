"""A population whose genomes are named arrays of fixed shapes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurogames.encodings.contract import Indices


@dataclass(frozen=True)
class FixedShapeGenomes:
    leaves: dict[str, np.ndarray]  # each [population, ...]

    def __len__(self) -> int:
        return len(next(iter(self.leaves.values())))

    def take(self, indices: Indices) -> Self:
        return type(self)({name: leaf[np.asarray(indices, int)] for name, leaf in self.leaves.items()})

    def join(self, other: Self) -> Self:
        return type(self)({name: np.concatenate([leaf, other.leaves[name]]) for name, leaf in self.leaves.items()})

    def uniform_crossover(self, fathers: Self, rng: np.random.Generator) -> Self:
        """Each pair swaps each number with even odds. Returns these mothers' children, then the fathers'."""
        children = {}
        for name, hers in self.leaves.items():
            his, swapped = fathers.leaves[name], rng.random(hers.shape) < 0.5
            children[name] = np.concatenate([np.where(swapped, his, hers), np.where(swapped, hers, his)])
        return type(self)(children)

    def arrays(self) -> dict[str, np.ndarray]:
        return dict(self.leaves)

    @classmethod
    def checked(cls, arrays: Mapping[str, np.ndarray], layout: Mapping[str, tuple[tuple[int, ...], type]]) -> Self:
        """Raises ValueError unless these are the arrays of `layout`, which has each one's shape and type."""
        found = {name: array.shape[1:] for name, array in arrays.items()}
        wanted = {name: shape for name, (shape, _) in layout.items()}
        if found != wanted:
            raise ValueError(f"it holds the arrays {found}, but this network needs {wanted}")
        if len({len(array) for array in arrays.values()}) > 1:
            raise ValueError("its arrays are of different populations")
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("it holds numbers that are not finite")
        return cls({name: arrays[name].astype(dtype) for name, (_, dtype) in layout.items()})
