"""Sets of up to 32 squares, each held in one uint32."""

import jax.numpy as jnp
from jax import Array, lax


def size(squares: Array) -> Array:
    return lax.population_count(squares).astype(jnp.int32)


def lowest(squares: Array) -> Array:
    """Returns the set of just the lowest square; empty if there is none."""
    return squares & -squares


def highest_number(squares: Array) -> Array:
    """Returns the number of the highest square in a set that is not empty."""
    return 31 - lax.clz(squares)


def number(square: Array) -> Array:
    """Returns the number of the one square in a set."""
    return size(square - 1)


def nth(squares: Array, n: Array) -> Array:
    """Returns the set of just the square that has `n` others below it, found by halving."""
    place = jnp.zeros_like(squares)
    for width in (16, 8, 4, 2, 1):
        below = size(squares & ((jnp.uint32(1) << (place + width)) - 1))
        place = jnp.where(below <= n, place + width, place)
    return jnp.uint32(1) << place
