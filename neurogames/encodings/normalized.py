"""Any network, with its inputs normalized by running statistics, as in Augmented Random Search (Mania et al., 2018).

Each genome carries the statistics under which it was made. So a champion, a past opponent and an export all go on
seeing the game as they did when they were scored, however the run's statistics move on.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import jax
import numpy as np
from jax import Array

from neurogames.encodings.contract import (
    DeferredParams,
    Diagram,
    Encoding,
    Figure,
    Genomes,
    Indices,
    Node,
    SeatIO,
    Space,
)
from neurogames.types import Json, Memory, Params, PyTree

STORED_NAME = "input_moments"
_LEAST_DEVIATION, _LEAST_RELATIVE_DEVIATION = 1e-4, 1e-5
"""A feature that has varied less is constant but for rounding, and is only shifted."""
_SETTLED = 1e6
"""The count of observations that stands behind the scaling of a network that was trained without normalization."""


def is_normalized(arrays: Mapping[str, np.ndarray]) -> bool:
    return STORED_NAME in arrays


def mean_and_scale(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns what is taken from each feature and what it is then multiplied by, from moments [..., 3, features]."""
    count, total, squares = np.moveaxis(moments, -2, 0)
    mean = total / np.maximum(count, 1)
    deviation = np.sqrt(np.maximum(squares / np.maximum(count, 1) - mean**2, 0))
    varies = deviation > np.maximum(_LEAST_DEVIATION, _LEAST_RELATIVE_DEVIATION * abs(mean))
    return mean.astype(np.float32), (1 / np.where(varies, deviation, 1)).astype(np.float32)


@dataclass(frozen=True)
class NormalizedGenomes:
    inner: Genomes
    moments: np.ndarray  # [population, 3, features]: the count, the sum and the sum of squares

    @classmethod
    def sharing(cls, inner: Genomes, moments: np.ndarray) -> Self:
        """Returns the genomes, all with these moments [3, features]."""
        return cls(inner, np.broadcast_to(moments, (len(inner), *moments.shape)))

    def __len__(self) -> int:
        return len(self.moments)

    def take(self, indices: Indices) -> Self:
        return type(self)(self.inner.take(indices), self.moments[np.asarray(indices, int)])

    def join(self, other: Self) -> Self:
        return type(self)(self.inner.join(other.inner), np.concatenate([self.moments, other.moments]))

    def arrays(self) -> dict[str, np.ndarray]:
        return self.inner.arrays() | {STORED_NAME: np.array(self.moments)}


@dataclass(frozen=True)
class NormalizedSpace:
    """An optimizer searches the `inner` space, so this one only loads genomes."""

    inner: Space
    inputs: int

    @property
    def kind(self) -> str:
        return self.inner.kind

    def load(self, arrays: Mapping[str, np.ndarray]) -> NormalizedGenomes:
        inner = self.inner.load(_without_moments(arrays))
        if np.shape(arrays.get(STORED_NAME, ())) != (len(inner), 3, self.inputs):
            raise ValueError(f"it has no statistics of {self.inputs} inputs")
        return NormalizedGenomes(inner, np.asarray(arrays[STORED_NAME], float))


def _without_moments(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: array for name, array in arrays.items() if name != STORED_NAME}


class _Params(NamedTuple):
    inner: Params
    mean: np.ndarray
    scale: np.ndarray


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class _Recipe:
    inner: Callable[[PyTree], Params]

    def __call__(self, rows: _Params) -> _Params:
        return rows._replace(inner=self.inner(rows.inner))


def _of_the_network(name: str) -> Any:
    return property(lambda self: getattr(self.inner, name))


@dataclass(frozen=True)
class Normalized(Encoding):
    inner: Encoding

    lockstep = _of_the_network("lockstep")
    runs_in_lanes = _of_the_network("runs_in_lanes")
    size_names = _of_the_network("size_names")
    output_range = _of_the_network("output_range")
    has_bounded_outputs = _of_the_network("has_bounded_outputs")
    parameter_count = _of_the_network("parameter_count")
    evolved_shape = _of_the_network("evolved_shape")
    draws = _of_the_network("draws")

    @classmethod
    def of(cls, inner: Encoding) -> Self:
        return cls(inner.inputs, inner.outputs, inner)

    @property
    def space(self) -> Any:
        return NormalizedSpace(self.inner.space, self.inputs)

    @property
    def initial_genome(self) -> NormalizedGenomes | None:
        genome = self.inner.initial_genome
        return None if genome is None else NormalizedGenomes.sharing(genome, np.zeros((3, self.inputs)))

    def inherited(self, arrays: Mapping[str, np.ndarray], text: Mapping[str, str]) -> NormalizedGenomes | None:
        genome = self.inner.inherited(_without_moments(arrays), text)
        unchanged = np.outer([_SETTLED, 0, _SETTLED], np.ones(self.inputs))
        moments = arrays[STORED_NAME][0] if is_normalized(arrays) else unchanged
        return None if genome is None else NormalizedGenomes.sharing(genome, moments)

    def simplifications(self, genome: NormalizedGenomes) -> NormalizedGenomes | None:
        smaller = self.inner.simplifications(genome.inner)
        return NormalizedGenomes.sharing(smaller, genome.moments[0]) if smaller else None

    def capacity(self, genomes: NormalizedGenomes) -> int:
        return self.inner.capacity(genomes.inner)

    def decode(self, genomes: NormalizedGenomes, capacity: int = 0) -> _Params:
        return _Params(self.inner.decode(genomes.inner, capacity), *mean_and_scale(genomes.moments))

    def deferred(self, genomes: NormalizedGenomes) -> DeferredParams | None:
        inner = self.inner.deferred(genomes.inner)
        return inner and DeferredParams(_Recipe(inner.recipe), _Params(inner.rows, *mean_and_scale(genomes.moments)))

    def start(self, params: _Params, units: tuple[int, ...] = ()) -> Memory:
        return self.inner.start(params.inner, units)

    def run(self, params: _Params, memory: Memory, features: Array) -> tuple[Array, Sequence[Array], Memory]:
        return self.inner.run(params.inner, memory, (features - params.mean) * params.scale)

    def apply_in_lanes(self, params: _Params, memory: Memory, features: Array) -> tuple[Array, Memory]:
        return self.inner.apply_in_lanes(params.inner, memory, (features - params.mean) * params.scale)

    def activity(self, params: _Params, memory: Memory, features: Array) -> tuple[Array, Memory]:
        return self.inner.activity(params.inner, memory, (features - params.mean) * params.scale)

    def graph(self, genome: NormalizedGenomes) -> Diagram:
        diagram, (means, scales) = self.inner.graph(genome.inner), mean_and_scale(genome.moments[0])
        pairs = zip(means.tolist(), scales.tolist(), strict=True)
        inputs = [Node("input", bias=-mean * scale, response=scale) for mean, scale in pairs]
        return diagram._replace(nodes=(*inputs, *diagram.nodes[self.inputs :]))

    def figure(self, genome: NormalizedGenomes, io: SeatIO) -> Figure:
        return self.inner.figure(genome.inner, io)

    def further_figures(self, genome: NormalizedGenomes, io: SeatIO) -> dict[str, Figure]:
        return self.inner.further_figures(genome.inner, io)

    def summary(self, genome: NormalizedGenomes, io: SeatIO) -> Json:
        mean, scale = mean_and_scale(genome.moments[0])
        normalization = {"mean": mean.tolist(), "scale": scale.tolist()}
        return self.inner.summary(genome.inner, io) | {"normalization": normalization}

    def size(self, genome: NormalizedGenomes) -> tuple[int, int]:
        return self.inner.size(genome.inner)
