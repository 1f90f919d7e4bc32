"""A pytree for each level of a walk down the game tree. Compiled code cannot recurse, so it keeps its own stack."""

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.types import PyTree


def filled(frame: PyTree, levels: int) -> PyTree:
    return jax.tree.map(lambda leaf: jnp.broadcast_to(leaf, (levels, *jnp.shape(leaf))), frame)


def read(stack: PyTree, level: Array) -> PyTree:
    level = level.astype(jnp.uint32)  # Unsigned, so that no code is spent on negative indices.
    return jax.tree.map(lambda leaf: lax.dynamic_index_in_dim(leaf, level, keepdims=False), stack)


def write(stack: PyTree, level: Array, frame: PyTree) -> PyTree:
    level = level.astype(jnp.uint32)
    return jax.tree.map(lambda leaf, new: lax.dynamic_update_index_in_dim(leaf, new, level, 0), stack, frame)
