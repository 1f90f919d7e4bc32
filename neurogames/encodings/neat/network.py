"""Compiles a NEAT population to the graph runtime, with no loop over genomes or genes.

The networks compute what neat-python's do. In a feed-forward one, every link reads this pass's value. In a
recurrent one, every link between nodes reads the last pass's, and a node that nothing feeds stays zero.
"""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np
from jax import Array

from neurogames.encodings.contract import Diagram, Encoding, EncodingSpec, Node, SeatIO
from neurogames.encodings.graph_functions import ACTIVATION_NAMES, AGGREGATION_NAMES, BETWEEN_ZERO_AND_ONE, BOUNDED
from neurogames.encodings.graph_runtime import BUCKETS, GraphParams, GraphRuntime, Slots
from neurogames.encodings.neat.genomes import INPUT_ROW, GraphGenomes, depths, reachable
from neurogames.encodings.neat.pruning import without_weakest_links
from neurogames.encodings.neat.space import GraphSpace
from neurogames.errors import UserError
from neurogames.settings import setting

_PRUNED = -1
_GAIN_BELOW_SATURATION = 0.05


@dataclass(frozen=True)
class NeatNetwork(Encoding):
    recurrent: bool = False
    activations: tuple[str, ...] = ("tanh",)
    aggregations: tuple[str, ...] = ("sum",)
    output_activation: str | None = None
    prunes_champion: bool = field(default=False, compare=False)

    @property
    def _functions(self) -> tuple[tuple[str, ...], tuple[str, ...], str | None]:
        return self.activations, self.aggregations, self.output_activation

    @property
    def space(self) -> GraphSpace:
        return GraphSpace(self.inputs, self.outputs, self.recurrent, *self._functions)

    @property
    def runtime(self) -> GraphRuntime:
        return GraphRuntime(self.inputs, self.outputs, self.recurrent, *self._functions)

    @property
    def output_range(self) -> tuple[float, float]:
        return (0.0, 1.0) if (self.output_activation or self.activations[0]) in BETWEEN_ZERO_AND_ONE else (-1.0, 1.0)

    @property
    def has_bounded_outputs(self) -> bool:
        return (self.output_activation or self.activations[0]) in BOUNDED

    def linear_genome(self, weights: np.ndarray) -> GraphGenomes:
        gain = _GAIN_BELOW_SATURATION if self.has_bounded_outputs else 1.0
        return self.space.linear(weights, gain)

    def simplifications(self, genome: GraphGenomes) -> GraphGenomes | None:
        return without_weakest_links(genome, self.outputs) if self.prunes_champion else None

    def capacity(self, genomes: GraphGenomes) -> int:
        return _bucket(int(self._slots(_distinct_shapes(genomes))[0].max()) + 1 - self.outputs)

    def _slots(self, genomes: GraphGenomes) -> tuple[np.ndarray, np.ndarray]:
        """Returns each node's slot, or _PRUNED if no output depends on it; and the longest path that leads to it."""
        nodes = genomes.nodes
        sources, targets = genomes.inner_edges(enabled_only=True)
        is_output = nodes["id"] < self.outputs
        hidden = np.flatnonzero(reachable(is_output, targets, sources) & ~is_output)
        depth = np.zeros(len(nodes), int) if self.recurrent else depths(len(nodes), sources, targets)
        hidden = hidden[np.lexsort((nodes["id"][hidden], depth[hidden], nodes["genome"][hidden]))]
        owner = nodes["genome"][hidden]
        slots = np.where(is_output, nodes["id"], _PRUNED)
        slots[hidden] = self.outputs + np.arange(len(hidden)) - np.searchsorted(owner, owner)
        return slots, depth

    def _live_links(self, genomes: GraphGenomes, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns the live links' rows, their sources (an input's index, or `inputs` plus a slot) and their targets."""
        links = genomes.links
        target = slots[genomes.node_rows(links["genome"], links["target"])]
        live = np.flatnonzero(links["enabled"] & (target != _PRUNED))
        source = links["source"][live]
        rows = genomes.node_rows(links["genome"][live], source)
        return live, np.where(rows == INPUT_ROW, -1 - source, self.inputs + slots[rows]), target[live]

    def decode(self, genomes: GraphGenomes, capacity: int = 0) -> GraphParams:
        shapes = _distinct_shapes(genomes)
        (slots, depth), copies = self._slots(shapes), len(genomes) // len(shapes)
        is_hidden, owner = slots >= self.outputs, shapes.nodes["genome"]
        hidden_count, layers = np.bincount(owner[is_hidden], minlength=len(shapes)), np.zeros(len(shapes), int)
        np.maximum.at(layers, owner[is_hidden], depth[is_hidden] + 1)
        if not capacity or capacity < hidden_count.max():
            capacity = _bucket(int(hidden_count.max()))

        def placed(
            values: np.ndarray, shape: tuple[int, ...], dtype: type, rows: np.ndarray, *at: np.ndarray
        ) -> np.ndarray:
            """Returns an array for each genome, with these rows of a column of its table at these indices."""
            array: np.ndarray = np.zeros((copies, len(shapes), *shape), dtype)
            array.reshape(copies, -1)[:, np.ravel_multi_index(at, array.shape[1:])] = values.reshape(copies, -1)[
                :, rows
            ]
            return array.reshape(len(genomes), *shape)

        def by_slot(values: np.ndarray, dtype: type) -> np.ndarray:
            live = np.flatnonzero(slots != _PRUNED)
            return placed(values, (self.outputs + capacity,), dtype, live, owner[live], slots[live])

        links, source, target = self._live_links(shapes, slots)
        if not self.recurrent:
            source = np.where(source < self.inputs, source, source - self.outputs)

        def by_link(values: np.ndarray, dtype: type) -> np.ndarray:
            shape = self.runtime.sources(capacity), self.outputs + capacity
            return placed(values, shape, dtype, links, shapes.links["genome"][links], source, target)

        nodes, reads_links = genomes.nodes, self.aggregations != ("sum",)
        linked = by_link(genomes.links["enabled"], bool) if reads_links or self.recurrent else None
        numbers = by_slot(nodes["bias"], np.float32), by_slot(nodes["response"], np.float32)
        functions = by_slot(nodes["activation"], np.int32), by_slot(nodes["aggregation"], np.int32)
        silent = ~linked.any(axis=1) if linked is not None and self.recurrent else None
        return GraphParams(
            by_link(genomes.links["weight"], np.float32),
            linked if reads_links else None,
            Slots(*numbers, *functions, silent),
            *(np.tile(counts, copies).astype(np.int32) for counts in (hidden_count, layers)),
        )

    def start(self, params: GraphParams, units: tuple[int, ...] = ()) -> Array:
        return self.runtime.start(params, units)

    def run(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, list[Array], Array]:
        outputs, hidden, memory = self.runtime.run(params, memory, features)
        return outputs, [hidden], memory

    @property
    def runs_in_lanes(self) -> bool:
        return self.runtime.runs_in_lanes

    def apply_in_lanes(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array]:
        return self.runtime.run_in_lanes(params, memory, features)

    def graph(self, genome: GraphGenomes) -> Diagram:
        return self.graphs(genome)[0]

    def graphs(self, genomes: GraphGenomes) -> list[Diagram]:
        slots, _ = self._slots(genomes)
        rows, source, target = self._live_links(genomes, slots)
        links = genomes.links.take(rows)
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
        name = (role == "output" and self.output_activation) or ACTIVATION_NAMES[activation]
        return Node(role, name, bias, response, AGGREGATION_NAMES[aggregation], 0.0, is_silent)


def _distinct_shapes(genomes: GraphGenomes) -> GraphGenomes:
    """Returns the first genome alone if all have its structure, as those of one species of `cma_neat` do; else all."""
    count = len(genomes)
    if count == 1 or len(genomes.nodes) % count or len(genomes.links) % count:
        return genomes
    nodes, links = genomes.nodes.reshape(count, -1), genomes.links.reshape(count, -1)
    columns = (
        nodes["id"],
        links["source"],
        links["target"],
        links["enabled"],
        links["genome"] - np.arange(count)[:, None],
    )
    return genomes.take([0]) if all((column == column[0]).all() for column in columns) else genomes


def _bucket(hidden: int) -> int:
    if hidden > BUCKETS[-1]:
        raise UserError(f"a network has grown to {hidden:,} hidden nodes; the limit is {BUCKETS[-1]:,}.")
    return next(size for size in BUCKETS if size >= hidden)


@dataclass(frozen=True)
class Neat(EncodingSpec):
    """A network whose topology evolves with its weights, from a minimal start."""

    genome_kind: ClassVar[str] = "graph"
    default_optimizer: ClassVar[str] = "cma_neat"
    other_optimizers: ClassVar[tuple[str, ...]] = ("neat",)

    recurrent: bool = setting(False, "allow cycles; links between nodes then take one step each")
    activations: list[str] = setting(["tanh"], "new nodes get the first", choices=ACTIVATION_NAMES)
    aggregations: list[str] = setting(["sum"], "new nodes get the first", choices=AGGREGATION_NAMES)
    output_activation: str | None = setting(
        None, "of the outputs; as for other nodes if unset", choices=ACTIVATION_NAMES
    )
    prune_champion: bool = setting(False, "at the end, remove the links that validation shows to be idle")

    @property
    def has_memory(self) -> bool:
        return self.recurrent

    def build(self, io: SeatIO) -> NeatNetwork:
        if not self.activations or not self.aggregations:
            raise UserError("encoding.activations and encoding.aggregations each need at least one name.")
        functions = tuple(dict.fromkeys(self.activations)), tuple(dict.fromkeys(self.aggregations))
        return NeatNetwork(
            io.input_count, io.output_count, self.recurrent, *functions, self.output_activation, self.prune_champion
        )
