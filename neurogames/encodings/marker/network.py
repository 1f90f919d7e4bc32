"""The network that a ring describes: binary neurons that fire one after another and keep their state."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Diagram, Encoding, EncodingSpec, Figure, NetworkFigure, Node, SeatIO
from neurogames.encodings.marker.chromosome import HALF_RANGE, Links, RingSpace, Role, link_roles, read
from neurogames.encodings.sums import times, weighted_sum
from neurogames.errors import UserError
from neurogames.settings import setting
from neurogames.types import Numeric

_CAPACITIES = (16, 32, 64, 128, 256, 1024)


class Wiring(NamedTuple):
    """Weights are [from, to], but `inner` is [to, from]."""

    from_inputs: Numeric
    inner: Numeric
    to_outputs: Numeric
    initial: Numeric
    neurons: Numeric


class ChromosomeFigure(NamedTuple):
    roles: np.ndarray  # of each gene
    network: NetworkFigure


@dataclass(frozen=True)
class MarkerNetwork(Encoding):
    length: int
    spacing: int

    @property
    def space(self) -> RingSpace:
        return RingSpace(self.length)

    def capacity(self, genomes: FixedShapeGenomes) -> int:
        return _capacity(read(genomes, self.spacing).counts)

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> Wiring:
        counts, labels, initial, links, _ = read(genomes, self.spacing)
        count, capacity = len(genomes), max(capacity, _capacity(counts))
        roles = link_roles(links.key, links.label)
        reading, feeding, inner = (
            Links(*(column[roles == role] for column in links))
            for role in (Role.INPUT_LINK, Role.OUTPUT_LINK, Role.INNER_LINK)
        )
        exists = np.arange(labels.shape[1]) < counts[:, None]
        gaps = np.abs(np.where(exists, labels, 4 * HALF_RANGE)[inner.genome] - inner.label[:, None])
        closest = gaps.argmin(axis=1) if gaps.size else inner.neuron

        def matrix(some: Links, sources: np.ndarray, targets: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
            weights = np.zeros((count, *shape), np.float32)
            np.add.at(weights, (some.genome, sources, targets), some.weight.astype(np.float32) / HALF_RANGE)
            return weights

        sources = _unit(reading.key, reading.label, self.inputs)
        targets = _unit(feeding.key, -1 - feeding.label, self.outputs)
        return Wiring(
            matrix(reading, sources, reading.neuron, (self.inputs, capacity)),
            matrix(inner, inner.neuron, closest, (capacity, capacity)),
            matrix(feeding, feeding.neuron, targets, (capacity, self.outputs)),
            np.pad(initial > 0, [(0, 0), (0, capacity - initial.shape[1])]).astype(np.float32),
            counts.astype(np.uint32),
        )

    def start(self, params: Wiring, units: tuple[int, ...] = ()) -> Array:
        return jnp.broadcast_to(params.initial, (*units, len(params.initial)))

    def run(self, params: Wiring, memory: Array, features: Array) -> tuple[Array, list[Array], Array]:
        drive = times(features, params.from_inputs).T

        def fire(neuron: Array, state: Array) -> Array:
            """Computes one neuron. `state` is [neurons, units?], and holds this pass's values up to this neuron."""
            own_drive, weights = (
                lax.dynamic_index_in_dim(rows, neuron, keepdims=False) for rows in (drive, params.inner)
            )
            heard = weighted_sum(weights[:, None], state) if state.ndim > 1 else (weights * state).sum()
            return lax.dynamic_update_index_in_dim(state, (own_drive + heard > 0).astype(jnp.float32), neuron, 0)

        state = lax.fori_loop(jnp.uint32(0), params.neurons, fire, memory.T).T
        return times(state, params.to_outputs), [state], state

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        wiring = Wiring(*(leaf[0] for leaf in self.decode(genome)))
        first = self.inputs + self.outputs
        nodes = [Node("input")] * self.inputs + [Node("output", "identity")] * self.outputs
        nodes += [Node("hidden", "step", initial=state) for state in wiring.initial[: wiring.neurons].tolist()]
        blocks = []
        matrices = wiring.from_inputs, wiring.inner.T, wiring.to_outputs
        for weights, start, end in zip(matrices, (0, first, first), (first, first, self.inputs), strict=True):
            source, target = np.nonzero(weights)
            blocks.append((start + source, end + target, weights[source, target], (source >= target) & (start == end)))
        return Diagram.of_blocks(nodes, blocks)

    def figure(self, genome: FixedShapeGenomes, io: SeatIO) -> NetworkFigure:
        return NetworkFigure(self.graph(genome), io.features, io.outputs, is_tangled=True)

    def further_figures(self, genome: FixedShapeGenomes, io: SeatIO) -> dict[str, Figure]:
        return {"chromosome": ChromosomeFigure(read(genome, self.spacing).roles[0], self.figure(genome, io))}


def _unit(key: np.ndarray, label: np.ndarray, width: int) -> np.ndarray:
    """Returns which input or output a link means. A label alone reaches 128, so in a wider layer the key counts too."""
    return (label + HALF_RANGE * key.astype(int) * (width > HALF_RANGE)) % width


def _capacity(counts: np.ndarray) -> int:
    if counts.max() > _CAPACITIES[-1]:
        raise UserError(f"a ring describes {counts.max():,} neurons; the limit is {_CAPACITIES[-1]:,}.")
    return next(capacity for capacity in _CAPACITIES if capacity >= counts.max())


@dataclass(frozen=True)
class Marker(EncodingSpec):
    """A ring of integers in which markers delimit binary neurons; their number and wiring evolve."""

    genome_kind: ClassVar[str] = "integers"
    default_optimizer: ClassVar[str] = "ga"
    optimizer_settings: ClassVar[Mapping[str, Any]] = {
        "survival": 0.1,
        "tournament": 4,
        "crossover_rate": 0.8,
        "mutation_rate": 0.004,
    }

    length: int = setting(1000, "genes in the ring", low=10, high=20_000)
    spacing: int = setting(25, "a gene whose size is 1 modulo this starts a neuron, and 2 ends one", low=5, high=125)

    def build(self, io: SeatIO) -> MarkerNetwork:
        return MarkerNetwork(io.input_count, io.output_count, self.length, self.spacing)
