"""Runs a network of any topology from padded arrays.

Nodes sit in slots: the outputs, then the hidden nodes in the order of evaluation. Each node has a row of
weights over everything that it could read:

    | inputs | every slot on the last pass (if `delayed`) | hidden slots on this pass (if `fresh`) |

A node's value is activation(bias + response * aggregation(weighted sources)).
"""

import functools
import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.encodings import graph_functions as functions
from neurogames.encodings.sums import weighted_sum

BUCKETS = (6, 14, 40, 120, 360, 1024)
"""The hidden capacities that are compiled. Far apart, so that a growing population passes few of them."""
_LARGEST_VALUE = 1e18


class Slots(NamedTuple):
    """One entry a slot. Fields that the runtime does not need are None."""

    weights: Any  # [slots, sources]
    linked: Any  # bool [slots, sources]
    bias: Any
    response: Any
    activation: Any  # an index into graph_functions.ACTIVATIONS
    aggregation: Any
    silent: Any  # bool: the node's value stays zero


class GraphParams(NamedTuple):
    slots: Slots
    hidden_count: Any


@dataclass(frozen=True)
class GraphRuntime:
    """Only the listed functions are compiled in."""

    inputs: int
    outputs: int
    activations: tuple[str, ...]
    aggregations: tuple[str, ...]
    fresh: bool
    delayed: bool

    @property
    def limit(self) -> float | None:
        """Of a node's value. An infinity would reach, through a weight of zero, nodes that have no link to it."""
        can_overflow = "product" in self.aggregations or not set(self.activations) <= set(functions.BOUNDED)
        return _LARGEST_VALUE if can_overflow else None

    def sources(self, capacity: int) -> int:
        return self.inputs + (self.outputs + capacity) * self.delayed + capacity * self.fresh

    def start(self, params: GraphParams, units: tuple[int, ...]) -> Array:
        return jnp.zeros((len(params.slots.bias) * self.delayed, *units), jnp.float32)

    def run(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array, Array]:
        """The outputs, the hidden slots and the new memory. Units are on the last axis here, as in features."""
        known = [features, memory] if self.delayed else [features]
        if self.fresh:
            outputs, hidden = self._in_order(params, known)
        else:
            outputs, hidden = jnp.split(self._fire(params.slots, known), [self.outputs])
        return outputs, hidden, jnp.concatenate([outputs, hidden]) if self.delayed else memory

    def _in_order(self, params: GraphParams, known: list[Array]) -> tuple[Array, Array]:
        """The live hidden nodes one by one, then all outputs at once."""

        def fire_hidden(index: Array, hidden: Array) -> Array:
            def slot(column: Array) -> Array:
                return lax.dynamic_slice_in_dim(column, self.outputs + index, 1, allow_negative_indices=False)

            value = self._fire(jax.tree.map(slot, params.slots), [*known, hidden])
            return lax.dynamic_update_slice_in_dim(hidden, value, index, axis=0, allow_negative_indices=False)

        blank = jnp.zeros((len(params.slots.bias) - self.outputs, *known[0].shape[1:]), jnp.float32)
        hidden = lax.fori_loop(0, params.hidden_count, fire_hidden, blank)
        outputs = self._fire(jax.tree.map(lambda column: column[: self.outputs], params.slots), [*known, hidden])
        return outputs, hidden

    def _aggregate(self, name: str, slots: Slots, sources: list[Array]) -> Array:
        if name == "sum":
            blocks = jnp.split(slots.weights.T, list(itertools.accumulate(map(len, sources[:-1]))))
            weights = (block[..., None] if sources[0].ndim > 1 else block for block in blocks)
            return functools.reduce(jnp.add, map(weighted_sum, weights, (block[:, None] for block in sources)))
        terms = jnp.concatenate(sources).T[..., None, :] * slots.weights
        return functions.AGGREGATIONS[name](terms, slots.linked).T

    def _fire(self, slots: Slots, sources: list[Array]) -> Array:
        """The values of these slots, [slots, units?]. `sources` are the blocks of the row, in order."""
        totals = {name: self._aggregate(name, slots, sources) for name in self.aggregations}
        slots = jax.tree.map(lambda column: column.reshape(column.shape + (1,) * (sources[0].ndim - 1)), slots)
        z = slots.bias + slots.response * _select(totals, slots.aggregation, functions.AGGREGATION_NAMES)
        results = {name: functions.ACTIVATIONS[name](z) for name in self.activations}
        values = _select(results, slots.activation, functions.ACTIVATION_NAMES)
        if self.limit:
            values = jnp.clip(jnp.where(jnp.isnan(values), 0.0, values), -self.limit, self.limit)
        return values if slots.silent is None else jnp.where(slots.silent, 0.0, values)


def _select(results: dict[str, Array], choice: Array, names: tuple[str, ...]) -> Array:
    (_, chosen), *others = results.items()
    for name, result in others:
        chosen = jnp.where(choice == names.index(name), result, chosen)
    return chosen
