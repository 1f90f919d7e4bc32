"""Branches that suit both a game alone and thousands side by side on an accelerator.

Games side by side disagree about a branch, so all must compute both sides of it. `jax.vmap` does that for `lax.cond`,
but first copies whatever a side reads for every game, a network's weights included. Under predication the sides are
plain code, and only their results are selected. Loops whose length differs between games run to a fixed length instead.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
from jax import lax
from jax.typing import ArrayLike

T = TypeVar("T")

_predication = jax.make_user_context(default_value=False)


def predication(is_on: bool = True) -> AbstractContextManager[Any]:
    """Returns the context in which to trace games that run side by side. Only speed and memory depend on it."""
    return _predication(is_on)


def is_predicated() -> bool:
    return _predication.value


def cond(holds: ArrayLike, if_so: Callable[..., T], if_not: Callable[..., T], *operands: Any) -> T:
    """Stands for `lax.cond` wherever a side may run a network."""
    if not is_predicated():
        return lax.cond(holds, if_so, if_not, *operands)
    return _selected(holds, if_so(*operands), if_not(*operands))


def switch(index: ArrayLike, branches: Sequence[Callable[[], T]]) -> T:
    """Stands for `lax.switch` wherever a branch may run a network. The index must be in range."""
    if not is_predicated():
        return lax.switch(index, branches)
    result = branches[0]()
    for number, branch in enumerate(branches[1:], start=1):
        result = _selected(jnp.equal(index, number), branch(), result)
    return result


def _selected(holds: ArrayLike, if_so: T, if_not: T) -> T:
    """A leaf that both sides pass on unchanged stays shared among the games."""
    return jax.tree.map(lambda one, other: one if one is other else jnp.where(holds, one, other), if_so, if_not)
