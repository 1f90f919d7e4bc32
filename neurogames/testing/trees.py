"""Comparing pytrees."""

from typing import Any

import jax
import numpy as np


def same(first: Any, second: Any) -> bool:
    """Whether two pytrees have the same structure and exactly the same values."""
    if jax.tree.structure(first) != jax.tree.structure(second):
        return False
    pairs = zip(jax.tree.leaves(first), jax.tree.leaves(second), strict=True)
    return all(np.array_equal(a, b) for a, b in pairs)


def layout(tree: Any) -> Any:
    """Each leaf's shape and type, as text."""
    return jax.tree.map(lambda leaf: f"{np.asarray(leaf).dtype}{list(np.shape(leaf))}", tree)
