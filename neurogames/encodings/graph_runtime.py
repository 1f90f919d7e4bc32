"""Runs a network of any topology from padded arrays.

Nodes sit in slots: the outputs, then the hidden nodes in the order of evaluation. Each slot has a column of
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
from neurogames.encodings.sums import suits_lanes, times, times_in_lanes, weighted_sum
from neurogames.runtime.fusion import fusion_barrier
from neurogames.runtime.predication import is_predicated
from neurogames.types import Numeric, PyTree

BUCKETS = (8, 16, 40, 120, 360, 1024)
"""The hidden capacities that are compiled. Far apart, so that a growing population passes few of them."""
_LARGEST_BLOCK = 8
_MOST_UNROLLED = 16
_MOST_IN_WAVES, _SLOTS_A_NODE = 40, 4
"""A wave over so many slots takes about as long as firing one node alone."""
_LARGEST_VALUE = 1e18


class Slots(NamedTuple):
    """One entry a slot. Fields that the runtime does not need are None."""

    bias: Numeric
    response: Numeric
    activation: Numeric  # an index into graph_functions.ACTIVATIONS
    aggregation: Numeric
    silent: Numeric  # bool: the node's value stays zero


class GraphParams(NamedTuple):
    weights: Numeric  # [sources, slots]
    linked: Numeric  # bool [sources, slots], or None if every node sums its sources
    slots: Slots
    hidden_count: Numeric
    layers: Numeric  # the most hidden nodes on one path


@dataclass(frozen=True)
class GraphRuntime:
    """Only the listed functions are compiled in."""

    inputs: int
    outputs: int
    recurrent: bool
    activations: tuple[str, ...]
    aggregations: tuple[str, ...]
    output_activation: str | None

    @property
    def limit(self) -> float | None:
        """The largest magnitude of a node's value.

        An infinity would reach, through a weight of zero, nodes that have no link to it.
        """
        read_by_others = {*self.activations, *([self.output_activation] if self.recurrent else [])} - {None}
        can_overflow = "product" in self.aggregations or not read_by_others <= set(functions.BOUNDED)
        return _LARGEST_VALUE if can_overflow else None

    def sources(self, capacity: int) -> int:
        return self.inputs + self.outputs * self.recurrent + capacity

    def start(self, params: GraphParams, units: tuple[int, ...]) -> Array:
        return jnp.zeros((*units, len(params.slots.bias) * self.recurrent), jnp.float32)

    def run(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array, Array]:
        """Returns the outputs, the hidden slots and the new memory, each [units?, nodes]."""
        capacity = len(params.slots.bias) - self.outputs
        if self.recurrent:
            sources = jnp.concatenate([features, memory], axis=-1)
            total = times(features, params.weights[: self.inputs]) + times(memory, params.weights[self.inputs :])
            values = self._activate_all(params.slots, self._aggregated(params, 0, total, sources), axis=-1)
            return values[..., : self.outputs], values[..., self.outputs :], values
        if is_predicated() or capacity > _MOST_IN_WAVES or params.linked is not None:
            return *self._one_by_one(params, features), memory
        is_shallow = params.layers * capacity < _SLOTS_A_NODE * params.hidden_count
        outputs, hidden = lax.cond(is_shallow, self._in_waves, self._one_by_one, params, features)
        return outputs, hidden, memory

    @property
    def runs_in_lanes(self) -> bool:
        slots, sources = self.outputs + BUCKETS[0], self.sources(BUCKETS[0])
        return self.aggregations == ("sum",) and suits_lanes(sources, slots * sources)

    def run_in_lanes(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array]:
        """Returns the outputs and the new memory of graphs side by side, which are on the last axis of every array.

        Graphs of any shapes fit together, since a missing link is a weight of zero. Each hidden slot in turn adds its
        value to the sums of all slots, until the largest graph has no more.
        """
        totals = times_in_lanes(features, params.weights[: self.inputs])
        if self.recurrent:
            totals += times_in_lanes(memory, params.weights[self.inputs :])
            values = self._activate_all(params.slots, totals, axis=0)
            return values[: self.outputs], values

        def pass_on(index: Array, totals: Array) -> Array:
            value = self._activate(*_part((params.slots, totals), self.outputs + index, 1))
            return totals + fusion_barrier(value) * _part(params.weights, self.inputs + index, 1)[0]

        totals = lax.fori_loop(jnp.uint32(0), jnp.uint32(params.hidden_count.max()), pass_on, totals)
        return self._activate(_part(params.slots, 0, self.outputs), totals[: self.outputs], are_outputs=True), memory

    def _in_waves(self, params: GraphParams, features: Array) -> tuple[Array, Array]:
        """Fires all hidden slots at once, as often as there are layers. After each wave, one more layer is right."""
        from_inputs, from_hidden = jnp.split(params.weights, [self.inputs])
        slots = jax.tree.map(lambda column: column[self.outputs :], params.slots)
        sensed = times(features, from_inputs[:, self.outputs :])

        def wave(_: Array, hidden: Array) -> Array:
            return self._activate(slots, sensed + times(hidden, from_hidden[:, self.outputs :]))

        hidden = lax.fori_loop(jnp.uint32(1), jnp.uint32(params.layers), wave, self._activate(slots, sensed))
        total = times(features, from_inputs[:, : self.outputs]) + times(hidden, from_hidden[:, : self.outputs])
        return self._activate(_part(params.slots, 0, self.outputs), total, are_outputs=True), hidden

    def _one_by_one(self, params: GraphParams, features: Array) -> tuple[Array, Array]:
        """Fires the live hidden nodes in their order, then all outputs at once. Units are on the last axis inside.

        An accelerator waits for the host at each turn of a loop whose length is data. So under predication every slot
        is evaluated; nothing reads the spare ones but through a weight of zero.
        """
        capacity, features = len(params.slots.bias) - self.outputs, features.T
        block = max(size for size in range(1, _LARGEST_BLOCK + 1) if capacity % size == 0)

        def fire(first: Array, count: int, hidden: Array, filled: Array, are_outputs: bool) -> Array:
            """Sums only the blocks of hidden slots that hold a value, so that padding costs nothing."""

            def weighted(values: Array, row: Array | int) -> Array:
                weights = lax.dynamic_slice(params.weights, (jnp.uint32(row), first), (len(values), count))
                return weighted_sum(weights[..., None] if values.ndim > 1 else weights, values[:, None])

            def add_block(index: Array, total: Array) -> Array:
                return total + weighted(_part(hidden, index * block, block), self.inputs + index * block)

            total = _repeat(add_block, weighted(features, 0), (filled + block - 1) // block, capacity // block)
            total = self._aggregated(params, first, total.T, jnp.concatenate([features, hidden]).T)
            return self._activate(_part(params.slots, first, count), total, are_outputs).T

        def fire_hidden(index: Array, hidden: Array) -> Array:
            index = jnp.uint32(index)
            return lax.dynamic_update_slice_in_dim(
                hidden, fire(self.outputs + index, 1, hidden, index, False), index, 0
            )

        live, blank = jnp.uint32(params.hidden_count), jnp.zeros((capacity, *features.shape[1:]), jnp.float32)
        hidden = _repeat(fire_hidden, blank, live, capacity)
        return fire(jnp.uint32(0), self.outputs, hidden, live, True).T, hidden.T

    def _aggregated(self, params: GraphParams, first: Array | int, total: Array, sources: Array) -> Array:
        """Returns what some slots, from `first` on, make of their sources. `total` [units?, slots] is their sum."""
        if params.linked is None:
            return total
        own = params.weights.T, params.linked.T, params.slots.aggregation
        weights, linked, chosen = _part(own, first, total.shape[-1])
        terms = sources[..., None, :] * weights
        totals = {
            name: total if name == "sum" else functions.AGGREGATIONS[name](terms, linked) for name in self.aggregations
        }
        return _select(totals, chosen, functions.AGGREGATION_NAMES)

    def _activate(self, slots: Slots, aggregated: Array, are_outputs: bool = False) -> Array:
        z = slots.bias + slots.response * aggregated
        names = (self.output_activation,) if are_outputs and self.output_activation else self.activations
        values = _select(
            {name: functions.ACTIVATIONS[name](z) for name in names}, slots.activation, functions.ACTIVATION_NAMES
        )
        if self.limit:
            values = jnp.clip(jnp.where(jnp.isnan(values), 0.0, values), -self.limit, self.limit)
        return values if slots.silent is None else jnp.where(slots.silent, 0.0, values)

    def _activate_all(self, slots: Slots, aggregated: Array, axis: int) -> Array:
        """Activates the outputs and the hidden slots, which lie along this axis."""
        values = self._activate(slots, aggregated)
        if not self.output_activation:
            return values
        is_output = lax.broadcasted_iota(jnp.int32, values.shape, axis % values.ndim) < self.outputs
        return jnp.where(is_output, self._activate(slots, aggregated, are_outputs=True), values)


def _part(arrays: PyTree, first: Array | int, count: int) -> PyTree:
    return jax.tree.map(lambda array: lax.dynamic_slice_in_dim(array, first, count), arrays)


def _repeat(step: Callable[[Array, Array], Array], start: Array, needed: Array, most: int) -> Array:
    """Takes as many steps as are needed, or under predication the most that can be."""
    if is_predicated():
        return lax.fori_loop(0, most, step, start, unroll=most <= _MOST_UNROLLED)
    return lax.fori_loop(jnp.uint32(0), needed, step, start)


def _select(results: dict[str, Array], choice: Array, names: tuple[str, ...]) -> Array:
    (_, chosen), *others = results.items()
    for name, result in others:
        chosen = jnp.where(choice == names.index(name), result, chosen)
    return chosen
