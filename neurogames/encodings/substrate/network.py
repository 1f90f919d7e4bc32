"""A dense network whose weights another encoding, the CPPN, computes from the places of their ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Diagram, Encoding, Figure, NetworkFigure, SeatIO, Space
from neurogames.encodings.dense import DenseNetwork
from neurogames.encodings.substrate.layout import Sheet, Substrate
from neurogames.sims.geometry import Place
from neurogames.types import Json, Memory, OwnGenomes, Params

CPPN_INPUTS = ("x1", "y1", "x2", "y2", "dx", "dy", "distance", "dot")
_LINKS_AT_ONCE, _GENOMES_AT_ONCE = 256, 8


class Patch(NamedTuple):
    """The links that one of the CPPN's outputs decides: from these rows of a leaf of the dense network."""

    name: str
    leaf: str
    rows: np.ndarray
    sources: Sheet
    targets: Sheet


def patches(substrate: Substrate, recurrent: bool) -> list[Patch]:
    """Returns each plane of inputs, each further layer, its feedback and its biases.

    A bias is a link from the centre.
    """
    found = []
    sheets = substrate.sheets
    names = ["inputs", *(f"hidden {layer}" for layer in range(1, len(sheets) - 1)), "outputs"]
    for layer, targets in enumerate(sheets[1:]):
        planes = np.array([place.plane for place in sheets[layer]])
        for plane in np.unique(planes):
            rows, source = np.flatnonzero(planes == plane), f"plane {plane}" if planes.any() else names[layer]
            sources = tuple(sheets[layer][row] for row in rows)
            found.append(Patch(f"{source} to {names[layer + 1]}", f"weights_{layer}", rows, sources, targets))
        if recurrent and layer < len(substrate.hidden):
            rows = np.arange(len(targets))
            found.append(Patch(f"{names[layer + 1]} to itself", f"feedback_{layer}", rows, targets, targets))
        found.append(Patch(f"bias of {names[layer + 1]}", f"biases_{layer}", np.arange(1), (Place(0, 0),), targets))
    return found


class SubstrateFigure(NamedTuple):
    network: "SubstrateNetwork"


class PatternsFigure(NamedTuple):
    network: "SubstrateNetwork"
    weights: dict[str, np.ndarray]  # of one decoded genome


@dataclass(frozen=True)
class SubstrateNetwork(Encoding):
    lockstep: ClassVar[bool] = True

    cppn: Encoding
    substrate: Substrate
    dense: DenseNetwork
    threshold: float
    largest_weight: float

    def __hash__(self) -> int:
        return hash((self.cppn, self.dense))  # Not the substrate, which is long.

    @property
    def space(self) -> Space:
        return self.cppn.space

    @cached_property
    def patches(self) -> list[Patch]:
        return patches(self.substrate, self.dense.recurrent)

    @property
    def cppn_names(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names of the CPPN's inputs and of its outputs."""
        return CPPN_INPUTS, tuple(patch.name for patch in self.patches)

    @cached_property
    def _questions(self) -> tuple[Array, Array]:
        """The CPPN's inputs for every link, and which output gives its weight, in batches: [batches, links, ...]."""
        inputs = np.concatenate([_painter_inputs(patch.sources, patch.targets) for patch in self.patches])
        outputs = np.repeat(np.arange(len(self.patches)), [len(one.sources) * len(one.targets) for one in self.patches])
        padding = -len(inputs) % _LINKS_AT_ONCE
        inputs, outputs = np.pad(inputs, [(0, padding), (0, 0)]), np.pad(outputs, (0, padding))
        return jax.device_put(
            (inputs.reshape(-1, _LINKS_AT_ONCE, inputs.shape[1]), outputs.reshape(-1, _LINKS_AT_ONCE))
        )

    def capacity(self, genomes: OwnGenomes) -> int:
        return self.cppn.capacity(genomes)

    def decode(self, genomes: OwnGenomes, capacity: int = 0) -> dict[str, np.ndarray]:
        answers = self._answers(self.cppn.decode(genomes, capacity), len(genomes))
        strength = np.maximum(np.abs(answers) - self.threshold, 0) * (self.largest_weight / (1 - self.threshold))
        weights, start = np.sign(answers) * strength, 0
        leaves = {leaf.name: np.zeros((len(genomes), *leaf.shape), np.float32) for leaf in self.dense.space.leaves}
        for patch in self.patches:
            end, shape = start + len(patch.rows) * len(patch.targets), (len(genomes), -1, len(patch.targets))
            leaves[patch.leaf].reshape(shape)[:, patch.rows] = weights[:, start:end].reshape(shape)
            start = end
        return leaves

    def _answers(self, params: Params, count: int) -> np.ndarray:
        """Returns the CPPN's outputs [population, links], in [-1, 1].

        It takes a fixed number of genomes at a time, so that one program serves.
        """
        size = _GENOMES_AT_ONCE if self._questions[1].size < 2**17 else 1
        groups = np.minimum(np.arange(count + -count % size), count - 1).reshape(-1, size)
        chosen = (jax.tree.map(lambda leaf, group=group: leaf[group], params) for group in groups)
        return np.concatenate([_paint(self.cppn, some, *self._questions) for some in chosen])[:count]

    def start(self, params: Params, units: tuple[int, ...] = ()) -> Memory:
        return self.dense.start(params, units)

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Sequence[Array], Memory]:
        return self.dense.run(params, memory, features)

    def graph(self, genome: OwnGenomes) -> Diagram:
        whole = self.dense.graph(FixedShapeGenomes(self.decode(genome)))
        columns = ("source", "target", "weight", "delayed")
        return whole._replace(**{name: getattr(whole, name)[whole.weight != 0] for name in columns})

    def size(self, genome: OwnGenomes) -> tuple[int, int]:
        links = sum(np.count_nonzero(leaf) for leaf in self.decode(genome).values() if leaf.ndim == 3)
        return sum(self.dense.hidden), int(links)

    @property
    def parameter_count(self) -> int:
        return self.dense.parameter_count

    @property
    def evolved_shape(self) -> tuple[int, int]:
        return self.cppn.evolved_shape

    def figure(self, genome: OwnGenomes, io: SeatIO) -> Figure:
        figure = self.cppn.figure(genome, SeatIO(io.sim, *self.cppn_names))
        return figure._replace(plays=False) if isinstance(figure, NetworkFigure) else figure

    def further_figures(self, genome: OwnGenomes, io: SeatIO) -> dict[str, Figure]:
        weights = {name: leaf[0] for name, leaf in self.decode(genome).items()}
        return {"substrate": SubstrateFigure(self), "patterns": PatternsFigure(self, weights)}

    def summary(self, genome: OwnGenomes, io: SeatIO) -> Json:
        return self.cppn.summary(genome, SeatIO(io.sim, *self.cppn_names))


def _painter_inputs(sources: Sheet, targets: Sheet) -> np.ndarray:
    start, end = np.broadcast_arrays(np.array(sources, np.float32)[:, None, :2], np.array(targets, np.float32)[:, :2])
    distance, dot = np.linalg.norm(end - start, axis=-1, keepdims=True), (start * end).sum(axis=-1, keepdims=True)
    return np.concatenate([start, end, end - start, distance, dot], axis=-1).reshape(-1, len(CPPN_INPUTS))


@partial(jax.jit, static_argnums=0)
def _paint(cppn: Encoding, population: OwnGenomes, inputs: Array, outputs: Array) -> Array:
    def one_genome(params: Params) -> Array:
        def one_batch(batch: tuple[Array, Array]) -> Array:
            values, _ = cppn.apply(params, cppn.start(params, (_LINKS_AT_ONCE,)), batch[0])
            return jnp.take_along_axis(values, batch[1][:, None], axis=1, mode="promise_in_bounds")

        return jnp.clip(lax.map(one_batch, (inputs, outputs)).ravel(), -1, 1)

    return lax.map(one_genome, population)
