"""One network as a Python function."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import jax
import numpy as np
from numpy.typing import ArrayLike

from neurogames.encodings.contract import Encoding
from neurogames.errors import UserError
from neurogames.types import Memory, Params


@cache
def _compiled(encoding: Encoding) -> Any:
    def first(params: Params, features: jax.Array) -> Any:
        return encoding.apply(params, encoding.start(params, features.shape[:-1]), features)

    return jax.jit(first), jax.jit(encoding.apply)


class Network:
    """Maps [inputs] to [outputs], or a batch of rows to a batch. A recurrent one has a memory for each row."""

    def __init__(self, encoding: Encoding, params: Params) -> None:
        self._inputs, self._params = encoding.inputs, jax.device_put(params)
        self._first, self._next = _compiled(encoding)
        self.reset()

    def reset(self) -> None:
        """Clears the memory, as at the start of a game."""
        self._memory: Memory = None
        self._shape: tuple[int, ...] = ()

    def checked(self, features: ArrayLike) -> np.ndarray:
        values = np.asarray(features, np.float32)
        if values.shape[-1:] != (self._inputs,) or values.ndim > 2:
            raise UserError(f"the network takes {self._inputs} numbers, or rows of them, not the shape {values.shape}.")
        return values

    def __call__(self, features: ArrayLike) -> np.ndarray:
        values = self.checked(features)
        if self._memory is None:
            outputs, memory = self._first(self._params, values)
        elif values.shape != self._shape:
            raise UserError("the network has a memory for each row, so call reset() before changing their number.")
        else:
            outputs, memory = self._next(self._params, self._memory, values)
        if self._memory is not None or any(leaf.size for leaf in jax.tree.leaves(memory)):
            self._memory, self._shape = memory, values.shape
        return np.array(outputs)

    def activate(self, features: Sequence[float]) -> list[float]:
        """Returns the outputs as a list, under neat-python's name for the call."""
        return self(features).tolist()
