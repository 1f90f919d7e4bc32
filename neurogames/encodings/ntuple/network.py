"""The value of a board as a sum of table entries, one for each placement of each tuple."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import BoardMap, BoardsFigure, DeferredParams, Encoding, Figure, SeatIO
from neurogames.encodings.grids import NO_FEATURE
from neurogames.encodings.ntuple import player_file
from neurogames.encodings.ntuple.tuples import Table
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.encodings.sampled import deferred_arrays
from neurogames.encodings.sums import sum_in_pairs
from neurogames.runtime.fusion import fusion_barrier
from neurogames.types import Memory, Params

_PICTURED_BOARDS = 128
_WEIGHT_SCALE = 0.125
"""Of a feature off the grid. The entries of all tables together have a scale of 1."""


@dataclass(frozen=True)
class NTupleNetwork(Encoding):
    """The array `tables` [entries, outputs] has the tables end to end. `weights` [others, outputs] has the rest.

    A square's state comes from the signs of its features. With one plane they are 0 for a negative one, 1 for zero and
    2 for a positive one. Each further plane adds a state on either side.
    """

    is_network: ClassVar[bool] = False
    size_names: ClassVar[tuple[str, str]] = ("tables", "weights")

    shape: tuple[int, ...]  # the grid's rows, columns and planes
    cells: tuple[int, ...]  # the feature in each of its cells
    tables: tuple[Table, ...]
    others: tuple[int, ...] = ()  # the features off the grid that count too

    @property
    def states(self) -> int:
        return 2 * self.shape[2] + 1

    @property
    def text_format(self) -> str | None:  # type: ignore[override]
        fits_the_file = self.states == player_file.STATES and self.outputs == 1 and not self.others
        return "player" if fits_the_file else None

    @cached_property
    def _look_ups(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each placement's squares and their place values [longest tuple, placements], and where its table starts."""
        placements = [placement for table in self.tables for placement in table]
        squares, powers = np.zeros((2, max(map(len, placements)), len(placements)), np.int32)
        for column, placement in enumerate(placements):
            squares[: len(placement), column] = placement
            powers[: len(placement), column] = self.states ** np.arange(len(placement))[::-1]
        starts = np.cumsum([0, *self._table_sizes[:-1]], dtype=np.int32)
        return squares, powers, np.repeat(starts, list(map(len, self.tables)))

    @property
    def _table_sizes(self) -> list[int]:
        return [self.states ** len(table[0]) for table in self.tables]

    @property
    def space(self) -> RealSpace:
        scale = 1 / math.sqrt(sum(map(len, self.tables)))
        leaves = [Leaf("tables", (sum(self._table_sizes), self.outputs), scale=scale)]
        if self.others:
            leaves.append(Leaf("weights", (len(self.others), self.outputs), scale=_WEIGHT_SCALE))
        return RealSpace(tuple(leaves))

    @property
    def is_differentiable(self) -> bool:
        return True

    def inherited(self, arrays: Mapping[str, np.ndarray], text: Mapping[str, str]) -> FixedShapeGenomes:
        return self.space.load(arrays)

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> dict[str, np.ndarray]:
        return genomes.arrays()

    def deferred(self, genomes: FixedShapeGenomes) -> DeferredParams | None:
        return deferred_arrays(genomes)

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        squares, powers, starts = self._look_ups
        states = fusion_barrier(self._square_states(features))
        digits = [_at(states, row, axis=-1) * power for row, power in zip(squares, powers, strict=True)]
        entries = _at(params["tables"], fusion_barrier(starts + sum_in_pairs(digits)), axis=0)
        outputs = fusion_barrier(entries).sum(axis=-2)
        for row, feature in enumerate(self.others):
            outputs += features[..., feature, None] * params["weights"][row]
        return outputs, [], memory

    def _square_states(self, features: Array) -> Array:
        cells, planes = np.array(self.cells), self.shape[2]
        if np.array_equal(cells, np.arange(len(cells))):
            grid = features[..., : len(cells)]
        else:
            grid = jnp.where(cells == NO_FEATURE, 0.0, features[..., cells])
        signs = (grid > 0).astype(jnp.int32) - (grid < 0)
        signed = sum_in_pairs([(plane + 1) * signs[..., plane::planes] for plane in range(planes)])
        return planes + jnp.clip(signed, -planes, planes)

    def text(self, genome: FixedShapeGenomes) -> str:
        return player_file.written(self.tables, genome.leaves["tables"][0, :, 0])

    def size(self, genome: FixedShapeGenomes) -> tuple[int, int]:
        return len(self.tables), self.space.size

    def figure(self, genome: FixedShapeGenomes, io: SeatIO) -> Figure:
        """Shows what a piece on each square adds to the first output, on boards that are a third full."""
        params = {name: leaf[0] for name, leaf in genome.leaves.items()}
        cells = np.reshape(self.cells, (-1, self.shape[2]))[:, 0]
        boards = np.random.default_rng(0).choice([-1.0, 0, 0, 0, 0, 1], (_PICTURED_BOARDS, 1, self.inputs))
        boards *= np.isin(np.arange(self.inputs), cells)
        is_there = cells[:, None] == np.arange(self.inputs)

        def mean_value(piece: float) -> np.ndarray:
            return np.asarray(self.apply_to_rows(params, jnp.where(is_there, piece, boards)))[..., 0].mean(axis=0)

        empty = np.where(cells == NO_FEATURE, np.nan, mean_value(0))
        titles = {"A piece of its own": 1, "An opposing piece": -1}
        maps = [BoardMap(title, (mean_value(piece) - empty).reshape(self.shape[:2])) for title, piece in titles.items()]
        return BoardsFigure(maps, "What it adds on each square of random boards. Blue is good for the player.")


def _at(array: Array, indices: np.ndarray | Array, axis: int) -> Array:
    """Returns the entries at indices that are known to lie inside the array."""
    where = (..., indices) if axis else indices
    return jnp.asarray(array).at[where].get(mode="promise_in_bounds", wrap_negative_indices=False)
