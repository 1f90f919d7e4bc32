"""The player that does as little as the rules allow."""

from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array

from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.genes import action_of, gene_shape
from neurogames.sims import Buttons, Continuous
from neurogames.sims.multi_action import MultiActionGame
from neurogames.types import Memory, Params, Rules, State


@dataclass(frozen=True)
class IdlePlayer(Player):
    def uses_luck(self, params: Params) -> bool:
        return False

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        seat = self.sim.seats[self.seat]
        if isinstance(self.sim, MultiActionGame):
            return jnp.int32(self.sim.end_turn), memory
        if isinstance(seat.actions, Buttons | Continuous):
            return seat.idle_action(), memory
        return action_of(self.sim, self.seat, rules, state, jnp.zeros(gene_shape(self.sim, self.seat))), memory


@dataclass(frozen=True)
class Idle(PlayerSpec):
    """Any seat of any game: presses nothing, ends its turn at once, or takes the first legal action."""

    def build(self, context: PlayerContext) -> Agent:
        return Agent(IdlePlayer(context.sim, context.seat))
