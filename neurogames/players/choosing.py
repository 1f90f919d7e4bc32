"""Picking one action from a short last axis.

These unroll over the actions: XLA's own reductions cost more than the rest of a game's tick.
"""

import jax.numpy as jnp
from jax import Array

_MOST_UNROLLED = 16


def best_legal(preferences: Array, legal: Array) -> Array:
    """Returns the legal action with the highest preference; among equals the first. NaN counts as lowest."""
    lowest = jnp.finfo(jnp.float32).min
    ranked = jnp.where(legal, jnp.where(preferences > lowest, preferences, lowest), -jnp.inf)
    if ranked.shape[-1] > _MOST_UNROLLED:
        return jnp.argmax(ranked, axis=-1).astype(jnp.int32)
    best, choice = ranked[..., 0], jnp.zeros(ranked.shape[:-1], jnp.int32)
    for action in range(1, ranked.shape[-1]):
        choice = jnp.where(ranked[..., action] > best, action, choice)
        best = jnp.maximum(best, ranked[..., action])
    return choice


def draw(weights: Array, uniform: Array) -> Array:
    """Returns an action with probability in proportion to its weight, given a uniform number in [0, 1)."""
    weights = weights.astype(jnp.float32)
    if weights.shape[-1] > _MOST_UNROLLED:
        totals = jnp.cumsum(weights, axis=-1)
        return jnp.sum(totals <= uniform[..., None] * totals[..., -1:], axis=-1, dtype=jnp.int32)
    running = [weights[..., 0]]
    for action in range(1, weights.shape[-1]):
        running.append(running[-1] + weights[..., action])
    threshold = uniform * running[-1]
    return sum(((total <= threshold).astype(jnp.int32) for total in running[:-1]), jnp.int32(0))
