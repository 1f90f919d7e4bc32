"""Comparing pytrees."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import jax
import numpy as np

from neurogames.records import archive
from neurogames.types import PyTree


def same(first: PyTree, second: PyTree) -> bool:
    """Returns whether two pytrees have the same structure and exactly the same values."""
    (ours, our_structure), (theirs, their_structure) = map(jax.tree.flatten, (first, second))
    return str(our_structure) == str(their_structure) and all(map(np.array_equal, ours, theirs))


def layout(tree: PyTree) -> Any:
    """Returns each leaf's shape and type, as text."""
    return jax.tree.map(lambda leaf: _described((array := np.asarray(leaf)).dtype, array.shape), tree)


@cache
def _described(dtype: np.dtype, shape: tuple[int, ...]) -> str:
    return f"{dtype}{list(shape)}"


def through_a_file(tree: dict[str, Any]) -> dict[str, Any]:
    """Returns the tree as a checkpoint would give it back."""
    with tempfile.TemporaryDirectory() as folder:
        archive.save(Path(folder, "check.npz"), {"tree": tree})
        return archive.load(Path(folder, "check.npz"))["tree"]
