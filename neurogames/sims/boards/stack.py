"""A pytree for each level of a walk down the game tree. Compiled code cannot recurse, so it keeps its own stack."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax


def filled(frame: Any, levels: int) -> Any:
    return jax.tree.map(lambda leaf: jnp.broadcast_to(leaf, (levels, *jnp.shape(leaf))), frame)


def read(stack: Any, level: Array) -> Any:
    level = level.astype(jnp.uint32)  # Unsigned, so that no code is spent on negative indices.
    return jax.tree.map(lambda leaf: lax.dynamic_index_in_dim(leaf, level, keepdims=False), stack)


def write(stack: Any, level: Array, frame: Any) -> Any:
    level = level.astype(jnp.uint32)
    return jax.tree.map(lambda leaf, new: lax.dynamic_update_index_in_dim(leaf, new, level, 0), stack, frame)
