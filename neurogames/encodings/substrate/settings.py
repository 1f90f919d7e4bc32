"""The two painters, on the same substrates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from neurogames.encodings.contract import EncodingSpec, SeatIO
from neurogames.encodings.dense import ACTIVATIONS, DenseNetwork
from neurogames.encodings.gp import Gp, functions
from neurogames.encodings.graph_functions import ACTIVATION_NAMES, AGGREGATION_NAMES
from neurogames.encodings.neat import Neat
from neurogames.encodings.substrate.layout import make_substrate, parse
from neurogames.encodings.substrate.network import CPPN_INPUTS, SubstrateNetwork, patches
from neurogames.errors import UserError
from neurogames.files.text import read_text
from neurogames.settings import setting

MAX_WEIGHTS = 10_000_000


@dataclass(frozen=True)
class _SubstrateSettings(EncodingSpec):
    uses_geometry: ClassVar[bool] = True

    hidden: list[int] = setting([3], "sides of the square hidden sheets", low=1, high=64)
    substrate: str | None = setting(None, "a file that places the nodes; the game's own places if unset")
    recurrent: bool = setting(False, "hidden sheets also read their own last values")
    activation: str = setting("tanh", "of the substrate's hidden nodes", choices=tuple(ACTIVATIONS))
    threshold: float = setting(0.2, "a smaller output of the painter means no link", low=0, high=0.99)
    largest_weight: float = setting(3.0, "what an output of 1 or more means", low=1e-6, high=1e6)

    def self_contained(self) -> Self:
        """Puts the substrate file's text in place of its path, so that a run outlives the file."""
        if self.substrate is None or "\n" in self.substrate:
            return self
        text = read_text(self.substrate, "substrate")
        if not any(parse(text)):
            raise UserError(f"the substrate file {self.substrate} places no nodes.")
        return replace(self, substrate=text.rstrip() + "\n")

    @property
    def has_memory(self) -> bool:
        return self.recurrent

    def _on_substrate(self, cppn: EncodingSpec, io: SeatIO) -> SubstrateNetwork:
        inputs, outputs, geometry = io.input_count, io.output_count, io.geometry
        substrate = make_substrate(inputs, outputs, geometry, self.hidden, self.self_contained().substrate or "")
        if self.recurrent and not substrate.hidden:
            raise UserError("a recurrent substrate keeps its memory in hidden sheets, so it needs one.")
        widths = tuple(map(len, substrate.hidden))
        dense = DenseNetwork(inputs, outputs, widths, self.activation, recurrent=self.recurrent)
        if dense.space.size > MAX_WEIGHTS:
            raise UserError(f"this substrate has {dense.space.size:,} weights; the limit is {MAX_WEIGHTS:,}.")
        built = cppn.build(SeatIO.of_size(len(CPPN_INPUTS), len(patches(substrate, self.recurrent))))
        return SubstrateNetwork(inputs, outputs, built, substrate, dense, self.threshold, self.largest_weight)


@dataclass(frozen=True)
class HyperNeat(_SubstrateSettings):
    """HyperNEAT: NEAT evolves a CPPN, which paints the weights of a network laid out in space."""

    genome_kind: ClassVar[str] = "graph"
    default_optimizer: ClassVar[str] = "neat"
    # One gene moves a whole pattern of weights, so mutations are few and small.
    optimizer_settings: ClassVar[Mapping[str, Any]] = {
        "target_species": 3,
        "max_stagnation": 30,
        "node_delete_prob": 0.01,
        "conn_delete_prob": 0.02,
        "activation_mutate_rate": 0.005,
        "weight_init_stdev": 0.15,
        "weight_mutate_rate": 0.3,
        "weight_mutate_power": 0.08,
        "weight_replace_rate": 0.005,
        "bias_init_stdev": 0.15,
        "bias_mutate_rate": 0.3,
        "bias_mutate_power": 0.05,
        "bias_replace_rate": 0.005,
    }

    activations: list[str] = setting(
        ["identity", "tanh", "gauss", "sin", "abs"], "of the CPPN's nodes", choices=ACTIVATION_NAMES
    )
    aggregations: list[str] = setting(["sum"], "of the CPPN's nodes", choices=AGGREGATION_NAMES)

    def build(self, io: SeatIO) -> SubstrateNetwork:
        return self._on_substrate(Neat(False, self.activations, self.aggregations), io)


@dataclass(frozen=True)
class HyperGp(_SubstrateSettings, Gp):
    """HyperGP: expression trees paint the weights of a network laid out in space."""

    functions: list[str] = setting(
        ["add", "subtract", "multiply", "sin", "cos", "atan", "sqrt", "abs", "gauss", "near"],
        "of the inner nodes",
        choices=functions.NAMES,
    )
    first_depth: int = setting(3, "the most levels of a first tree", low=2, high=10)
    max_depth: int = setting(5, "the most levels of any tree", low=2, high=100)
    max_size: int = setting(31, "the most nodes of any tree", low=3, high=1000)

    def build(self, io: SeatIO) -> SubstrateNetwork:  # type: ignore[override]
        trees = Gp(self.functions, self.constants, self.first_depth, self.max_depth, self.max_size)
        return self._on_substrate(trees, io)
