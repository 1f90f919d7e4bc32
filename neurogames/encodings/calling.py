"""One network as a Python function."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import jax
import numpy as np
from numpy.typing import ArrayLike

from neurogames.encodings.circuit import Circuit, circuit_of
from neurogames.encodings.contract import Diagram, Encoding, Genomes
from neurogames.encodings.interpreter import Activate, Interpreter, interpreter
from neurogames.errors import UserError
from neurogames.runtime.devices import on_cpu
from neurogames.types import Memory, Params

_MOST_INTERPRETED = 5000
"""Of a network with more weights, laying out the circuit costs more than the calls that it saves."""


@cache
def _compiled(encoding: Encoding) -> Any:
    def first(params: Params, features: jax.Array) -> Any:
        return encoding.apply(params, encoding.start(params, features.shape[:-1]), features)

    return on_cpu()(jax.jit(first)), on_cpu()(jax.jit(encoding.apply))


class Network:
    """Maps [inputs] to [outputs], or a batch of rows to a batch. A recurrent one has a memory for each row."""

    def __init__(self, encoding: Encoding, params: Params) -> None:
        self._encoding, self._inputs, self._on_host = encoding, encoding.inputs, params
        self.reset()

    @cached_property
    @on_cpu()
    def _params(self) -> Params:
        return jax.device_put(self._on_host)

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
        first_pass, next_pass = _compiled(self._encoding)
        if self._memory is None:
            outputs, memory = first_pass(self._params, values)
        elif values.shape != self._shape:
            raise UserError("the network has a memory for each row, so call reset() before changing their number.")
        else:
            outputs, memory = next_pass(self._params, self._memory, values)
        if self._memory is not None or any(leaf.size for leaf in jax.tree.leaves(memory)):
            self._memory, self._shape = memory, values.shape
        return np.array(outputs)


class HostNetwork(Network):
    """Runs one observation without JAX, if it has a `diagram`. Rows of them are still compiled."""

    _interpreter: Interpreter | None = None

    def __init__(self, encoding: Encoding, params: Params, diagram: Diagram | None) -> None:
        super().__init__(encoding, params)
        self.diagram = diagram

    def reset(self) -> None:
        super().reset()
        if self._interpreter:
            self._interpreter.reset()

    @cached_property
    def circuit(self) -> Circuit | None:
        return None if self.diagram is None else circuit_of(self.diagram)

    def fresh_copy(self) -> "HostNetwork":
        """Returns the same network with a memory of its own."""
        twin = HostNetwork(self._encoding, self._on_host, self.diagram)
        twin.circuit = self.circuit
        return twin

    @cached_property
    def activate(self) -> Activate:
        """Returns the outputs as a list, under neat-python's name for the call."""
        if self.circuit is None:
            return self._activate_compiled
        self._interpreter = interpreter(self.circuit, self._activate_compiled)
        return self._interpreter.activate

    def _activate_compiled(self, features: Sequence[float]) -> list[float]:
        return super().__call__(features).tolist()

    def __call__(self, features: ArrayLike) -> np.ndarray:
        if np.ndim(features) != 1:
            return super().__call__(features)
        return np.array(self.activate(features), np.float32)  # type: ignore[arg-type]


@dataclass
class _Leaf:
    """JAX would take a bare diagram for a pytree."""

    diagram: Diagram | None


class CallableParams(NamedTuple):
    """The params of networks that Python code calls, stacked over a population like any others."""

    params: Params
    diagrams: np.ndarray  # of objects

    @classmethod
    def of(cls, encoding: Encoding, genomes: Genomes, capacity: int = 0) -> "CallableParams":
        is_interpreted = encoding.is_network and encoding.parameter_count <= _MOST_INTERPRETED
        diagrams = encoding.graphs(genomes) if is_interpreted else [None] * len(genomes)
        return cls(encoding.decode(genomes, capacity), np.array([_Leaf(diagram) for diagram in diagrams], object))

    def networks(self, encoding: Encoding) -> list[HostNetwork]:
        leaves, structure = jax.tree.flatten(self.params)
        return [
            HostNetwork(encoding, jax.tree.unflatten(structure, [leaf[row] for leaf in leaves]), held.diagram)
            for row, held in enumerate(self.diagrams)
        ]
