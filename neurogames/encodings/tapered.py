"""The chess evaluator of most small engines: a value for each piece on each square, in the opening and in the endgame.

    value = endgame + phase * (opening - endgame)

The phase falls from 1 to 0 as knights, bishops, rooks and queens leave the board. Values are in pawns. Any
features beyond the squares, such as mobility, have a weight for each stage too.
"""

from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import (
    PAWN_STEEPNESS,
    BoardMap,
    BoardsFigure,
    Diagram,
    Encoding,
    EncodingSpec,
    Figure,
    Node,
    SeatIO,
)
from neurogames.encodings.pvt import KINDS, MATERIAL, WING_FILES
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.encodings.sums import matrix_product, weighted_sum
from neurogames.settings import setting
from neurogames.types import Memory, Numeric, Params

STAGES = ("opening", "endgame")
_PLANES = 2 * len(KINDS)
_SQUARES = _PLANES * 64
_PHASE_BY_KIND = np.array([0, 1, 1, 2, 4, 0], np.float32) / 24
_PHASE = np.repeat(np.tile(_PHASE_BY_KIND, 2)[:, None], 64, axis=1)  # [planes, squares]
_MATERIAL = np.array([*MATERIAL.values(), 0], np.float32)
_MATERIAL_SCALE = 0.3


def _dot(values: Array, weights: Numeric) -> Array:
    return matrix_product(values, weights) if values.ndim > 1 else weighted_sum(weights, values)


@dataclass(frozen=True)
class TaperedEvaluator(Encoding):
    """An entry is the sum of terms for its piece, rank, file and square, so that one change can move a whole line.

    Both wings share their terms. The opponent's pieces read the tables from their own side.
    """

    lockstep: ClassVar[bool] = True
    counts_material: ClassVar[bool] = True

    square_scale: float
    line_scale: float

    @property
    def terms(self) -> int:
        """How many features lie between the squares and the balances of material."""
        return self.inputs - _SQUARES - len(MATERIAL)

    @property
    def space(self) -> RealSpace:
        each = len(STAGES), len(KINDS)
        leaves = [
            Leaf("material", each, scale=_MATERIAL_SCALE, known=True),
            Leaf("ranks", (*each, 8), scale=self.line_scale, known=True),
            Leaf("files", (*each, 4), scale=self.line_scale, known=True),
            Leaf("squares", (*each, 8, 4), scale=self.square_scale, known=True),
        ]
        if self.terms:
            leaves.append(Leaf("terms", (len(STAGES), self.terms), scale=self.line_scale, known=True))
        return RealSpace(tuple(leaves))

    @property
    def is_differentiable(self) -> bool:
        return True

    def as_result(self, value: Array) -> Array:
        return jnp.tanh(PAWN_STEEPNESS * value)

    def tables(self, genomes: FixedShapeGenomes) -> Numeric:
        """Returns [population, stage, kind, rank, file], with the material included."""
        leaves = genomes.leaves
        lines = leaves["ranks"][..., None] + leaves["files"][..., None, :]
        return ((_MATERIAL + leaves["material"])[..., None, None] + lines + leaves["squares"])[..., WING_FILES]

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> dict[str, Numeric]:
        tables = self.tables(genomes)
        planes = tables.__array_namespace__().concatenate([tables, -tables[..., ::-1, :]], axis=2)
        opening, endgame = (planes[:, stage].reshape(len(genomes), _PLANES, 64) for stage in range(len(STAGES)))
        terms = {"terms": genomes.leaves["terms"]} if self.terms else {}
        return {"endgame": endgame, "difference": opening - endgame, **terms}

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        squares, terms = features[..., :_SQUARES], features[..., _SQUARES : _SQUARES + self.terms]

        def total(weights: Numeric) -> Array:
            if features.ndim > 1:
                return matrix_product(squares, weights.ravel())
            return weighted_sum(weights, squares.reshape(_PLANES, 64)).reshape(4, 16).sum(axis=0).sum()

        endgame, difference = total(params["endgame"]), total(params["difference"])
        if self.terms:
            early, late = (_dot(terms, weights) for weights in params["terms"])
            endgame, difference = endgame + late, difference + early - late
        phase = jnp.clip(total(_PHASE), -1, 1)
        hidden = jnp.stack([phase, difference, phase * difference], axis=-1)
        return (endgame + phase * difference)[..., None], [hidden], memory

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        params = {name: leaf[0].ravel() for name, leaf in self.decode(genome).items()}
        output, phase, difference, product = self.inputs + np.arange(4)
        nodes = [Node("input")] * self.inputs + [Node("output", "identity"), Node("hidden", "clamped")]
        nodes += [Node("hidden", "identity"), Node("hidden", "identity", aggregation="product")]
        squares, phase_weights = np.arange(_SQUARES), _PHASE.ravel()
        counted = np.flatnonzero(phase_weights)
        blocks = [
            (squares, np.full(_SQUARES, output), params["endgame"]),
            (squares, np.full(_SQUARES, difference), params["difference"]),
            (counted, np.full(len(counted), phase), phase_weights[counted]),
            (np.array([phase, difference, product]), np.array([product, product, output]), np.ones(3)),
        ]
        if self.terms:
            terms, (early, late) = _SQUARES + np.arange(self.terms), genome.leaves["terms"][0]
            blocks += [
                (terms, np.full(self.terms, output), late),
                (terms, np.full(self.terms, difference), early - late),
            ]
        source, target, weight = map(np.concatenate, zip(*blocks, strict=True))
        return Diagram(tuple(nodes), source, target, weight, np.zeros(len(weight), bool), dialect="neat")

    def further_figures(self, genome: FixedShapeGenomes, io: SeatIO) -> dict[str, Figure]:
        """Shows each table about its mean."""
        maps = []
        for stage, tables in zip(STAGES, np.array(self.tables(genome)[0]), strict=True):
            tables[KINDS.index("pawn"), [0, 7]] = np.nan
            for kind, table in zip(KINDS, tables, strict=True):
                mean = np.nanmean(table)
                worth = f", worth {mean:.2f}" if kind in MATERIAL else ""
                maps.append(BoardMap(f"{stage.capitalize()} {kind}{worth}", (table - mean)[::-1]))
        return {"boards": BoardsFigure(maps)}


@dataclass(frozen=True)
class Tapered(EncodingSpec):
    """Chess: piece-square tables for the opening and the endgame, which start from the usual material values."""

    default_optimizer: ClassVar[str] = "open_es"
    only_for: ClassVar[str] = "chess"

    square_scale: float = setting(0.05, "a typical change to a table's entry, in pawns", low=1e-6, high=100)
    line_scale: float = setting(0.1, "the same for a whole rank or file of a table", low=1e-6, high=100)

    def build(self, io: SeatIO) -> TaperedEvaluator:
        io.check_squares("tapered")
        return TaperedEvaluator(io.input_count, io.output_count, self.square_scale, self.line_scale)
