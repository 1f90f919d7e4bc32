"""The activations and aggregations of graph networks, with neat-python's names and scale factors.

Stored genomes refer to these by position, so both tables only ever grow at the end.
"""

from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import Array


def _clipped(z: Array) -> Array:
    return jnp.clip(z, -60.0, 60.0)


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "sigmoid": lambda z: jax.nn.sigmoid(5 * z),
    "tanh": lambda z: jnp.tanh(2.5 * z),
    "sin": lambda z: jnp.sin(_clipped(5 * z)),
    "gauss": lambda z: jnp.exp(-5 * jnp.clip(z, -3.4, 3.4) ** 2),
    "relu": jax.nn.relu,
    "elu": jax.nn.elu,
    "lelu": lambda z: jax.nn.leaky_relu(z, 0.005),
    "selu": jax.nn.selu,
    "softplus": lambda z: 0.2 * jax.nn.softplus(_clipped(5 * z)),
    "identity": lambda z: z,
    "clamped": lambda z: jnp.clip(z, -1.0, 1.0),
    "inv": lambda z: jnp.where(z == 0, 0.0, 1 / z),
    "log": lambda z: jnp.log(jnp.maximum(z, 1e-7)),
    "exp": lambda z: jnp.exp(_clipped(z)),
    "abs": jnp.abs,
    "hat": lambda z: jnp.maximum(0.0, 1 - jnp.abs(z)),
    "square": lambda z: z * z,
    "cube": lambda z: z * z * z,
}
BETWEEN_ZERO_AND_ONE = ("sigmoid", "gauss", "hat")
BOUNDED = (*BETWEEN_ZERO_AND_ONE, "tanh", "sin", "clamped")


def _sum(terms: Array, linked: Array) -> Array:
    return terms.sum(axis=-1)  # A term without a link has weight zero.


def _product(terms: Array, linked: Array) -> Array:
    return jnp.where(linked, terms, 1.0).prod(axis=-1)


def _max(terms: Array, linked: Array) -> Array:
    return jnp.where(linked.any(axis=-1), jnp.where(linked, terms, -jnp.inf).max(axis=-1), 0.0)


def _min(terms: Array, linked: Array) -> Array:
    return -_max(-terms, linked)


def _maxabs(terms: Array, linked: Array) -> Array:
    highest, lowest = _max(terms, linked), _min(terms, linked)
    return jnp.where(highest >= -lowest, highest, lowest)


def _median(terms: Array, linked: Array) -> Array:
    ordered = jnp.sort(jnp.where(linked, terms, jnp.inf), axis=-1)
    count = linked.sum(axis=-1, keepdims=True)
    rank = jnp.arange(terms.shape[-1])
    middle = (rank == (count - 1) // 2) | (rank == count // 2)
    middle &= count > 0
    return _mean(jnp.where(middle, ordered, 0.0), middle)


def _mean(terms: Array, linked: Array) -> Array:
    return terms.sum(axis=-1) / jnp.maximum(linked.sum(axis=-1), 1)


AGGREGATIONS: dict[str, Callable[[Array, Array], Array]] = {
    "sum": _sum,
    "product": _product,
    "max": _max,
    "min": _min,
    "maxabs": _maxabs,
    "median": _median,
    "mean": _mean,
}
"""Each takes weighted inputs [..., sources] and which of them are linked. With none, product is 1, others 0."""

ACTIVATION_NAMES = tuple(ACTIVATIONS)
AGGREGATION_NAMES = tuple(AGGREGATIONS)
