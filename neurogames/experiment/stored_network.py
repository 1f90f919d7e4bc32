"""A champion of a plug-in encoding also stores its graph, so that it can be run and drawn without the plug-in."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings import Diagram, Encoding, Genomes, Leaf, Node, RealSpace
from neurogames.encodings.circuit import Circuit, Unit, circuit_of
from neurogames.encodings.graph_functions import ACTIVATIONS, AGGREGATIONS
from neurogames.types import Memory, Packed, Params

_ACTIVATIONS: dict[str, Callable[[Array], Array]] = ACTIVATIONS | {
    "step": lambda z: (z > 0).astype(jnp.float32),
    "sine": jnp.sin,
    "cos": jnp.cos,
    "atan": jnp.arctan,
    "sqrt": lambda z: jnp.sqrt(jnp.abs(z)),
}
_COLUMNS = ("source", "target", "weight", "delayed")


def packed_network(encoding: Encoding, genome: Genomes) -> Packed:
    """Returns what `StoredNetwork.unpack` needs, for a population of one."""
    diagram = encoding.graph(genome)
    return {
        "nodes": [
            [value.item() if isinstance(value, np.generic) else value for value in node] for node in diagram.nodes
        ],
        **{name: np.asarray(column) for name, column in diagram._asdict().items() if name in _COLUMNS},
        "dialect": diagram.dialect,
        "limit": diagram.limit,
        "output_range": list(encoding.output_range),
        "has_bounded_outputs": encoding.has_bounded_outputs,
    }


@dataclass(frozen=True, eq=False)
class StoredNetwork(Encoding):
    """One fixed network, which ignores its genome. Its memory is every node's value from the last pass."""

    diagram: Diagram
    stored: Mapping[str, Any]

    __eq__, __hash__ = object.__eq__, object.__hash__

    @classmethod
    def unpack(cls, stored: Packed) -> Self:
        nodes = tuple(Node(*node) for node in stored["nodes"])
        source, target, weight, delayed = (stored[name] for name in _COLUMNS)
        diagram = Diagram(nodes, source, target, weight, delayed, stored["dialect"], stored["limit"])
        roles = [node.role for node in nodes]
        return cls(roles.count("input"), roles.count("output"), diagram, stored)

    @property
    def space(self) -> RealSpace:
        return RealSpace((Leaf("unused", (1,)),))

    @property
    def output_range(self) -> tuple[float, float]:
        low, high = self.stored["output_range"]
        return low, high

    @property
    def has_bounded_outputs(self) -> bool:
        return bool(self.stored["has_bounded_outputs"])

    @cached_property
    def _circuit(self) -> Circuit:
        return circuit_of(self.diagram)

    def graph(self, genome: Genomes) -> Diagram:
        return self.diagram

    def decode(self, genomes: Genomes, capacity: int = 0) -> Params:
        return genomes.arrays()

    def start(self, params: Params, units: tuple[int, ...] = ()) -> Memory:
        if not self.diagram.delayed.any():
            return ()
        initial = np.zeros(self._circuit.size, np.float32)
        initial[: len(self.diagram.nodes)] = [node.initial for node in self.diagram.nodes]
        return jnp.broadcast_to(initial, (*units, len(initial)))

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Sequence[Array], Memory]:
        count, is_recurrent = self._circuit.size, self.diagram.delayed.any()
        values = jnp.zeros((*features.shape[:-1], count), jnp.float32).at[..., : self.inputs].set(features)
        before = memory if is_recurrent else values
        for level in self._circuit.levels:
            alike = defaultdict(list)
            for unit in level:
                alike[unit.aggregation, unit.activation].append(unit)
            sources = jnp.concatenate([values, before], axis=-1)
            for units in alike.values():
                values = values.at[..., np.array([unit.number for unit in units])].set(self._fire(units, sources))
        first_hidden = self.inputs + self.outputs
        outputs, hidden = values[..., self.inputs : first_hidden], values[..., first_hidden : len(self.diagram.nodes)]
        return outputs, [hidden], values if is_recurrent else ()

    def _fire(self, units: list[Unit], sources: Array) -> Array:
        """Returns the values of units that have the same functions. `sources` are this pass's, then the last one's."""
        shape = len(units), max(1, *(len(unit.links) for unit in units))
        columns, weights, is_linked = np.zeros(shape, int), np.zeros(shape, np.float32), np.zeros(shape, bool)
        for row, unit in enumerate(units):
            for place, (source, weight, delayed) in enumerate(unit.links):
                columns[row, place] = source + self._circuit.size if delayed else source
                weights[row, place], is_linked[row, place] = weight, True
        terms = jnp.where(is_linked, sources[..., columns] * weights, 0)
        if units[0].aggregation == "divide":
            totals = jnp.where(abs(terms[..., 1]) < 1e-9, 1, terms[..., 0] / terms[..., 1])
        else:
            totals = AGGREGATIONS[units[0].aggregation](terms, jnp.broadcast_to(is_linked, terms.shape))
        bias, response = np.array([(unit.bias, unit.response) for unit in units], np.float32).T
        fired, limit = _ACTIVATIONS[units[0].activation](bias + response * totals), self.diagram.limit
        return fired if limit is None else jnp.clip(jnp.nan_to_num(fired), -limit, limit)
