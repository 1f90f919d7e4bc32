"""The rule by which tree search weighs what is known to be good against what is little tried."""

import jax.numpy as jnp
from jax import Array


def ucb1(mean: Array, pulls: Array, all_pulls: Array, exploration: Array | float) -> Array:
    """Returns the upper confidence bound of Auer, Cesa-Bianchi and Fischer (2002).

    Their bound is for rewards in [0, 1], with `exploration` the root of 2.
    """
    return jnp.where(pulls > 0, mean + exploration * jnp.sqrt(jnp.log(all_pulls) / pulls), jnp.inf)
