"""The chess evaluator of Fogel, Hays, Hahn and Quon (2004), in pawns.

    value = material + a positional value table for each kind of piece + three small networks

Each network is 16-10-1 and reads one region, where a square holds its piece's value, negative for the opponent's.
"""

from dataclasses import dataclass
from typing import ClassVar

import jax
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
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.encodings.sums import weighted_sum
from neurogames.errors import UserError
from neurogames.settings import setting
from neurogames.types import Memory, Params

MATERIAL = {"pawn": 1.0, "knight": 3.0, "bishop": 3.0, "rook": 5.0, "queen": 9.0}
KINDS = (*MATERIAL, "king")
KING_INPUT = 10.0
"""What a king reads to the networks. Its material always cancels."""
_BOARD = np.arange(64).reshape(8, 8)
REGIONS = {"back": _BOARD[:2].ravel(), "front": _BOARD[6:].ravel(), "middle": _BOARD[2:6, 2:6].ravel()}
_SQUARES = np.stack(list(REGIONS.values()))  # [regions, 16]
_HIDDEN = 10
_NETWORK_REACH = 0.5
"""The most that one network adds or takes away."""
_PLANES = 2 * len(KINDS)
WING_FILES = np.array([0, 1, 2, 3, 3, 2, 1, 0])


@dataclass(frozen=True)
class TableEvaluator(Encoding):
    """Tables are [kind, rank, file] from the owner's side. The opponent's pieces read them from theirs."""

    lockstep: ClassVar[bool] = True
    counts_material: ClassVar[bool] = True

    square_scale: float
    line_scale: float
    network_scale: float

    @property
    def space(self) -> RealSpace:
        kinds, regions = len(KINDS), len(REGIONS)
        leaves = [Leaf(kind, (), value, 0.05, 0.0, known=True) for kind, value in MATERIAL.items()]
        leaves.append(Leaf("tables", (kinds, 8, 8), scale=self.square_scale, known=True))
        if self.line_scale:
            leaves += [
                Leaf("ranks", (kinds, 8), scale=self.line_scale),
                Leaf("files", (kinds, 4), scale=self.line_scale),
            ]
        shapes = {
            "weights_0": (16, regions, _HIDDEN),
            "biases_0": (regions, _HIDDEN),
            "weights_1": (_HIDDEN, regions),
            "biases_1": (regions,),
        }
        return RealSpace((*leaves, *(Leaf(name, shape, scale=self.network_scale) for name, shape in shapes.items())))

    @property
    def is_differentiable(self) -> bool:
        return True

    def as_result(self, value: Array) -> Array:
        return jnp.tanh(PAWN_STEEPNESS * value)

    def tables(self, genomes: FixedShapeGenomes) -> np.ndarray:
        """Returns the piece-square tables [population, kind, rank, file]. A file's term serves both wings."""
        leaves = genomes.leaves
        if not self.line_scale:
            return leaves["tables"]
        files = leaves["files"][..., WING_FILES]
        return leaves["tables"] + leaves["ranks"][..., None] + files[..., None, :]

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> dict[str, np.ndarray]:
        count, xp = len(genomes), genomes.leaves["tables"].__array_namespace__()  # NumPy's, or JAX's for a learner
        material = xp.stack([genomes.leaves[kind] for kind in MATERIAL], axis=1)
        inputs = xp.pad(material, [(0, 0), (0, 1)], constant_values=KING_INPUT)
        tables = self.tables(genomes)
        return {
            "material": material,
            "planes": xp.concatenate([tables, -tables[:, :, ::-1]], axis=1).reshape(count, _PLANES, 64),
            "inputs": xp.concatenate([inputs, -inputs], axis=1),
            **{name: leaf for name, leaf in genomes.leaves.items() if name.startswith(("weights", "biases"))},
        }

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        if features.ndim > 1:
            return jax.vmap(lambda row: self.run(params, memory, row))(features)
        planes, balances = features[: _PLANES * 64].reshape(_PLANES, 64), features[_PLANES * 64 :]
        by_square = weighted_sum(params["planes"], planes).reshape(8, 8)
        pieces = weighted_sum(params["inputs"][:, None], planes)
        hidden = jax.nn.sigmoid(weighted_sum(params["weights_0"], pieces[_SQUARES.T, None]) + params["biases_0"])
        opinions = jnp.tanh(weighted_sum(params["weights_1"], hidden.T) + params["biases_1"])
        value = weighted_sum(params["material"], balances) + by_square.sum() + _NETWORK_REACH * opinions.sum()
        return value[None], [hidden.ravel(), opinions], memory

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        params = {name: leaf[0] for name, leaf in self.decode(genome).items()}
        output, first_hidden = self.inputs, self.inputs + 1
        first_opinion = first_hidden + len(REGIONS) * _HIDDEN
        nodes = [Node("input")] * self.inputs + [Node("output", "identity")]
        nodes += [Node("hidden", "sigmoid", bias) for bias in params["biases_0"].ravel().tolist()]
        nodes += [Node("hidden", "tanh", bias) for bias in params["biases_1"].tolist()]
        plane, place, region, unit = np.indices((_PLANES, *params["weights_0"].shape)).reshape(4, -1)
        seen = params["inputs"][plane] * params["weights_0"][place, region, unit]
        hidden, regions = np.arange(len(REGIONS) * _HIDDEN), np.arange(len(REGIONS))
        blocks = [
            (np.arange(self.inputs), np.full(self.inputs, output), np.append(params["planes"], params["material"])),
            (64 * plane + _SQUARES[region, place], first_hidden + _HIDDEN * region + unit, seen),
            (first_hidden + hidden, first_opinion + hidden // _HIDDEN, params["weights_1"].T.ravel()),
            (first_opinion + regions, np.full(len(regions), output), np.full(len(regions), _NETWORK_REACH)),
        ]
        source, target, weight = map(np.concatenate, zip(*blocks, strict=True))
        return Diagram(tuple(nodes), source, target, weight, np.zeros(len(weight), bool))

    def boards(self, genome: FixedShapeGenomes) -> list[BoardMap]:
        """Returns each table about its mean, and what each network makes of one more pawn on its empty region."""
        leaves = {name: leaf[0] for name, leaf in genome.leaves.items()}
        maps = []
        for kind, table in zip(KINDS, self.tables(genome)[0].copy(), strict=True):
            if kind == "pawn":
                table[[0, 7]] = np.nan
            mean = np.nanmean(table)
            worth = f", worth {leaves[kind] + mean:.2f}" if kind in MATERIAL else ""
            maps.append(BoardMap(f"{kind.capitalize()}{worth}", (table - mean)[::-1]))
        params = {name: leaf[0] for name, leaf in self.decode(genome).items()}
        lone_pawns = np.eye(65, self.inputs, dtype=np.float32)
        lone_pawns[64] = 0
        opinions = np.asarray(self.run(params, (), jnp.asarray(lone_pawns))[1][1])
        for region, (name, squares) in enumerate(REGIONS.items()):
            values = np.full(64, np.nan)
            values[squares] = _NETWORK_REACH * (opinions[squares, region] - opinions[64, region])
            maps.append(BoardMap(f"The {name} network", values.reshape(8, 8)[::-1]))
        return maps

    def further_figures(self, genome: FixedShapeGenomes, io: SeatIO) -> dict[str, Figure]:
        return {"boards": BoardsFigure(self.boards(genome))}


@dataclass(frozen=True)
class Pvt(EncodingSpec):
    """Chess: evolved material, positional value tables, and three small networks on regions of the board."""

    default_optimizer: ClassVar[str] = "sep_cma_es"
    only_for: ClassVar[str] = "chess"

    square_scale: float = setting(0.02, "a typical change to a table's entry, in pawns", low=1e-6, high=100)
    line_scale: float = setting(0.1, "the same for a whole rank or file of a table; 0 for none", low=0, high=100)
    network_scale: float = setting(0.025, "a typical weight of the networks", low=1e-6, high=100)

    def build(self, io: SeatIO) -> TableEvaluator:
        if io.input_count != _PLANES * 64 + len(MATERIAL):
            raise UserError("encoding pvt reads the board's squares alone, so it needs task.inputs=squares.")
        return TableEvaluator(io.input_count, io.output_count, self.square_scale, self.line_scale, self.network_scale)
