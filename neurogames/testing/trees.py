"""Comparing pytrees."""

from typing import Any

import jax
import numpy as np


def same(first: Any, second: Any) -> bool:
    """Whether two pytrees have the same structure and exactly the same values."""
    (ours, our_structure), (theirs, their_structure) = map(jax.tree.flatten, (first, second))
    return str(our_structure) == str(their_structure) and all(map(np.array_equal, ours, theirs))


def layout(tree: Any) -> Any:
    """Each leaf's shape and type, as text."""
    return jax.tree.map(lambda leaf: f"{np.asarray(leaf).dtype}{list(np.shape(leaf))}", tree)
