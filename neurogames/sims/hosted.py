"""Games that run in Python. They have a sim's seats and names, but no `step` that could be compiled or planned with.

To a player, the state of such a game is its features.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NoReturn, Protocol

import numpy as np
from jax import Array

from neurogames.errors import UserError
from neurogames.shapes import Scene
from neurogames.sims.contract import Sim
from neurogames.sims.gauges import gauges


class HostedGame(Sim):
    def _refuse(self) -> NoReturn:
        raise UserError(f"{self.name} runs in Python, so nothing can look ahead in it.")

    def init(self, rules: Any, key: Array) -> Any:
        self._refuse()

    def advance(self, rules: Any, state: Any, actions: tuple[Array, ...], key: Array) -> Any:
        self._refuse()

    def ending(self, rules: Any, state: Any) -> Array:
        self._refuse()

    def observe(self, rules: Any, state: Any, seat: int) -> Array:
        return state

    def scene(self, rules: Any, state: Any) -> Scene:
        return gauges(self.seats[0].features, state, self.name)


class Episodes(Protocol):
    """One game at a time, for one seat."""

    def start(self, seed: int) -> np.ndarray:
        """The first features."""

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, int]:
        """The features, the reward and the ending."""


class SteppedGame(HostedGame):
    """The arena asks it for each step."""

    @abstractmethod
    def episodes(self, lane: int | None) -> Episodes:
        """The same object for the same lane, and a new one for None."""


class JudgedGame(HostedGame):
    """It is handed a network, and calls that as it likes."""

    @abstractmethod
    def fitness(self, network: Callable[[Any], np.ndarray], seed: int) -> float: ...
