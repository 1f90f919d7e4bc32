"""A person in a seat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.contract import Player
from neurogames.sims import Buttons, Continuous, Sim
from neurogames.sims.input_keys import IDLE_ACTIONS
from neurogames.types import Memory, Params, Rules, State

_SECONDS_TO_FULL = 0.2
"""A key is on or off, so a continuous control takes this long to follow it."""


@dataclass(frozen=True)
class Person(Player):
    """Its params are the person's action and the helper's params. Of a seat's units, the helper has all but one."""

    helper: Player

    def start(self, params: Params, key: Array) -> Memory:
        return self.helper.start(params[1], key)

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        own, helpers = params
        action, memory = self.helper.act(helpers, memory, rules, state, key)
        own = jnp.asarray(own, action.dtype)
        return (action.at[0].set(own) if self.sim.seats[self.seat].units else own), memory


class Hands:
    """Turns the keys that a person holds into actions, for one game."""

    def __init__(self, sim: Sim, seat: int) -> None:
        self._sim, self._actions = sim, sim.seats[seat].actions
        self.keys = {key.key: key for key in sim.keys(seat)}
        self._held: list[str] = []
        self._tapped: list[str] = []  # since the last step, so that no press is too short to count
        idle = np.asarray(sim.seats[seat].idle_action())
        self.action = idle[0] if sim.seats[seat].units else idle
        self._wanted = int(self.action) if not self.action.ndim else 0

    def hold(self, keys: Sequence[str]) -> None:
        """Records the keys that are down, the latest last."""
        self._tapped = list(dict.fromkeys([*self._tapped, *(key for key in keys if key not in self._held)]))
        self._held = list(keys)

    def next_action(self, legal: np.ndarray) -> np.ndarray:
        names = self._actions.names
        down = [self.keys[key] for key in (*(key for key in self._held if key not in self._tapped), *self._tapped)]
        self._tapped = []
        if isinstance(self._actions, Buttons):
            action: Any = [any(key.action == name for key in down) for name in names]
        elif isinstance(self._actions, Continuous):
            target = np.array([sum(key.value for key in down if key.action == name) for name in names])
            most = 1 / (_SECONDS_TO_FULL * self._sim.steps_per_second)
            action = self.action + np.clip(target - self.action, -most, most)
        else:
            idle = (index for index, name in enumerate(names) if name.lower() in IDLE_ACTIONS)
            self._wanted = names.index(down[-1].action) if down else next(idle, self._wanted)
            action = self._allowed(legal)
        self.action = np.asarray(action, self.action.dtype)
        return self.action

    def _allowed(self, legal: np.ndarray) -> int:
        """Returns the action that the keys ask for and the rules allow.

        A turn that is not open yet waits until it is.
        """
        if legal[self._wanted]:
            return self._wanted
        return int(self.action) if legal[self.action] or self._sim.ignores_illegal else int(legal.argmax())
