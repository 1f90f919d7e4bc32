"""What picks actions."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from jax import Array

from neurogames.sims import Sim


@dataclass(frozen=True)
class Player(ABC):
    """A way to play one seat of one game.

    A player is a frozen dataclass of whatever changes the compiled code. Its numbers are in `params`, a
    pytree of arrays, so that one compiled program serves a whole population or a search over constants.
    """

    sim: Sim
    seat: int

    @property
    def lockstep(self) -> bool:
        """Whether every decision is the same arithmetic, with no branch or loop that depends on the params."""
        return False

    @property
    def is_slow(self) -> bool:
        """Whether a game takes it a millisecond or more, so that it pays to hand games out to the cores."""
        return False

    @property
    def learns(self) -> bool:
        """Whether it takes something from one game into the next, so that its games are played in a series."""
        return False

    def learned(self, params: Any, memory: Any) -> Any:
        """Its params for the next game, from its memory at the end of one."""
        return params

    def uses_luck(self, params: Any) -> bool:
        """Whether its games differ by themselves. Against one that does not, a task varies the opening."""
        return True

    def start(self, params: Any, key: Array) -> Any:
        """The memory at the start of a game."""
        return ()

    def model_calls(self, memory: Any) -> Array | None:
        """How many steps it has taken in thought so far; None if it never looks ahead."""
        return None

    @abstractmethod
    def act(self, params: Any, memory: Any, rules: Any, state: Any, key: Array) -> tuple[Array, Any]:
        """A legal action and the new memory. Called only when the seat is to move."""


class Agent(NamedTuple):
    """A player with its numbers."""

    player: Player
    params: Any = ()


def as_params(settings: Any, dtype: type = np.float32) -> dict[str, Any]:
    """A script's settings as traced constants, so that other values compile nothing."""
    return {name: dtype(value) for name, value in asdict(settings).items()}
