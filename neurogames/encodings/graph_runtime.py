"""Runs a network of any topology from padded arrays.

Nodes sit in slots: the outputs, then the hidden nodes in the order of evaluation. Each node has a row of
weights over everything that it could read:

    | inputs | every slot on the last pass (if `delayed`) | hidden slots on this pass (if `fresh`) |

A node's value is activation(bias + response * aggregation(weighted sources)).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.encodings import graph_functions as functions

BUCKETS = (6, 22, 54, 150, 406, 1014)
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

    def sources(self, capacity: int) -> int:
        return self.first_fresh_column(capacity) + capacity * self.fresh

    def first_fresh_column(self, capacity: int) -> int:
        return self.inputs + (self.outputs + capacity) * self.delayed

    def start(self, params: GraphParams, units: tuple[int, ...]) -> Array:
        return jnp.zeros((*units, len(params.slots.bias) * self.delayed), jnp.float32)

    def run(self, params: GraphParams, memory: Array, features: Array) -> tuple[Array, Array]:
        """Every slot's value [units?, slots], and the new memory."""
        sources = jnp.concatenate([features, memory], axis=-1)
        values = self._in_order(params, sources) if self.fresh else self._fire(params.slots, sources)
        return values, values if self.delayed else memory

    def _in_order(self, params: GraphParams, sources: Array) -> Array:
        """The live hidden nodes one by one, then all outputs at once."""
        first_fresh = sources.shape[-1]
        capacity = len(params.slots.bias) - self.outputs
        sources = jnp.concatenate([sources, jnp.zeros((*sources.shape[:-1], capacity), jnp.float32)], axis=-1)

        def fire_hidden(index: Array, sources: Array) -> Array:
            def slot(column: Array) -> Array:
                return lax.dynamic_slice_in_dim(column, self.outputs + index, 1, allow_negative_indices=False)

            value = self._fire(jax.tree.map(slot, params.slots), sources)
            return lax.dynamic_update_slice_in_dim(
                sources, value, first_fresh + index, axis=sources.ndim - 1, allow_negative_indices=False
            )

        sources = lax.fori_loop(0, params.hidden_count, fire_hidden, sources)
        outputs = self._fire(jax.tree.map(lambda column: column[: self.outputs], params.slots), sources)
        return jnp.concatenate([outputs, sources[..., first_fresh:]], axis=-1)

    def _fire(self, slots: Slots, sources: Array) -> Array:
        terms = sources[..., None, :] * slots.weights
        totals = {name: functions.AGGREGATIONS[name](terms, slots.linked) for name in self.aggregations}
        z = slots.bias + slots.response * _select(totals, slots.aggregation, functions.AGGREGATION_NAMES)
        results = {name: functions.ACTIVATIONS[name](z) for name in self.activations}
        values = _select(results, slots.activation, functions.ACTIVATION_NAMES)
        if "product" in self.aggregations or not set(self.activations) <= set(functions.BOUNDED):
            # An infinity would reach, through a weight of zero, nodes that have no link to it.
            values = jnp.clip(jnp.where(jnp.isnan(values), 0.0, values), -_LARGEST_VALUE, _LARGEST_VALUE)
        return values if slots.silent is None else jnp.where(slots.silent, 0.0, values)


def _select(results: dict[str, Array], choice: Array, names: tuple[str, ...]) -> Array:
    (_, chosen), *others = results.items()
    for name, result in others:
        chosen = jnp.where(choice == names.index(name), result, chosen)
    return chosen
