"""A small convolutional network for games on a grid.

grid -> filters, the same at every position -+-> fully connected layers -> outputs
the game's other features -------------------+
"""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import (
    BoardMap,
    BoardsFigure,
    DeferredParams,
    Diagram,
    Encoding,
    EncodingSpec,
    Figure,
    Node,
    SeatIO,
)
from neurogames.encodings.dense import ACTIVATIONS, MAX_WEIGHTS, DenseNetwork
from neurogames.encodings.grids import NO_FEATURE, grid_of
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.encodings.sampled import deferred_arrays
from neurogames.encodings.sums import weighted_sum
from neurogames.errors import UserError
from neurogames.runtime.fusion import fusion_barrier
from neurogames.settings import setting
from neurogames.types import Memory, Params

_PICTURED_FILTERS, _PICTURED_PLANES = 18, 4


@dataclass(frozen=True)
class ConvNetwork(Encoding):
    """It has `filters` [window, window, planes, filters] and `filter_biases`, and the arrays of its `head`."""

    lockstep: ClassVar[bool] = True

    shape: tuple[int, ...]  # the grid's rows, columns and planes
    cells: tuple[int, ...]  # the feature in each of its cells
    filters: int
    window: int
    stride: int
    hidden: tuple[int, ...]
    activation: str

    @cached_property
    def _windows(self) -> np.ndarray:
        """The features that each position of the window covers, [positions, window x window x planes]."""
        grid = np.reshape(self.cells, self.shape)
        views = np.lib.stride_tricks.sliding_window_view(grid, (self.window, self.window, self.shape[2]))
        return views[:: self.stride, :: self.stride].reshape(-1, self.window**2 * self.shape[2])

    @cached_property
    def _others(self) -> np.ndarray:
        """The features that are not on the grid."""
        return np.setdiff1d(np.arange(self.inputs), self.cells)

    @property
    def head(self) -> DenseNetwork:
        inputs = len(self._windows) * self.filters + len(self._others)
        return DenseNetwork(inputs, self.outputs, self.hidden, self.activation)

    @property
    def space(self) -> RealSpace:
        scale = 1 / math.sqrt(self._windows.shape[1])
        filters = Leaf("filters", (self.window, self.window, self.shape[2], self.filters), scale=scale)
        return RealSpace((filters, Leaf("filter_biases", (self.filters,), scale=scale), *self.head.space.leaves))

    @property
    def is_differentiable(self) -> bool:
        return True

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> dict[str, np.ndarray]:
        return genomes.arrays()

    def deferred(self, genomes: FixedShapeGenomes) -> DeferredParams | None:
        return deferred_arrays(genomes)

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        maps = jnp.vectorize(lambda one: self._feature_maps(params, one), signature="(inputs)->(nodes)")(features)
        outputs, hidden, _ = self.head.run(params, (), jnp.concatenate([maps, features[..., self._others]], axis=-1))
        return outputs, [maps, *hidden], memory

    def _feature_maps(self, params: Params, features: Array) -> Array:
        """Returns each filter's value at each position, [positions x filters].

        It is a sum of shifted copies of the grid, since a convolution would be a library call; see `sums`.
        """
        cells = np.array(self.cells)
        is_in_order = np.array_equal(cells, np.arange(len(cells)))
        grid = features[: len(cells)] if is_in_order else jnp.where(cells == NO_FEATURE, 0.0, features[cells])
        grid = fusion_barrier(grid.reshape(self.shape))
        height, width = (side - self.window + 1 for side in self.shape[:2])
        total = params["filter_biases"]
        for down, across in itertools.product(range(self.window), repeat=2):
            shifted = grid[down : down + height : self.stride, across : across + width : self.stride]
            total += weighted_sum(
                params["filters"][down, across, :, None, None], jnp.moveaxis(shifted, 2, 0)[..., None]
            )
        return fusion_barrier(ACTIVATIONS[self.activation](total)).ravel()

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        """Unrolls the filters into a node for each position."""
        head, biases = self.head.graph(genome), genome.leaves["filter_biases"][0].tolist()
        nodes = [Node("input")] * self.inputs + [node for node in head.nodes if node.role == "output"]

        def added(more: list[Node]) -> np.ndarray:
            nodes.extend(more)
            return np.arange(len(nodes) - len(more), len(nodes))

        maps = added([Node("hidden", self.activation, bias) for bias in biases] * len(self._windows))
        filters = genome.leaves["filters"][0].reshape(-1, self.filters)
        of_filters = _links(self._windows[..., None], maps.reshape(-1, 1, self.filters), filters)
        later = added([node for node in head.nodes if node.role == "hidden"])
        renumbered = np.r_[maps, self._others, self.inputs + np.arange(self.outputs), later]
        return Diagram.of_blocks(
            nodes, [of_filters, _links(renumbered[head.source], renumbered[head.target], head.weight)]
        )

    def further_figures(self, genome: FixedShapeGenomes, io: SeatIO) -> dict[str, Figure]:
        filters = genome.leaves["filters"][0, :, :, :_PICTURED_PLANES, :_PICTURED_FILTERS]
        with_gaps = np.pad(filters, [(0, 0), (0, 1), (0, 0), (0, 0)], constant_values=np.nan)
        rows = with_gaps.transpose(3, 0, 2, 1).reshape(filters.shape[-1], self.window, -1)[..., :-1]
        maps = [BoardMap(f"Filter {number}", weights) for number, weights in enumerate(rows, start=1)]
        return {"filters": BoardsFigure(maps, "Each filter's weights on the grid's first planes, from left to right.")}

    def size(self, genome: FixedShapeGenomes) -> tuple[int, int]:
        hidden, links = self.head.size(genome)
        return hidden + len(self._windows) * self.filters, links + int(
            (self._windows != NO_FEATURE).sum()
        ) * self.filters


def _links(source: np.ndarray, target: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, ...]:
    """Returns a block of a diagram from arrays that broadcast together, without the cells that have no feature."""
    source, target, weight = np.broadcast_arrays(source, target, weight)
    linked = source != NO_FEATURE
    return source[linked], target[linked], weight[linked], np.zeros(linked.sum(), bool)


@dataclass(frozen=True)
class Conv(EncodingSpec):
    """One layer of filters that slide over the game's grid, and then a perceptron."""

    needs_grid: ClassVar[bool] = True

    filters: int = setting(8, "how many there are", low=1, high=256)
    window: int = setting(3, "the side of a filter, in cells", low=1, high=16)
    stride: int = setting(1, "cells from one position of the window to the next", low=1, high=16)
    hidden: list[int] = setting([16], "widths of the layers after the filters", low=1, high=4096)
    activation: str = setting("relu", "of filters and hidden nodes", choices=tuple(ACTIVATIONS))
    grid: list[int] = setting([], "rows, columns and planes of the first features; found if unset", low=1, high=10**5)

    def build(self, io: SeatIO) -> ConvNetwork:
        grid = grid_of(io, self.grid)
        if self.window > min(grid.shape[:2]):
            raise UserError(
                f"encoding.window={self.window} is wider than the grid of {grid.shape[0]} x {grid.shape[1]}."
            )
        layers = self.filters, self.window, self.stride, tuple(self.hidden), self.activation
        network = ConvNetwork(io.input_count, io.output_count, grid.shape, tuple(grid.ravel().tolist()), *layers)
        if network.space.size > MAX_WEIGHTS:
            raise UserError(
                f"this network has {network.space.size:,} weights; the limit is {MAX_WEIGHTS:,}. "
                "Try a greater encoding.stride, or fewer filters."
            )
        return network
