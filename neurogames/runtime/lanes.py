"""Networks of games that run side by side on a CPU, one game in each lane of a vector register.

`jax.vmap` puts the games on the first axis. A CPU's vectors then run across one small network, are half empty, and must
be summed across. With the games on the last axis, every instruction serves a whole vector of them.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.types import PyTree

_lanes = jax.make_user_context(default_value=False)


def lanes(is_on: bool = True) -> AbstractContextManager[Any]:
    """Returns the context in which to trace games that one `jax.vmap` puts side by side. Only speed depends on it."""
    return _lanes(is_on)


def with_lanes_last(alone: Callable[..., PyTree], side_by_side: Callable[..., PyTree]) -> Callable[..., PyTree]:
    """Returns `alone`, for which `side_by_side` stands in among `lanes`.

    Each array that `side_by_side` takes and returns has the lanes on a last axis. For an argument that all lanes
    share, that axis has length one.
    """
    if not _lanes.value:
        return alone
    function = jax.custom_batching.custom_vmap(alone)

    def lanes_last(array: Array, has_lanes: bool) -> Array:
        return jnp.moveaxis(array, 0, -1) if has_lanes else array[..., None]

    @function.def_vmap
    def in_lanes(count: int, have_lanes: PyTree, *arguments: PyTree) -> tuple[PyTree, PyTree]:
        def lanes_first(array: Array) -> Array:
            return jnp.moveaxis(jnp.broadcast_to(array, (*array.shape[:-1], count)), -1, 0)

        results = side_by_side(*jax.tree.map(lanes_last, arguments, tuple(have_lanes)))
        return jax.tree.map(lanes_first, results), jax.tree.map(lambda _: True, results)

    return function
