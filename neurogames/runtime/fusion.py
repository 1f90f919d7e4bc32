"""Has XLA compute a value once, and not again inside everything that uses it.

On a CPU, XLA copies a chain of cheap operations into each of its users, and it drops optimisation barriers before it
does so. It cannot see through a call that it may not inline, so that serves as the barrier there.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.experimental.xla_metadata import set_xla_metadata

Values = TypeVar("Values")


def fusion_barrier(values: Values) -> Values:
    """Returns the same pytree of arrays, and keeps XLA from fusing across it. Only speed depends on it."""
    return lax.platform_dependent(values, cpu=_through_a_call, default=lax.optimization_barrier)


def joined(parts: Sequence[Array]) -> Array:
    """Returns numbers and arrays as one flat array, float32.

    Joining finished flat arrays is a plain copy. Fused with anything else, it tests the index of every number.
    """
    flat = fusion_barrier([part.astype(jnp.float32).ravel() for part in parts])
    return fusion_barrier(jnp.concatenate(flat))


def _through_a_call(values: Any) -> Any:
    with set_xla_metadata(inlineable="false"):
        return _unchanged(values)


@jax.jit
def _unchanged(values: Any) -> Any:
    return lax.optimization_barrier(values)
