"""Runs a network of any topology from padded arrays.

Nodes sit in slots: the outputs, then the hidden nodes in the order of evaluation. Each node has a row of
weights over everything that it could read:

    | inputs | hidden slots on this pass |    or, if `recurrent`,    | inputs | every slot on the last pass |

A node's value is activation(bias + response * aggregation(weighted sources)).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.encodings import graph_functions as functions
from neurogames.encodings.sums import suits_lanes, sum_in_pairs, weighted_sum
from neurogames.runtime.fusion import fusion_barrier
from neurogames.runtime.predication import is_predicated
from neurogames.types import Numeric, PyTree

BUCKETS = (6, 14, 40, 120, 360, 1024)
"""The hidden capacities that are compiled. Far apart, so that a growing population passes few of them."""
_LARGEST_BLOCK = 8
_MOST_UNROLLED = 14
_LARGEST_VALUE = 1e18


class Slots(NamedTuple):
    """One entry a slot. Fields that the runtime does not need are None."""

    weights: Numeric  # [slots, sources]
    linked: Numeric  # bool [slots, sources]
    bias: Numeric
    response: Numeric
    activation: Numeric  # an index into graph_functions.ACTIVATIONS
    aggregation: Numeric
    silent: Numeric  # bool: the node's value stays zero


class GraphParams(NamedTuple):
    slots: Slots
    hidden_count: Numeric


@dataclass(frozen=True)
class GraphRuntime:
    """Only the listed functions are compiled in."""

    inputs: int
    outputs: int
    activations: tuple[str, ...]
    aggregations: tuple[str, ...]
    recurrent: bool

    @property
    def limit(self) -> float | None:
        """The largest magnitude of a node's value.

        An infinity would reach, through a weight of zero, nodes that have no link to it.
        """
        can_overflow = "product" in self.aggregations or not set(self.activations) <= set(functions.BOUNDED)
        return _LARGEST_VALUE if can_overflow else None

    def sources(self, capacity: int) -> int:
        return self.inputs + self.outputs * self.recurrent + capacity

    def start(self, params: GraphParams, units: tuple[int, ...]) -> Array:
        return jnp.zeros((len(params.slots.bias) * self.recurrent, *units), jnp.float32)

    def run(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array, Array]:
        """Returns the outputs, the hidden slots and the new memory. Units are on the last axis here, as in features."""
        if not self.recurrent:
            return *self._in_order(params, features), memory
        weights = params.slots.weights
        total = _weighted(weights[:, : self.inputs], features) + _weighted(weights[:, self.inputs :], memory)
        values = self._fire(params.slots, total, jnp.concatenate([features, memory]))
        return values[: self.outputs], values[self.outputs :], values

    @property
    def runs_in_lanes(self) -> bool:
        slots, sources = self.outputs + BUCKETS[0], self.sources(BUCKETS[0])
        return self.aggregations == ("sum",) and suits_lanes(sources, slots * sources)

    def run_in_lanes(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array]:
        """Returns the outputs and the new memory of graphs side by side, which are on the last axis of every array.

        Graphs of any shapes fit together, since a missing link is a weight of zero. Each hidden slot in turn adds its
        value to the sums of all slots, until the largest graph has no more.
        """
        weights = params.slots.weights

        def weighted(values: Array, first: int) -> Array:
            return sum_in_pairs([weights[:, first + index] * value for index, value in enumerate(values)])

        totals = weighted(features, 0)
        if self.recurrent:
            values = self._activate(params.slots, totals + weighted(memory, self.inputs))
            return values[: self.outputs], values

        def pass_on(index: Array, totals: Array) -> Array:
            slot, total = _rows((params.slots, totals), self.outputs + index, 1)
            links = lax.dynamic_index_in_dim(weights, self.inputs + index, axis=1, keepdims=False)
            return totals + fusion_barrier(self._activate(slot, total)) * links

        totals = lax.fori_loop(jnp.uint32(0), jnp.uint32(params.hidden_count.max()), pass_on, totals)
        return self._activate(*_rows((params.slots, totals), 0, self.outputs)), memory

    def _in_order(self, params: GraphParams, features: Array) -> tuple[Array, Array]:
        """Evaluates the live hidden nodes one by one, then all outputs at once.

        An accelerator waits for the host at each turn of a loop whose length is data. So under predication every slot
        is evaluated; nothing reads the spare ones but through a weight of zero.
        """
        capacity = len(params.slots.bias) - self.outputs
        block = max(size for size in range(1, _LARGEST_BLOCK + 1) if capacity % size == 0)

        def fire(first: Array, count: int, hidden: Array, filled: Array) -> Array:
            """Sums only the blocks of hidden slots that hold a value, so that padding costs nothing."""

            def weights(column: Array | int, width: int) -> Array:
                corner = jnp.uint32(first), jnp.uint32(column)
                return lax.dynamic_slice(params.slots.weights, corner, (count, width))

            def add_block(index: Array, total: Array) -> Array:
                values = lax.dynamic_slice_in_dim(hidden, index * block, block)
                return total + _weighted(weights(self.inputs + index * block, block), values)

            from_inputs = _weighted(weights(0, self.inputs), features)
            total = _repeat(add_block, from_inputs, jnp.uint32(filled + block - 1) // block, capacity // block)
            return self._fire(_rows(params.slots, first, count), total, jnp.concatenate([features, hidden]))

        def fire_hidden(index: Array, hidden: Array) -> Array:
            return lax.dynamic_update_slice_in_dim(hidden, fire(self.outputs + index, 1, hidden, index), index, axis=0)

        live, blank = jnp.uint32(params.hidden_count), jnp.zeros((capacity, *features.shape[1:]), jnp.float32)
        hidden = _repeat(fire_hidden, blank, live, capacity)
        return fire(jnp.uint32(0), self.outputs, hidden, live), hidden

    def _fire(self, slots: Slots, total: Array, sources: Array) -> Array:
        """Returns the values of these slots, [slots, units?]. `total` is their weighted sum of the sources."""

        def aggregated(name: str) -> Array:
            return functions.AGGREGATIONS[name](sources.T[..., None, :] * slots.weights, slots.linked).T

        totals = {name: total if name == "sum" else aggregated(name) for name in self.aggregations}
        slots = jax.tree.map(lambda column: column.reshape(column.shape + (1,) * (sources.ndim - 1)), slots)
        return self._activate(slots, _select(totals, slots.aggregation, functions.AGGREGATION_NAMES))

    def _activate(self, slots: Slots, aggregated: Array) -> Array:
        z = slots.bias + slots.response * aggregated
        results = {name: functions.ACTIVATIONS[name](z) for name in self.activations}
        values = _select(results, slots.activation, functions.ACTIVATION_NAMES)
        if self.limit:
            values = jnp.clip(jnp.where(jnp.isnan(values), 0.0, values), -self.limit, self.limit)
        return values if slots.silent is None else jnp.where(slots.silent, 0.0, values)


def _rows(arrays: PyTree, first: Array | int, count: int) -> PyTree:
    return jax.tree.map(lambda array: lax.dynamic_slice_in_dim(array, first, count), arrays)


def _repeat(step: Callable[[Array, Array], Array], start: Array, needed: Array, most: int) -> Array:
    """Takes as many steps as are needed, or under predication the most that can be."""
    if is_predicated():
        return lax.fori_loop(0, most, step, start, unroll=most <= _MOST_UNROLLED)
    return lax.fori_loop(jnp.uint32(0), needed, step, start)


def _weighted(weights: Array, values: Array) -> Array:
    """Returns the sums [slots, units?], from weights [slots, sources] and values [sources, units?]."""
    return weighted_sum(weights.T[..., None] if values.ndim > 1 else weights.T, values[:, None])


def _select(results: dict[str, Array], choice: Array, names: tuple[str, ...]) -> Array:
    (_, chosen), *others = results.items()
    for name, result in others:
        chosen = jnp.where(choice == names.index(name), result, chosen)
    return chosen
