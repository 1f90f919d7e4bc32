"""Any evosax algorithm as an Optimizer. This is the one place that negates fitness."""

import inspect
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from evosax import algorithms
from evosax.core.fitness_shaping import weights_fitness_shaping_fn
from jax import Array

from neurogames.encodings import Genomes
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.reals import RealSpace
from neurogames.errors import UserError
from neurogames.keys import host_rng
from neurogames.optimizers.contract import Optimizer, Outcome
from neurogames.types import Json, Packed, PyTree

ALGORITHMS = {name.lower(): algorithm for name, algorithm in algorithms.algorithms.items()}
MAX_COVARIANCE_SIZE = 2000
_FULL_COVARIANCE = ("cma_es", "xnes", "ma_es", "sv_cma_es", "iamalgam_full", "asebo", "cmaanchoredles")
_CLIMBERS = ("gradientlessdescent", "hillclimbing", "simulatedannealing")
"""These move to the best sample. Their first generation is ours, so that they start from the best of a wide draw."""
_SMALLEST_POPULATION = 4
_SUBPOPULATIONS = 2
_SUBSPACE_SIZE = 8


class State(NamedTuple):
    inner: PyTree  # evosax's own
    points: Any  # the last ask, before clipping to the bounds
    primed: Any  # whether the algorithm makes the next samples, which it may do only after scoring our first ones


class Evosax(Optimizer):
    def __init__(
        self, name: str, space: RealSpace, population: int, sigma: float, learning_rate: float | None = None
    ) -> None:
        self._name, self._space, self._population, self._sigma = name, space, population, sigma
        kind = ALGORITHMS[name]
        self._keeps_population = kind in algorithms.population_based_algorithms.values()
        self._remembers_fitness = self._keeps_population or name in _CLIMBERS
        accepted = inspect.signature(kind.__init__).parameters
        self._groups = _SUBPOPULATIONS if "num_populations" in accepted else 1
        self._check_sizes()
        offered = {
            "std_schedule": optax.constant_schedule(sigma),
            "num_populations": _SUBPOPULATIONS,
            "subspace_dims": min(_SUBSPACE_SIZE, space.size),
            "sampling_fn": lambda key: sigma * jax.random.normal(key, (space.size,)),
        }
        if learning_rate is not None:
            offered["optimizer"] = optax.adam(learning_rate)
        arguments = {key: value for key, value in offered.items() if key in accepted}
        try:
            self._algorithm = kind(population // self._groups, solution=np.zeros(space.size, np.float32), **arguments)
        except (AssertionError, ValueError) as error:
            raise UserError(f"optimizer {name} cannot take population={population}: {error}") from None
        self._params = self._algorithm.default_params
        if hasattr(self._params, "std_init"):
            self._params = self._params.replace(std_init=jnp.float32(sigma))
        if hasattr(self._params, "radius_max"):
            radii = {name: sigma * getattr(self._params, name) for name in ("radius_min", "radius_max")}
            self._params = self._params.replace(**radii)
        # Tied scores would share one recombination weight, and the step size would collapse or explode.
        self._needs_distinct_ranks = self._algorithm.fitness_shaping_fn is weights_fitness_shaping_fn
        asked = jax.eval_shape(lambda key: self._algorithm.ask(key, self._blank(), self._params)[0], jax.random.key(0))
        if asked.shape[0] != population:
            raise UserError(f"optimizer {name} cannot take population={population}; try {asked.shape[0]}.")

    def _check_sizes(self) -> None:
        if self._population < _SMALLEST_POPULATION:
            raise UserError(f"optimizer {self._name} needs a population of at least {_SMALLEST_POPULATION}.")
        if self._name in _FULL_COVARIANCE and self._space.size > MAX_COVARIANCE_SIZE:
            raise UserError(
                f"optimizer {self._name} keeps a full matrix, too slow for {self._space.size:,} weights "
                f"(the limit is {MAX_COVARIANCE_SIZE:,}). Use optimizer=sep_cma_es, or a smaller network."
            )

    def _blank(self) -> Any:
        points = np.zeros((self._population, self._space.size), np.float32)
        return self._begin(jax.random.key(0), points, np.zeros(self._population, np.float32))

    def _begin(self, key: Array, points: np.ndarray, loss: np.ndarray) -> Any:
        """Returns evosax's first state: from a scored population, or around the first point."""
        if self._keeps_population:
            return self._algorithm.init(key, points, loss, self._params)
        return self._algorithm.init(key, points[: self._groups] if self._groups > 1 else points[0], self._params)

    def init(self, key: Array, start: FixedShapeGenomes | None = None) -> State:
        points = host_rng(key).normal(0, self._sigma, (self._population, self._space.size))
        begins_with_ours = self._keeps_population or self._name in _CLIMBERS
        # Zeros as a candidate would win ties, so they are one only where they stand for a good guess.
        if not begins_with_ours or start is not None or any(leaf.known for leaf in self._space.leaves):
            points[0] = 0
        if start is not None:
            points += self._space.points(start)
        points = points.astype(np.float32)
        inner = self._begin(key, points, np.zeros(self._population, np.float32))
        return _on_host(State(inner, points, not begins_with_ours))

    def ask(self, state: State, key: Array) -> tuple[FixedShapeGenomes, State]:
        if state.primed:
            points, inner = self._algorithm.ask(key, state.inner, self._params)
            state = _on_host(State(inner, points, True))
        if not np.isfinite(state.points).all():
            raise UserError(f"optimizer {self._name} has diverged. Try a smaller population or optimizer.sigma.")
        return self._space.genomes(state.points), state

    def tell(self, state: State, genomes: FixedShapeGenomes, outcome: Outcome, key: Array) -> State:
        loss = _within_float32(-outcome.fitness, may_shift=not self._remembers_fitness)
        if self._needs_distinct_ranks:
            loss[outcome.ranking(host_rng(key))] = np.arange(len(loss))
        if state.primed or not self._keeps_population:
            inner, _ = self._algorithm.tell(key, state.points, loss, state.inner, self._params)
        else:
            inner = self._begin(key, state.points, loss)
        return _on_host(State(inner, state.points, True))

    def candidates(self, state: State, finalists: Genomes) -> Genomes:
        """Puts the mean of the search distribution first, if there is one, since it is never sampled."""
        if self._keeps_population:
            return finalists
        means: Genomes = self._space.genomes(state.inner.mean.reshape(-1, self._space.size))
        return means.join(finalists)

    def report(self, state: State) -> Json:
        return {"spread": float(state.points.std(axis=0).mean())}

    def pack(self, state: State) -> Packed:
        return {str(index): leaf for index, leaf in enumerate(jax.tree.leaves(state))}

    def unpack(self, packed: Packed) -> State:
        leaves, structure = jax.tree.flatten(State(self._blank(), 0, 0))
        return jax.tree.unflatten(structure, [packed[str(index)] for index in range(len(leaves))])


def _within_float32(loss: np.ndarray, may_shift: bool) -> np.ndarray:
    """Rescales a loss that evosax would lose, since it computes in float32 and adds small constants to spreads."""
    size, spread = abs(loss).max(), np.ptp(loss)
    if may_shift and spread > 0 and not (size < 1e15 and spread > max(1e-5 * size, 1e-6)):
        loss = (loss - loss.min()) / spread
    return loss.clip(-1e37, 1e37).astype(np.float32)


def _on_host(state: State) -> State:
    """Returns the state as plain NumPy arrays, as a checkpoint does, so that both run the same compiled code."""
    return jax.tree.map(np.asarray, state)
