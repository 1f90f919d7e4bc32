"""Games that run in Python. They have a sim's seats and names, but no `step` that could be compiled or planned with.

To a player, the state of such a game is its features.
"""

import random
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, Protocol

import numpy as np
from jax import Array

from neurogames.errors import UserError
from neurogames.shapes import Scene
from neurogames.sims.contract import Sim
from neurogames.sims.gauges import gauges
from neurogames.types import Rules, State
from neurogames.user_code.fingerprints import Fingerprint

GeneratorStates = tuple[Any, Any]
"""Those of Python's and of NumPy's global generator."""


def global_generator_states() -> GeneratorStates:
    name, words, *rest = np.random.get_state()
    return random.getstate(), (name, np.asarray(words).tobytes(), *rest)


def restore_global_generators(states: GeneratorStates) -> None:
    pythons, (name, words, position, has_gauss, gauss) = states
    random.setstate(pythons)
    np.random.set_state((name, np.frombuffer(words, np.uint32), position, has_gauss, gauss))


@contextmanager
def global_generators_kept() -> Iterator[None]:
    """Restores the global generators after the block, so that the user's program finds them as it left them."""
    states = global_generator_states()
    try:
        yield
    finally:
        restore_global_generators(states)


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


class PythonEnv(Sim):
    def fingerprint(self) -> Fingerprint:
        """Returns the fingerprint of the game's code as it is now; empty if that is a library's."""
        return {}

    def _refuse(self) -> NoReturn:
        raise UserError(f"{self.name} runs in Python, so nothing can look ahead in it.")

    def init(self, rules: Rules, key: Array) -> State:
        self._refuse()

    def advance(self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array) -> State:
        self._refuse()

    def ending(self, rules: Rules, state: State) -> Array:
        self._refuse()

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        return state

    def scene(self, rules: Rules, state: State) -> Scene:
        return gauges(self.seats[0].features, state, self.name)


class Episodes(Protocol):
    """One game at a time, for one seat."""

    def start(self, seed: int) -> np.ndarray:
        """Begins an episode, and returns the first features."""

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, int]:
        """Plays one step, and returns the features, the reward and the ending."""

    def close(self) -> None: ...


class WithOwnLuck:
    """Episodes whose draws from the global generators follow from their seed, whatever else draws in between."""

    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes

    def start(self, seed: int) -> np.ndarray:
        seed_global_generators(seed)
        features = self._episodes.start(seed)
        self._luck = global_generator_states()
        return features

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, int]:
        restore_global_generators(self._luck)
        result = self._episodes.step(action)
        self._luck = global_generator_states()
        return result

    def close(self) -> None:
        self._episodes.close()


class SteppedEnv(PythonEnv):
    """The arena asks it for each step."""

    @abstractmethod
    def episodes(self) -> Episodes:
        """Returns a new environment, which the caller must close."""


class FitnessFunctionEnv(PythonEnv):
    """It is handed a network, and calls that as it likes."""

    @abstractmethod
    def fitness(self, network: Callable[[Any], np.ndarray], seed: int) -> float: ...
