"""The weighted sums of a wide layer whose inputs are mostly zero, as the planes of a board or a screen are."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier

Product = Callable[[Array, Array], Array]
_WORD = 32  # bits
_MOST_SET = 0.3
"""With a greater share of its inputs set, a layer is quicker to sum whole."""


def skipping_zeros(dense: Product) -> Product:
    """Returns `dense`, a product of values [sources] and weights [sources, targets], but reading only rows that count.

    A loop over those rows suits neither games side by side nor gradients, so both get `dense` itself.
    """

    @jax.custom_batching.custom_vmap
    def for_one_game(values: Array, weights: Array) -> Array:
        words = fusion_barrier(_set_bits(values))
        is_sparse = lax.population_count(words).sum() <= int(_MOST_SET * len(values))
        return lax.cond(is_sparse, lambda: _sum_of_rows(words, values, weights), lambda: dense(values, weights))

    @for_one_game.def_vmap
    def side_by_side(count: int, is_batched: list[bool], values: Array, weights: Array) -> tuple[Array, bool]:
        return jax.vmap(dense, [0 if one else None for one in is_batched])(values, weights), True

    product = jax.custom_jvp(lambda values, weights: for_one_game(values, weights))
    product.defjvp(lambda primals, tangents: jax.jvp(dense, primals, tangents))
    return product


def _set_bits(values: Array) -> Array:
    """Returns words in which bit i of word k says whether value 32 k + i is other than zero."""
    by_word = fusion_barrier(jnp.pad(fusion_barrier(values), (0, -len(values) % _WORD))).reshape(-1, _WORD)
    return jnp.where(by_word != 0, 1 << np.arange(_WORD, dtype=np.uint32), 0).sum(axis=1, dtype=jnp.uint32)


def _sum_of_rows(words: Array, values: Array, weights: Array) -> Array:
    def add_word(word: Array, total: Array) -> Array:
        def add_lowest(carry: tuple[Array, Array]) -> tuple[Array, Array]:
            bits, total = carry
            row = word * _WORD + lax.population_count(~bits & (bits - 1))
            value, its_weights = (lax.dynamic_index_in_dim(one, row, keepdims=False) for one in (values, weights))
            return bits & (bits - 1), total + value * its_weights

        bits = lax.dynamic_index_in_dim(words, word, keepdims=False)
        return lax.while_loop(lambda carry: carry[0] != 0, add_lowest, (bits, total))[1]

    return lax.fori_loop(jnp.uint32(0), jnp.uint32(len(words)), add_word, jnp.zeros(weights.shape[1], jnp.float32))
