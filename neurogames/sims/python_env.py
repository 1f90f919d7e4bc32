"""Games that run in Python. They have a sim's seats and names, but no `step` that could be compiled or planned with.

To a player, the state of such a game is a `View`.
"""

import math
import random
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn, Protocol

import numpy as np
from jax import Array
from numpy.random import get_bit_generator, set_bit_generator  # type: ignore[attr-defined]

from neurogames.errors import UserError
from neurogames.shapes import Scene
from neurogames.sims.contract import Sim
from neurogames.sims.gauges import gauges
from neurogames.types import Numeric, Rules, State
from neurogames.user_code.fingerprints import Fingerprint

GeneratorStates = tuple[Any, Any]
"""Those of Python's and of NumPy's global generator."""


def global_generator_states() -> GeneratorStates:
    name, words, *rest = np.random.get_state()
    return random.getstate(), (name, np.asarray(words).tobytes(), *rest)


@contextmanager
def global_generators_kept() -> Iterator[None]:
    """Restores the global generators after the block, so that the user's program finds them as it left them."""
    pythons, bits, numpys = random.getstate(), get_bit_generator(), np.random.get_state(legacy=False)
    try:
        yield
    finally:
        random.setstate(pythons)
        set_bit_generator(bits)
        np.random.set_state(numpys)


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


class View(NamedTuple):
    """What the seats can see of a game."""

    features: Numeric  # [seats, features]
    legal: Numeric = None  # bool [seats, actions]; None if all actions always are


@dataclass(frozen=True)
class PythonEnv(Sim):
    timeout: float = field(default=math.inf, kw_only=True)  # seconds that one call may take in a worker process
    first_fingerprint: Fingerprint = field(init=False, compare=False, repr=False)  # before any game was played

    def __post_init__(self) -> None:
        object.__setattr__(self, "first_fingerprint", self.fingerprint())

    @property
    def is_in_memory(self) -> bool:
        """Whether it was given as an object, whose owner may read what it keeps, and not named by a file or an ID."""
        return False

    def fingerprint(self) -> Fingerprint:
        """Returns the fingerprint of the game's code as it is now; empty if that is a library's."""
        return {}

    def generators_held(self) -> list[str]:
        """Returns the kinds of random generator that its code keeps between games. A fingerprint shows no draw."""
        return []

    def _refuse(self) -> NoReturn:
        raise UserError(f"{self.name} runs in Python, so nothing can look ahead in it.")

    def init(self, rules: Rules, key: Array) -> State:
        self._refuse()

    def advance(self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array) -> State:
        self._refuse()

    def ending(self, rules: Rules, state: State) -> Array:
        self._refuse()

    def observe(self, rules: Rules, state: View, seat: int) -> Array:
        return state.features[seat]

    def legal(self, rules: Rules, state: View, seat: int) -> Array:
        return super().legal(rules, state, seat) if state.legal is None else state.legal[seat]

    def scene(self, rules: Rules, state: View) -> Scene:
        return gauges(self.seats[0].features, state.features[0], self.name)


class Transition(NamedTuple):
    """What an environment says at the start of an episode, and after each step."""

    features: np.ndarray  # [seats, features]
    rewards: Sequence[float]  # one for each seat
    ending: int
    to_move: Sequence[bool] = (True,)
    legal: np.ndarray | None = None  # as in a `View`


class Episodes(Protocol):
    """One game at a time."""

    def start(self, rules: Rules, seed: int) -> Transition: ...

    def step(self, actions: Sequence[np.ndarray]) -> Transition:
        """Plays one step. There is an action for each seat, and those of seats that are not to move mean nothing."""

    def picture(self) -> Scene | None:
        """Returns the environment's own drawing of the game as it stands, if it has one."""

    def close(self) -> None: ...


class WithOwnLuck:
    """Episodes whose draws from the global generators follow from their seed, whatever else draws in between.

    Its calls belong inside `global_generators_kept`. It swaps NumPy's generator whole, since copying its state is slow.
    """

    def __init__(self, episodes: Episodes) -> None:
        self._episodes, self.picture, self.close = episodes, episodes.picture, episodes.close
        self._numpys = np.random.MT19937(0)

    def start(self, rules: Rules, seed: int) -> Transition:
        set_bit_generator(self._numpys)
        seed_global_generators(seed)
        transition = self._episodes.start(rules, seed)
        self._pythons = random.getstate()
        return transition

    def step(self, actions: Sequence[np.ndarray]) -> Transition:
        set_bit_generator(self._numpys)
        random.setstate(self._pythons)
        transition = self._episodes.step(actions)
        self._pythons = random.getstate()
        return transition


@dataclass(frozen=True)
class SteppedEnv(PythonEnv):
    """The arena asks it for each step."""

    normalizes: bool = field(default=False, kw_only=True)  # whether networks get running statistics of its features

    @property
    def has_masks(self) -> bool:
        """Whether its transitions say which actions are `legal`."""
        return False

    @abstractmethod
    def episodes(self, draws: bool = False) -> Episodes:
        """Returns a new environment, which the caller must close. One that `draws` will be asked for pictures."""


class FitnessFunctionEnv(PythonEnv):
    """It is handed networks, and calls them as it likes."""

    @property
    def takes_all_at_once(self) -> bool:
        """Whether a batch of candidates is one call, and not a call for each."""
        return False

    @property
    def stays_in_this_process(self) -> bool:
        """Whether it must not be sent to worker processes."""
        return False

    @abstractmethod
    def fitnesses(self, networks: Sequence[Any], seed: int) -> list[float]:
        """Makes one call, and returns the fitness of each `HostNetwork`. There is one, unless it takes all at once."""
