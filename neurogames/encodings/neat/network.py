"""Compiles a NEAT population to the graph runtime, with no loop over genomes or genes.

The networks compute what neat-python's do. In a feed-forward one, every link reads this pass's value. In a
recurrent one, every link between nodes reads the last pass's, and a node that nothing feeds stays zero.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from jax import Array

from neurogames.encodings.contract import Diagram, Encoding, EncodingSpec, Node, SeatIO
from neurogames.encodings.graph_functions import ACTIVATION_NAMES, AGGREGATION_NAMES, BETWEEN_ZERO_AND_ONE, BOUNDED
from neurogames.encodings.graph_runtime import BUCKETS, GraphParams, GraphRuntime, Slots
from neurogames.encodings.neat.genomes import INPUT_ROW, GraphGenomes, depths, reachable
from neurogames.encodings.neat.space import GraphSpace
from neurogames.errors import UserError
from neurogames.settings import setting

_PRUNED = -1


@dataclass(frozen=True)
class NeatNetwork(Encoding):
    recurrent: bool = False
    activations: tuple[str, ...] = ("tanh",)
    aggregations: tuple[str, ...] = ("sum",)

    @property
    def space(self) -> GraphSpace:
        return GraphSpace(self.inputs, self.outputs, self.recurrent, self.activations, self.aggregations)

    @property
    def runtime(self) -> GraphRuntime:
        return GraphRuntime(self.inputs, self.outputs, self.activations, self.aggregations, self.recurrent)

    @property
    def output_range(self) -> tuple[float, float]:
        return (0.0, 1.0) if self.activations[0] in BETWEEN_ZERO_AND_ONE else (-1.0, 1.0)

    @property
    def has_bounded_outputs(self) -> bool:
        return self.activations[0] in BOUNDED

    def capacity(self, genomes: GraphGenomes) -> int:
        return _bucket(int(self._slots(genomes).max()) + 1 - self.outputs)

    def _slots(self, genomes: GraphGenomes) -> np.ndarray:
        """Returns each node's slot, or _PRUNED if no output depends on it."""
        nodes = genomes.nodes
        sources, targets = genomes.inner_edges(enabled_only=True)
        is_output = nodes["id"] < self.outputs
        hidden = np.flatnonzero(reachable(is_output, targets, sources) & ~is_output)
        depth = np.zeros(len(nodes), int) if self.recurrent else depths(len(nodes), sources, targets)
        hidden = hidden[np.lexsort((nodes["id"][hidden], depth[hidden], nodes["genome"][hidden]))]
        owner = nodes["genome"][hidden]
        slots = np.where(is_output, nodes["id"], _PRUNED)
        slots[hidden] = self.outputs + np.arange(len(hidden)) - np.searchsorted(owner, owner)
        return slots

    def _live_links(self, genomes: GraphGenomes, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns the links in use, their sources (an input's index, or `inputs` plus a slot) and their targets."""
        links = genomes.links.compress(genomes.links["enabled"])
        target = slots[genomes.node_rows(links["genome"], links["target"])]
        links, target = links.compress(target != _PRUNED), target[target != _PRUNED]
        rows = genomes.node_rows(links["genome"], links["source"])
        return links, np.where(rows == INPUT_ROW, -1 - links["source"], self.inputs + slots[rows]), target

    def decode(self, genomes: GraphGenomes, capacity: int = 0) -> GraphParams:
        slots = self._slots(genomes)
        hidden_count = np.bincount(genomes.nodes["genome"][slots >= self.outputs], minlength=len(genomes))
        capacity = max(capacity, _bucket(int(hidden_count.max())))
        shape = len(genomes), self.outputs + capacity

        links, column, target = self._live_links(genomes, slots)
        if not self.recurrent:
            column = np.where(column < self.inputs, column, column - self.outputs)
        weights = np.zeros((*shape, self.runtime.sources(capacity)), np.float32)
        weights[links["genome"], target, column] = links["weight"]
        linked = silent = None
        if self.aggregations != ("sum",):
            linked = np.zeros(weights.shape, bool)
            linked[links["genome"], target, column] = True
        if self.recurrent:
            silent = np.ones(shape, bool)
            silent[links["genome"], target] = False

        nodes, live = genomes.nodes, slots != _PRUNED

        def by_slot(column: np.ndarray, dtype: type) -> np.ndarray:
            values: np.ndarray = np.zeros(shape, dtype)
            values[nodes["genome"][live], slots[live]] = column[live]
            return values

        numbers = by_slot(nodes["bias"], np.float32), by_slot(nodes["response"], np.float32)
        functions = by_slot(nodes["activation"], np.int32), by_slot(nodes["aggregation"], np.int32)
        return GraphParams(Slots(weights, linked, *numbers, *functions, silent), hidden_count.astype(np.int32))

    def start(self, params: GraphParams, units: tuple[int, ...] = ()) -> Array:
        return self.runtime.start(params, units)

    def run(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, list[Array], Array]:
        outputs, hidden, memory = self.runtime.run(params, memory, features.T)
        return outputs.T, [hidden.T], memory

    @property
    def runs_in_lanes(self) -> bool:
        return self.runtime.runs_in_lanes

    def apply_in_lanes(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array]:
        return self.runtime.run_in_lanes(params, memory, features)

    def graph(self, genome: GraphGenomes) -> Diagram:
        return self.graphs(genome)[0]

    def graphs(self, genomes: GraphGenomes) -> list[Diagram]:
        slots = self._slots(genomes)
        links, source, target = self._live_links(genomes, slots)
        live, slots = genomes.nodes.compress(slots != _PRUNED), slots[slots != _PRUNED]
        live = live[np.lexsort((slots, live["genome"]))]
        node_starts, link_starts = (
            np.searchsorted(table["genome"], range(len(genomes) + 1)) for table in (live, links)
        )
        is_silent = np.full(len(live), self.recurrent)
        is_silent[node_starts[links["genome"]] + target] = False
        nodes = [self._node(*row) for row in zip(live.tolist(), is_silent.tolist(), strict=True)]
        columns = source, self.inputs + target, links["weight"], (source >= self.inputs) & self.recurrent
        inputs, limit, diagrams = [Node("input")] * self.inputs, self.runtime.limit, []
        for index in range(len(genomes)):
            own_nodes = nodes[node_starts[index] : node_starts[index + 1]]
            sources, targets, weights, delays = (one[link_starts[index] : link_starts[index + 1]] for one in columns)
            diagrams.append(Diagram((*inputs, *own_nodes), sources, targets, weights, delays, "neat", limit))
        return diagrams

    def _node(self, row: tuple[int, int, float, float, int, int], is_silent: bool) -> Node:
        """Returns the node of a row of the table of nodes."""
        _, node_id, bias, response, activation, aggregation = row
        role: Literal["output", "hidden"] = "output" if node_id < self.outputs else "hidden"
        return Node(role, ACTIVATION_NAMES[activation], bias, response, AGGREGATION_NAMES[aggregation], 0.0, is_silent)


def _bucket(hidden: int) -> int:
    if hidden > BUCKETS[-1]:
        raise UserError(f"a network has grown to {hidden:,} hidden nodes; the limit is {BUCKETS[-1]:,}.")
    return next(size for size in BUCKETS if size >= hidden)


@dataclass(frozen=True)
class Neat(EncodingSpec):
    """A network whose topology evolves with its weights, from a minimal start."""

    genome_kind: ClassVar[str] = "graph"
    default_optimizer: ClassVar[str] = "neat"

    recurrent: bool = setting(False, "allow cycles; links between nodes then take one step each")
    activations: list[str] = setting(["tanh"], "new nodes get the first", choices=ACTIVATION_NAMES)
    aggregations: list[str] = setting(["sum"], "new nodes get the first", choices=AGGREGATION_NAMES)

    @property
    def has_memory(self) -> bool:
        return self.recurrent

    def build(self, io: SeatIO) -> NeatNetwork:
        if not self.activations or not self.aggregations:
            raise UserError("encoding.activations and encoding.aggregations each need at least one name.")
        functions = tuple(dict.fromkeys(self.activations)), tuple(dict.fromkeys(self.aggregations))
        return NeatNetwork(io.input_count, io.output_count, self.recurrent, *functions)
