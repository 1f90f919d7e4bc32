"""What the nodes of a tree can be. Stored genomes refer to functions by position, so the table only grows."""

from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

SMALLEST_DIVISOR = 1e-9
LARGEST_VALUE = 1e15
"""Every result is clipped to this, so that no formula overflows."""


class Function(NamedTuple):
    arity: int
    apply: Callable[[Array, Array], Array]
    sign: str = ""  # if it is written between its arguments


FUNCTIONS = {
    "add": Function(2, jnp.add, "+"),
    "subtract": Function(2, jnp.subtract, "-"),
    "multiply": Function(2, jnp.multiply, "*"),
    "divide": Function(2, lambda a, b: jnp.where(abs(b) < SMALLEST_DIVISOR, 1.0, a / b), "/"),
    "min": Function(2, jnp.minimum),
    "max": Function(2, jnp.maximum),
    "near": Function(2, lambda a, b: jnp.exp(-((a - b) ** 2))),
    "gauss": Function(1, lambda a, _: jnp.exp(-(a**2))),
    "sin": Function(1, lambda a, _: jnp.sin(a)),
    "cos": Function(1, lambda a, _: jnp.cos(a)),
    "atan": Function(1, lambda a, _: jnp.arctan(a)),
    "abs": Function(1, lambda a, _: abs(a)),
    "sqrt": Function(1, lambda a, _: jnp.sqrt(abs(a))),
}
NAMES = tuple(FUNCTIONS)

UNUSED, CONSTANT, FIRST_FUNCTION, FIRST_INPUT = 0, 1, 2, 64
"""The codes of nodes."""
_ARITIES = np.zeros(FIRST_INPUT + 1, np.int32)
_ARITIES[FIRST_FUNCTION : FIRST_FUNCTION + len(NAMES)] = [function.arity for function in FUNCTIONS.values()]


def arities(codes: np.ndarray) -> np.ndarray:
    return _ARITIES[np.minimum(codes, FIRST_INPUT)]


def code_of(name: str) -> int:
    return FIRST_FUNCTION + NAMES.index(name)


def name_of(code: int) -> str:
    return NAMES[code - FIRST_FUNCTION]
