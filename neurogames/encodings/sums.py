"""The weighted sum of both network runtimes, in the form that XLA compiles best inside a game's loop."""

from jax import Array

_MOST_UNROLLED = 64


def weighted_sum(weights: Array, values: Array) -> Array:
    """`(weights * values).sum(axis=0)`. Unrolled, it becomes vector instructions over the other axes."""
    if len(values) > _MOST_UNROLLED:
        return (weights * values).sum(axis=0)
    terms = [weight * value for weight, value in zip(weights, values, strict=True)]
    while len(terms) > 1:  # In pairs, so that the additions need not wait for each other.
        terms = [*terms[2:], terms[0] + terms[1]]
    return terms[0]
