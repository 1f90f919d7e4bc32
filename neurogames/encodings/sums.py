"""The weighted sums of all networks, in the forms that XLA compiles best inside a game's loop."""

import jax.numpy as jnp
from jax import Array, lax

from neurogames.encodings.sparse import skipping_zeros
from neurogames.runtime.fusion import fusion_barrier

_MOST_UNROLLED = 96
_MOST_IN_BLOCKS, _BLOCK = 256, 32
"""Unrolled blocks run four times as fast as a loop over strips, but their code grows with the layer."""
_SMALLEST_LIBRARY_SUM, _ROWS_AT_ONCE = 2048, 16
_SMALLEST_MATMUL = 2**17
"""A matrix product is a library call, which stops XLA from compiling a game's loop whole on a CPU."""
_MOST_WEIGHTS_IN_LANES = 2048
_FEWEST_SPARSE_SOURCES, _FEWEST_SPARSE_TARGETS = 257, 8


def weighted_sum(weights: Array, values: Array) -> Array:
    """Returns `(weights * values).sum(axis=0)`. Unrolled, it becomes vector instructions over the other axes."""
    if len(values) > _MOST_UNROLLED:
        return (weights * values).sum(axis=0)
    return sum_in_pairs([weight * value for weight, value in zip(weights, values, strict=True)])


def sum_in_pairs(terms: list[Array]) -> Array:
    """Adds the terms up so that the additions need not wait for each other."""
    while len(terms) > 1:
        terms = [*terms[2:], terms[0] + terms[1]]
    return terms[0]


def matrix_product(values: Array, weights: Array) -> Array:
    return jnp.matmul(values, weights, precision=lax.Precision.HIGHEST)


def suits_lanes(widest_layer: int, weights: int) -> bool:
    """Returns whether a network's sums unroll, and a vector of such networks stays in the CPU's cache."""
    return widest_layer <= _MOST_UNROLLED and weights <= _MOST_WEIGHTS_IN_LANES


def times_in_lanes(values: Array, weights: Array) -> Array:
    """Returns the sums [targets, lanes], from values [sources, lanes] and weights [sources, targets, lanes]."""
    return weighted_sum(weights, values[:, None])


def times(values: Array, weights: Array) -> Array:
    """Returns `values @ weights`, in full float32 on every device."""
    sources, targets = weights.shape
    if values.ndim == 1 and sources >= _FEWEST_SPARSE_SOURCES and targets >= _FEWEST_SPARSE_TARGETS:
        return skipping_zeros(_dense_times)(values, weights)
    return _dense_times(values, weights)


def _dense_times(values: Array, weights: Array) -> Array:
    if weights.size >= _SMALLEST_MATMUL:
        return matrix_product(values, weights)
    sources, targets = weights.shape
    if _MOST_UNROLLED < sources <= _MOST_IN_BLOCKS and values.ndim == 1 and targets >= 8:
        blocks = (slice(start, start + _BLOCK) for start in range(0, sources, _BLOCK))
        return sum((fusion_barrier(times(values[block], weights[block])) for block in blocks), jnp.float32(0))
    if sources > _MOST_UNROLLED and values.size * targets >= _SMALLEST_LIBRARY_SUM:
        return _in_strips(values, weights)
    # With too few targets to fill a vector, sum along the sources; XLA hands longer sums to a library too.
    if targets < 4 and sources >= 8 and weights.size < 64:
        return (values[..., None, :] * weights.T).sum(axis=-1)
    return weighted_sum(weights[:, None] if values.ndim > 1 else weights, values.T[..., None])


def _in_strips(values: Array, weights: Array) -> Array:
    def add_strip(strip: Array, total: Array) -> Array:
        start = strip * _ROWS_AT_ONCE
        rows = lax.dynamic_slice_in_dim(weights, start, _ROWS_AT_ONCE)
        return total + times(lax.dynamic_slice_in_dim(values, start, _ROWS_AT_ONCE, -1), rows)

    strips = (len(weights) - 1) // _ROWS_AT_ONCE
    rest = times(values[..., strips * _ROWS_AT_ONCE :], weights[strips * _ROWS_AT_ONCE :])
    return lax.fori_loop(jnp.uint32(0), jnp.uint32(strips), add_strip, rest)
