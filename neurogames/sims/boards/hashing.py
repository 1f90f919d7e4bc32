"""Hashes of 64 bits, as two uint32 words, by which a position is recognised."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.types import PyTree


def scrambled(word: Array) -> Array:
    """Applies the finaliser of MurmurHash3: one to one, and every bit moves every other."""
    word = (word ^ word >> 16) * np.uint32(0x85EBCA6B)
    word = (word ^ word >> 13) * np.uint32(0xC2B2AE35)
    return word ^ word >> 16


def hash_of(arrays: PyTree) -> Array:
    """Returns two sums over all the numbers, each number scrambled with a salt for its place and the sum."""
    salts = np.random.PCG64(0)
    sums = jnp.zeros(2, jnp.uint32)
    for words in map(_as_words, jax.tree.leaves(arrays)):
        sums += scrambled(words ^ salts.random_raw((2, len(words))).astype(np.uint32)).sum(axis=1, dtype=jnp.uint32)
    return sums


def _as_words(array: Array) -> Array:
    if jnp.issubdtype(array.dtype, jax.dtypes.prng_key):
        array = jax.random.key_data(array)
    if jnp.issubdtype(array.dtype, jnp.floating):
        array = lax.bitcast_convert_type(array.astype(jnp.float32), jnp.uint32)
    return array.astype(jnp.uint32).ravel()
