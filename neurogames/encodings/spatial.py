"""The checkers network of Chellapilla and Fogel (2001), known as Blondie24.

    32 squares -> 91 sub-squares -> 40 -> 10 -> value <- the piece difference

A square reads 1 for a man and K for a king, negative for the opponent's. Each node of the first layer sees one
n x n part of the board, for n from 3 to 8.
"""

import itertools
from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import BoardMap, BoardsFigure, Diagram, Encoding, EncodingSpec, Figure, Node, SeatIO
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.encodings.sums import times
from neurogames.sims.boards.checkers import SQUARE_CELLS
from neurogames.types import Memory, Params

_SQUARES = len(SQUARE_CELLS)
_ROWS, _COLUMNS = np.array(SQUARE_CELLS).T
WINDOWS = [(side, top, left) for side in range(3, 9) for top in range(9 - side) for left in range(9 - side)]
_SEES = np.column_stack(
    [
        (top <= _ROWS) & (top + side > _ROWS) & (left <= _COLUMNS) & (left + side > _COLUMNS)
        for side, top, left in WINDOWS
    ]
)
"""[squares, windows]"""
_WIDTHS = len(WINDOWS), 40, 10, 1
_SCALE = 0.2
_VECTOR = 8
"""Layers are padded to a multiple of this, so that they fill whole vector registers."""


@dataclass(frozen=True)
class SpatialNetwork(Encoding):
    lockstep: ClassVar[bool] = True

    @property
    def space(self) -> RealSpace:
        shapes = [(int(_SEES.sum()),), *itertools.pairwise(_WIDTHS)]
        leaves = [Leaf("king", (), 2.0, _SCALE, 1.0, 3.0, known=True, notch=0.1, notch_rate=2 / 3)]
        for layer, (shape, width) in enumerate(zip(shapes, _WIDTHS, strict=True)):
            leaves += [Leaf(f"weights_{layer}", shape, scale=_SCALE), Leaf(f"biases_{layer}", (width,), scale=_SCALE)]
        return RealSpace(tuple(leaves))

    def _unpacked(self, genomes: FixedShapeGenomes) -> dict[str, np.ndarray]:
        """Returns the params, with the first layer as a matrix that is zero outside each window."""
        first = np.zeros((len(genomes), *_SEES.shape), np.float32)
        first[:, _SEES] = genomes.leaves["weights_0"]
        return genomes.arrays() | {"weights_0": first}

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> dict[str, np.ndarray]:
        params = self._unpacked(genomes)
        for name in ("weights_0", "biases_0", "weights_2", "biases_2"):
            padding = [(0, 0)] * (params[name].ndim - 1) + [(0, -params[name].shape[-1] % _VECTOR)]
            params[name] = np.pad(params[name], padding)
        return params

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        men, kings, balances = jnp.split(features, [_SQUARES, 2 * _SQUARES], axis=-1)
        values, hidden = men + params["king"] * kings, []
        for layer, width in enumerate(_WIDTHS[:-1]):
            total = times(values, params[f"weights_{layer}"]) + params[f"biases_{layer}"]
            values = jnp.tanh(total)[..., :width]
            hidden.append(values)
        difference = balances[..., :1] + params["king"] * balances[..., 1:]
        return times(values, params["weights_3"]) + params["biases_3"] + difference, hidden, memory

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        leaves = {name: leaf[0] for name, leaf in self._unpacked(genome).items()}
        king, output = leaves["king"], self.inputs
        nodes = [Node("input")] * self.inputs + [Node("output", "identity", float(leaves["biases_3"][0]))]
        firsts = []
        for layer in range(3):
            firsts.append(len(nodes))
            nodes += [Node("hidden", "tanh", bias) for bias in leaves[f"biases_{layer}"].tolist()]
        square, window = np.nonzero(_SEES)
        blocks = [
            (square, firsts[0] + window, leaves["weights_0"][_SEES]),
            (_SQUARES + square, firsts[0] + window, king * leaves["weights_0"][_SEES]),
            (2 * _SQUARES + np.arange(2), np.full(2, output), np.array([1, king], np.float32)),
        ]
        for layer, (start, end) in enumerate(zip(firsts, [*firsts[1:], output], strict=True), start=1):
            source, target = np.indices(leaves[f"weights_{layer}"].shape).reshape(2, -1)
            blocks.append((start + source, end + target, leaves[f"weights_{layer}"].ravel()))
        source, target, weight = map(np.concatenate, zip(*blocks, strict=True))
        return Diagram(tuple(nodes), source, target, weight, np.zeros(len(weight), bool))

    def boards(self, genome: FixedShapeGenomes) -> list[BoardMap]:
        """Returns what a lone man adds on each square, and for each size the window that the next layer heeds most."""
        leaves = {name: leaf[0] for name, leaf in self._unpacked(genome).items()}
        lone_men = np.eye(_SQUARES + 1, self.inputs, dtype=np.float32)
        lone_men[_SQUARES] = 0
        values = np.asarray(self.apply(leaves, (), jnp.asarray(lone_men))[0])[:, 0]
        maps = [_on_board(f"A lone man (kings count {leaves['king']:.1f})", values[:-1] - values[-1])]
        heed = np.abs(leaves["weights_1"]).sum(axis=1)
        for side in range(3, 9):
            window = int(np.argmax(heed * [size == side for size, _, _ in WINDOWS]))
            weights = np.where(_SEES[:, window], leaves["weights_0"][:, window], np.nan)
            maps.append(_on_board(f"Most heeded {side} x {side} window", weights))
        return maps

    def further_figures(self, genome: FixedShapeGenomes, io: SeatIO) -> dict[str, Figure]:
        return {"boards": BoardsFigure(self.boards(genome))}


def _on_board(title: str, by_square: np.ndarray) -> BoardMap:
    values = np.full((8, 8), np.nan)
    values[_ROWS, _COLUMNS] = by_square
    return BoardMap(title, values[::-1, ::-1])


@dataclass(frozen=True)
class Spatial(EncodingSpec):
    """Checkers: Blondie24's network of 5,046 weights over 91 sub-squares, with an evolved king value."""

    default_optimizer: ClassVar[str] = "ep"
    only_for: ClassVar[str] = "checkers"

    def build(self, io: SeatIO) -> SpatialNetwork:
        io.check_squares("spatial")
        return SpatialNetwork(io.input_count, io.output_count)
