"""Keeps the running statistics of a run's observations, around any optimizer."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.encodings.normalized import NormalizedGenomes
from neurogames.optimizers.contract import Archive, Optimizer, OptimizerState, Outcome
from neurogames.types import Json, Packed


class _State(NamedTuple):
    inner: OptimizerState
    moments: np.ndarray  # [3, features], of all training games so far
    moments_in_use: np.ndarray  # by the generation that was last asked for


@dataclass(frozen=True)
class Normalizing(Optimizer):
    """Gives the genomes that the `inner` optimizer proposes the statistics of all earlier generations."""

    inner: Optimizer
    features: int

    def init(self, key: Array, start: NormalizedGenomes | None = None) -> _State:
        moments = np.zeros((3, self.features)) if start is None else start.moments[0]
        return _State(self.inner.init(key, None if start is None else start.inner), moments, moments)

    def ask(self, state: _State, key: Array) -> tuple[NormalizedGenomes, _State]:
        genomes, inner = self.inner.ask(state.inner, key)
        return NormalizedGenomes.sharing(genomes, state.moments), _State(inner, state.moments, state.moments)

    def tell(self, state: _State, genomes: NormalizedGenomes, outcome: Outcome, key: Array) -> _State:
        assert outcome.observations is not None
        inner = self.inner.tell(state.inner, genomes.inner, outcome, key)
        if self.inner.archive(inner) is not None:  # Its elites must stay the players that they were when scored.
            return state._replace(inner=inner)
        return state._replace(inner=inner, moments=state.moments + outcome.observations)

    def candidates(self, state: _State, finalists: NormalizedGenomes) -> NormalizedGenomes:  # type: ignore[override]
        return NormalizedGenomes.sharing(self.inner.candidates(state.inner, finalists.inner), state.moments_in_use)

    def archive(self, state: _State) -> Archive | None:
        elites = self.inner.archive(state.inner)
        if elites is None:
            return None
        return elites._replace(genomes=NormalizedGenomes.sharing(elites.genomes, state.moments_in_use))

    def measure_names(self) -> tuple[str, ...]:
        return self.inner.measure_names()

    def report(self, state: _State) -> Json:
        return self.inner.report(state.inner)

    def report_after_tell(self, state: _State) -> Json:
        return self.inner.report_after_tell(state.inner)

    def pack(self, state: _State) -> Packed:
        return state._asdict() | {"inner": self.inner.pack(state.inner)}

    def unpack(self, packed: Packed) -> _State:
        return _State(self.inner.unpack(packed["inner"]), packed["moments"], packed["moments_in_use"])
