"""Where random numbers come from: disjoint streams for a run, and cheap draws for a game's inner loop."""

from enum import IntEnum

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

_GENERATOR = "threefry2x32"
FAR_AWAY = 2**30
"""An offset for `nth_key` that no game's steps reach."""


class Stream(IntEnum):
    """What a key is for. Keys of different streams never coincide."""

    TRAINING = 0
    VALIDATION = 1
    TEST = 2
    START = 3
    ASK = 4
    TELL = 5


def stream_key(seed: int, stream: Stream, generation: int = 0) -> Array:
    """Returns the key of one stream in one generation. It depends on nothing else, so resuming needs no key."""
    return _stream_key(np.uint32(seed), np.uint32(stream), np.uint32(generation))


@jax.jit
def _stream_key(seed: Array, stream: Array, generation: Array) -> Array:
    root = jax.random.key(seed, impl=_GENERATOR)
    return jax.random.fold_in(jax.random.fold_in(root, stream), generation)


def host_seed(key: Array) -> int:
    """Returns the key as an integer, to seed Python's or NumPy's generator."""
    high, low = np.asarray(jax.random.key_data(key)).tolist()
    return high << 32 | low


def host_rng(key: Array) -> np.random.Generator:
    return np.random.default_rng(host_seed(key))


def nth_key(key: Array, n: Array | int) -> Array:
    """Returns the key `n` places after `key`, at the cost of one addition.

    Threefry gives independent numbers for any two keys that differ, and so does `quick_uniform`.
    """
    offset = jnp.array([0, 1], jnp.uint32) * jnp.asarray(n, jnp.uint32)
    return jax.random.wrap_key_data(jax.random.key_data(key) + offset, impl=_GENERATOR)


def quick_uniform(key: Array, shape: tuple[int, ...] = ()) -> Array:
    """Returns uniform numbers in [0, 1) from an integer hash. One Threefry draw would cost more than a tick."""
    high, low = jax.random.key_data(key)
    lanes = jnp.arange(int(np.prod(shape)), dtype=jnp.uint32).reshape(shape)
    bits = _scramble(_scramble(low + jnp.uint32(0x9E3779B9)) ^ (high + lanes * jnp.uint32(0x9E3779B9)))
    return (bits >> 8).astype(jnp.int32).astype(jnp.float32) * 2.0**-24


def _scramble(word: Array) -> Array:
    """Applies a bijection on 32 bits in which every input bit moves every output bit (MurmurHash3's constants)."""
    word = (word ^ (word >> 16)) * jnp.uint32(0x85EBCA6B)
    word = (word ^ (word >> 13)) * jnp.uint32(0xC2B2AE35)
    return word ^ (word >> 16)
