"""Fully connected layers: the multi-layer perceptron and the Elman network."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import DeferredParams, Diagram, Encoding, EncodingSpec, Node, SeatIO
from neurogames.encodings.reals import WIDTH, Leaf, RealSpace
from neurogames.encodings.sampled import deferred_arrays
from neurogames.encodings.sums import matrix_product, suits_lanes, times, times_in_lanes
from neurogames.errors import UserError
from neurogames.settings import setting
from neurogames.types import Memory, Params

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "tanh": jnp.tanh,
    "sigmoid": jax.nn.sigmoid,
    "relu": jax.nn.relu,
    "identity": lambda z: z,
}
MAX_WEIGHTS = 1_000_000
_HIDDEN_AXES = {"weights_0": 1, "biases_0": 0, "weights_1": 0}


@dataclass(frozen=True)
class DenseNetwork(Encoding):
    """Layer k has `weights_k` [from, to], `biases_k` and, if it is hidden and recurrent, `feedback_k`."""

    lockstep: ClassVar[bool] = True

    hidden: tuple[int, ...]
    activation: str = "tanh"
    output_activation: str = "identity"
    recurrent: bool = False
    weight_scale: float | None = None
    weight_limit: float = math.inf
    evolve_width: bool = False  # Then there is one hidden layer, and only its first `width` nodes count.

    @property
    def _widths(self) -> tuple[int, ...]:
        return self.inputs, *self.hidden, self.outputs

    def _feeds_back(self, layer: int) -> bool:
        return self.recurrent and layer < len(self.hidden)

    @property
    def space(self) -> RealSpace:
        leaves = []
        for layer, (fan_in, width) in enumerate(itertools.pairwise(self._widths)):
            shapes: dict[str, tuple[int, ...]] = {"weights": (fan_in, width), "biases": (width,)}
            if self._feeds_back(layer):
                shapes["feedback"] = (width, width)
            scale = self.weight_scale or 1 / math.sqrt(fan_in)
            bounds = -self.weight_limit, self.weight_limit
            leaves += [Leaf(f"{name}_{layer}", shape, 0.0, scale, *bounds) for name, shape in shapes.items()]
        if self.evolve_width:
            leaves = [leaf._replace(width_axis=_HIDDEN_AXES.get(leaf.name)) for leaf in leaves]
            leaves.append(Leaf(WIDTH, (), (1 + self.hidden[0]) // 2, 1.0, 1, self.hidden[0], notch=1, notch_rate=0.5))
        return RealSpace(tuple(leaves))

    @property
    def has_bounded_outputs(self) -> bool:
        return self.output_activation in ("tanh", "sigmoid")

    @property
    def output_range(self) -> tuple[float, float]:
        return (0.0, 1.0) if self.output_activation in ("sigmoid", "relu") else (-1.0, 1.0)

    @property
    def is_differentiable(self) -> bool:
        return not (self.recurrent or self.evolve_width)

    def linear_genome(self, weights: np.ndarray) -> FixedShapeGenomes | None:
        if self.hidden or self.output_activation != "identity":
            return None
        return self.space.load({"weights_0": weights[None], "biases_0": np.zeros((1, self.outputs))})

    def as_result(self, value: Array) -> Array:
        if self.output_activation in ("tanh", "sigmoid"):
            return jnp.clip(value * 2 / np.ptp(self.output_range), -1, 1)
        return super().as_result(value)

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> dict[str, np.ndarray]:
        params = genomes.arrays()
        if self.evolve_width:
            in_use = np.arange(self.hidden[0]) < params.pop(WIDTH).round()[:, None]
            params["weights_1"] = params["weights_1"] * in_use[..., None]
        return params

    def deferred(self, genomes: FixedShapeGenomes) -> DeferredParams | None:
        return None if self.evolve_width else deferred_arrays(genomes)

    def _narrowed(self, genome: FixedShapeGenomes) -> tuple["DenseNetwork", FixedShapeGenomes]:
        """Returns the same network without its unused nodes."""
        leaves = genome.arrays()
        width = round(float(leaves.pop(WIDTH)[0]))
        leaves |= {name: leaves[name].take(range(width), axis + 1) for name, axis in _HIDDEN_AXES.items()}
        return replace(self, hidden=(width,), evolve_width=False), FixedShapeGenomes(leaves)

    def start(self, params: Params, units: tuple[int, ...] = ()) -> tuple[Array, ...]:
        return tuple(jnp.zeros((*units, width), jnp.float32) for width in self.hidden if self.recurrent)

    def run(self, params: Params, memory: tuple[Array, ...], features: Array) -> tuple[Array, list[Array], Memory]:
        return self._run(params, memory, features, times)

    @property
    def runs_in_lanes(self) -> bool:
        return suits_lanes(max(self._widths), self.space.size)

    def apply_in_lanes(self, params: Params, memory: tuple[Array, ...], features: Array) -> tuple[Array, Memory]:
        outputs, _, memory = self._run(params, memory, features, times_in_lanes)
        return outputs, memory

    def apply_to_rows(self, params: Params, features: Array) -> Array:
        return self._run(params, self.start(params, features.shape[:-1]), features, matrix_product)[0]

    def _run(
        self, params: Params, memory: tuple[Array, ...], features: Array, times: Callable[[Array, Array], Array]
    ) -> tuple[Array, list[Array], Memory]:
        layers = [features]
        for layer in range(len(self.hidden) + 1):
            total = times(layers[-1], params[f"weights_{layer}"]) + params[f"biases_{layer}"]
            if self._feeds_back(layer):
                total += times(memory[layer], params[f"feedback_{layer}"])
            layers.append(ACTIVATIONS[self._activation_of(layer)](total))
        *hidden, outputs = layers[1:]
        return outputs, hidden, tuple(hidden) if self.recurrent else ()

    def _activation_of(self, layer: int) -> str:
        return self.activation if layer < len(self.hidden) else self.output_activation

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        if self.evolve_width:
            network, genome = self._narrowed(genome)
            return network.graph(genome)
        leaves = {name: leaf[0] for name, leaf in genome.leaves.items()}
        last = len(self.hidden)
        nodes = [Node("input")] * self.inputs
        first_node = {-1: 0}
        for layer in (last, *range(last)):
            first_node[layer] = len(nodes)
            kind = Node("output" if layer == last else "hidden", self._activation_of(layer))
            nodes += [kind._replace(bias=bias) for bias in leaves[f"biases_{layer}"].tolist()]

        def edges(weights: np.ndarray, source_layer: int, target_layer: int) -> tuple[np.ndarray, ...]:
            source, target = np.indices(weights.shape).reshape(2, -1)
            delayed = np.full(weights.size, source_layer == target_layer)
            return (
                source + first_node[source_layer],
                target + first_node[target_layer],
                weights.ravel(),
                delayed,
            )

        blocks = [edges(leaves[f"weights_{layer}"], layer - 1, layer) for layer in range(last + 1)]
        blocks += [edges(leaves[f"feedback_{layer}"], layer, layer) for layer in range(last) if self.recurrent]
        return Diagram.of_blocks(nodes, blocks)

    def size(self, genome: FixedShapeGenomes) -> tuple[int, int]:
        if self.evolve_width:
            return super().size(genome)
        return sum(self.hidden), sum(leaf.size for leaf in genome.leaves.values() if leaf.ndim == 3)


@dataclass(frozen=True)
class Mlp(EncodingSpec):
    """A multi-layer perceptron of fixed shape; its weights evolve."""

    default_optimizer: ClassVar[str] = "cma_es"
    recurrent: ClassVar[bool] = False

    hidden: list[int] = setting([8], "widths of the hidden layers", low=1, high=4096)
    activation: str = setting("tanh", "of hidden nodes", choices=tuple(ACTIVATIONS))
    output_activation: str = setting("identity", "of output nodes", choices=tuple(ACTIVATIONS))
    weight_scale: float | None = setting(None, "a typical weight; 1/sqrt(fan-in) if unset", low=1e-6, high=1e6)
    weight_limit: float | None = setting(None, "weights stay within plus or minus this", low=1e-6, high=1e6)
    evolve_width: bool = setting(False, "let an mlp's one hidden layer evolve its width, up to encoding.hidden")

    @property
    def has_memory(self) -> bool:
        return self.recurrent

    def build(self, io: SeatIO) -> DenseNetwork:
        if self.evolve_width and (self.recurrent or len(self.hidden) != 1):
            raise UserError("encoding.evolve_width needs an mlp with one hidden layer, as in encoding.hidden=[10].")
        if self.recurrent and not self.hidden:
            raise UserError("an rnn keeps its memory in hidden layers, so encoding.hidden cannot be empty.")
        network = DenseNetwork(
            io.input_count,
            io.output_count,
            tuple(self.hidden),
            self.activation,
            self.output_activation,
            self.recurrent,
            self.weight_scale,
            self.weight_limit or math.inf,
            self.evolve_width,
        )
        if network.space.size > MAX_WEIGHTS:
            raise UserError(
                f"encoding.hidden={self.hidden} makes {network.space.size:,} weights; the limit is {MAX_WEIGHTS:,}."
            )
        return network


@dataclass(frozen=True)
class Rnn(Mlp):
    """An Elman network: a perceptron whose hidden layers also read their own last values."""

    recurrent = True
