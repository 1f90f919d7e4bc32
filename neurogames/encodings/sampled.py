"""A population that is stored as the Gaussian it was drawn from, and one place in a table of noise for each genome.

This is the shared noise table of Salimans et al. (2017). A genome's noise is a window of the table:

    table     | z z z z z z z z z z z z z z z z |
    genome 0  |<------- size ------>|
    genome 1        |<------- size ------>|

Windows overlap, but no number serves the same weight twice, so each weight's samples are independent.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import jax
import numpy as np
from jax import Array, lax

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import DeferredParams, Indices
from neurogames.encodings.reals import RealSpace
from neurogames.types import Numeric

_FEWEST_DEFERRED = 2**20
"""A population of fewer numbers is cheap to write out, and then shares its compiled program with validation."""


class Draws(NamedTuple):
    """What tells the genomes apart. Each array is [population]."""

    offset: Numeric  # where its window of the table starts
    sign: Numeric  # -1 for the mirror image of another genome


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Gaussian:
    """A distribution over the points of a space, with one generation's noise. The arrays stay on their device."""

    space: RealSpace = field(metadata={"static": True})
    mean: Array
    spread: Array  # each number's standard deviation
    noise: Array

    def __call__(self, draws: Draws) -> dict[str, np.ndarray]:
        """Returns the arrays of these genomes, inside compiled code."""
        windows = jax.vmap(lambda offset: lax.dynamic_slice_in_dim(self.noise, offset, len(self.mean)))(draws.offset)
        return self.space.traced_genomes(self.mean + self.spread * (draws.sign[:, None] * windows)).leaves

    def on_host(self, draws: Draws) -> FixedShapeGenomes:
        windows = np.lib.stride_tricks.sliding_window_view(np.asarray(self.noise), len(self.mean))[draws.offset]
        return self.space.genomes(np.asarray(self.mean) + np.asarray(self.spread) * (draws.sign[:, None] * windows))


@dataclass(frozen=True)
class SampledGenomes:
    """Stands for `FixedShapeGenomes`, and writes out only those that are asked for."""

    gaussian: Gaussian
    draws: Draws

    @cached_property
    def leaves(self) -> dict[str, np.ndarray]:
        return self.gaussian.on_host(self.draws).leaves

    def __len__(self) -> int:
        return len(self.draws.offset)

    def take(self, indices: Indices) -> FixedShapeGenomes:
        if "leaves" in vars(self):
            return FixedShapeGenomes(self.leaves).take(indices)
        return self.gaussian.on_host(Draws(*(column[np.asarray(indices, int)] for column in self.draws)))

    def join(self, other: FixedShapeGenomes) -> FixedShapeGenomes:
        return FixedShapeGenomes(self.leaves).join(other)

    def arrays(self) -> dict[str, np.ndarray]:
        return dict(self.leaves)


def deferred_arrays(genomes: object) -> DeferredParams | None:
    """Returns the genomes' own arrays as params that a device makes for itself, if that pays."""
    if isinstance(genomes, SampledGenomes) and len(genomes) * genomes.gaussian.space.size >= _FEWEST_DEFERRED:
        return DeferredParams(genomes.gaussian, genomes.draws)
    return None
