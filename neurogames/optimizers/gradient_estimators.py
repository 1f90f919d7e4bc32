"""The evolution strategies that need only weighted sums of their noise: OpenAI-ES, PGPE and separable NES.

Their updates are evosax's, and the tests hold them to that. Their population is never written out: the distribution
stays on its device, and only fitness crosses to it.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array, lax
from scipy.stats import rankdata

from neurogames.encodings import Genomes
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.reals import RealSpace
from neurogames.encodings.sampled import Draws, Gaussian, SampledGenomes
from neurogames.errors import UserError
from neurogames.keys import host_rng
from neurogames.optimizers.contract import Optimizer, Outcome
from neurogames.types import Json, Numeric, Packed

_SMALLEST_POPULATION = 4
_SPARE_NOISE = 2**14
"""The table of noise is about so much longer than one genome."""
_SPREAD_RATE, _MOST_SPREAD_CHANGE = 0.1, 0.2  # of PGPE
_AS_FIRST_STORED = {"mean": "3", "spread": "4", "count": "5", "momentum": "6", "variance": "7"}
"""Checkpoints of the first release number the arrays of evosax's state."""


class State(NamedTuple):
    mean: Numeric
    spread: Numeric
    count: Numeric  # This and the next two are Adam's.
    momentum: Numeric
    variance: Numeric


class Gradients(NamedTuple):
    """Sums over a population with noise z and utilities u, each [size]. Both point towards higher fitness."""

    of_mean: Array  # the sum of u z
    of_spread: Array  # the sum of u (z^2 - 1)


@dataclass(frozen=True)
class GradientEstimator(Optimizer):
    name: ClassVar[str]
    is_mirrored: ClassVar[bool] = True

    space: RealSpace
    population: int
    sigma: float
    learning_rate: float = 1.0
    half_life: int = 0  # of the learning rate, in generations; 0 for none

    def __post_init__(self) -> None:
        if self.population < _SMALLEST_POPULATION:
            raise UserError(f"optimizer {self.name} needs a population of at least {_SMALLEST_POPULATION}.")
        if self.is_mirrored and self.population % 2:
            raise UserError(f"optimizer {self.name} cannot take population={self.population}; it must be even.")

    @abstractmethod
    def updated(self, state: State, gradients: Gradients) -> State:
        """Returns the next distribution. It is traced by JAX."""

    def utilities(self, outcome: Outcome, key: Array) -> np.ndarray:
        """Returns each genome's weight in the gradients: its rank, from -0.5 to 0.5, over the population's size."""
        return ((rankdata(outcome.fitness) - 1) / (self.population - 1) - 0.5) / self.population

    @cached_property
    def _offsets(self) -> np.ndarray:
        count = self.population // 2 if self.is_mirrored else self.population
        return np.arange(count, dtype=np.uint32) * np.uint32(min(self.space.size, math.ceil(_SPARE_NOISE / count)))

    @cached_property
    def _draws(self) -> Draws:
        signs = np.array([1, -1] if self.is_mirrored else [1], np.float32)
        return Draws(np.tile(self._offsets, len(signs)), np.repeat(signs, len(self._offsets)))

    def init(self, key: Array, start: FixedShapeGenomes | None = None) -> State:
        zeros = np.zeros(self.space.size, np.float32)
        mean = zeros if start is None else self.space.points(start)[0]
        return State(mean, np.full_like(zeros, self.sigma), np.int32(0), zeros, zeros)

    def ask(self, state: State, key: Array) -> tuple[Any, State]:
        noise, is_finite = _noise(key, int(self._offsets[-1]) + self.space.size, state)
        if not is_finite:
            raise UserError(f"optimizer {self.name} has diverged. Try a smaller population or optimizer.sigma.")
        return SampledGenomes(Gaussian(self.space, state.mean, state.spread, noise), self._draws), state

    def tell(self, state: State, genomes: SampledGenomes, outcome: Outcome, key: Array) -> State:
        utilities = self.utilities(outcome, key).astype(np.float32)
        by_window = (utilities * self._draws.sign, utilities)
        weights = [one.reshape(-1, len(self._offsets)).sum(axis=0) for one in by_window]
        return self._step(state, genomes.gaussian.noise, *weights)

    @partial(jax.jit, static_argnums=0)
    def _step(self, state: State, noise: Array, for_mean: Array, for_spread: Array) -> State:
        def add(sums: Gradients, window: tuple[Numeric, ...]) -> tuple[Gradients, None]:
            offset, mean_weight, spread_weight = window
            z = lax.dynamic_slice_in_dim(noise, offset, self.space.size)
            return Gradients(sums.of_mean + mean_weight * z, sums.of_spread + spread_weight * (z * z - 1)), None

        zeros = jnp.zeros(self.space.size, jnp.float32)
        return self.updated(state, lax.scan(add, Gradients(zeros, zeros), (self._offsets, for_mean, for_spread))[0])

    def _after_adam(self, state: State, gradient: Array) -> State:
        moments = optax.ScaleByAdamState(state.count, state.momentum, state.variance)
        direction, moments = optax.scale_by_adam().update(gradient, moments)
        rate = self.learning_rate * 0.5 ** (state.count / self.half_life) if self.half_life else self.learning_rate
        return State(state.mean + rate * direction, state.spread, *moments)

    def candidates(self, state: State, finalists: Genomes) -> Genomes:
        """Puts the mean of the search distribution first, since it is never sampled."""
        mean: Genomes = self.space.genomes(np.asarray(state.mean)[None])
        return mean.join(finalists)

    def report(self, state: State) -> Json:
        return {"spread": float(np.asarray(state.spread).mean())}

    def pack(self, state: State) -> Packed:
        return jax.device_get(state)._asdict()

    def unpack(self, packed: Packed) -> State:
        if "mean" not in packed:
            stored = self.init(jax.random.key(0))._asdict()
            names = _AS_FIRST_STORED if self.is_mirrored else ("mean", "spread")
            packed = stored | {name: np.full_like(stored[name], packed[_AS_FIRST_STORED[name]]) for name in names}
        return State(**packed)


@partial(jax.jit, static_argnums=1)
def _noise(key: Array, length: int, state: State) -> tuple[Array, Array]:
    """Returns a table of noise, and whether the distribution is still finite."""
    return jax.random.normal(key, (length,)), jnp.isfinite(state.mean + state.spread).all()


class OpenAiEs(GradientEstimator):
    """Salimans et al. (2017)."""

    name = "open_es"

    def updated(self, state: State, gradients: Gradients) -> State:
        return self._after_adam(state, gradients.of_mean / state.spread)


class ParameterExploringGradients(GradientEstimator):
    """Sehnke et al. (2010)."""

    name = "pgpe"

    def updated(self, state: State, gradients: Gradients) -> State:
        change = jnp.clip(_SPREAD_RATE * gradients.of_spread, -_MOST_SPREAD_CHANGE, _MOST_SPREAD_CHANGE)
        return self._after_adam(state, gradients.of_mean * state.spread)._replace(spread=state.spread * (1 + change))


class SeparableNes(GradientEstimator):
    """Wierstra et al. (2014)."""

    name = "snes"
    is_mirrored = False

    def utilities(self, outcome: Outcome, key: Array) -> np.ndarray:
        by_rank = np.maximum(0, np.log(self.population / 2 + 1) - np.log(np.arange(1, self.population + 1)))
        return (by_rank / by_rank.sum() - 1 / self.population)[np.argsort(outcome.ranking(host_rng(key)))]

    def updated(self, state: State, gradients: Gradients) -> State:
        spread_rate = (3 + math.log(self.space.size)) / (5 * math.sqrt(self.space.size))
        spread = state.spread * jnp.exp(spread_rate / 2 * gradients.of_spread)
        return state._replace(mean=state.mean + state.spread * gradients.of_mean, spread=spread)
