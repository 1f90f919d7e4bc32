"""The player that acts at random."""

from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.players.choosing import draw
from neurogames.players.contract import Entrant, Player
from neurogames.sims import Buttons, Discrete, Sim
from neurogames.sims.boards import BoardGame


@dataclass(frozen=True)
class UniformPlayer(Player):
    @property
    def lockstep(self) -> bool:
        return isinstance(self.sim, BoardGame)

    def act(self, params: Any, memory: Any, rules: Any, state: Any, key: Array) -> tuple[Array, Any]:
        seat = self.sim.seats[self.seat]
        uniform = quick_uniform(key, seat.idle_action().shape)
        if isinstance(self.sim, BoardGame):
            index = (uniform * self.sim.count(state.board)).astype(jnp.int32)
            return self.sim.action(state.board, index), memory
        if isinstance(seat.actions, Discrete):
            return draw(self.sim.legal(rules, state, self.seat), uniform), memory
        return uniform < 0.5 if isinstance(seat.actions, Buttons) else 2 * uniform - 1, memory


@dataclass(frozen=True)
class Random:
    """Any seat of any game: every legal action is equally likely."""

    def fits(self, sim: Sim, seat: int) -> bool:
        return True

    def build(self, sim: Sim, seat: int) -> Entrant:
        return Entrant(UniformPlayer(sim, seat))
