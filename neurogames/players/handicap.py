"""Makes any player weaker, by a reaction delay and by slips."""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError
from neurogames.keys import FAR_AWAY, nth_key, quick_uniform
from neurogames.players.contract import Agent, Player
from neurogames.players.uniform import UniformPlayer
from neurogames.sims import Discrete, Sim
from neurogames.sims.python_env import FitnessFunctionEnv
from neurogames.types import Memory, Numeric, Params, Rules, State


class HandicappedParams(NamedTuple):
    player: Params
    slips: Numeric  # traced, so that a search for the right share compiles once


class HandicappedMemory(NamedTuple):
    player: Memory
    queue: Array  # [delay, ...]: the actions that are yet to be taken, the oldest first
    has_begun: Array


@dataclass(frozen=True)
class Handicapped(Player):
    """It takes the action that the player chose `delay` steps ago, and until then its first one.

    If that is no longer legal, it takes the player's present choice. Each unit then slips by itself, which is to take
    any legal action at random.
    """

    player: Player
    delay: int

    @property
    def is_slow(self) -> bool:
        return self.player.is_slow

    @property
    def learns(self) -> bool:
        return self.player.learns

    def learned(self, params: Params, memory: Memory) -> Params:
        return params._replace(player=self.player.learned(params.player, memory.player))

    def uses_luck(self, params: Params) -> bool:
        return bool(params.slips > 0) or self.player.uses_luck(params.player)

    def start(self, params: Params, key: Array) -> HandicappedMemory:
        idle = jnp.asarray(self.sim.seats[self.seat].idle_action())
        queue = jnp.broadcast_to(idle, (self.delay, *idle.shape))
        return HandicappedMemory(self.player.start(params.player, key), queue, jnp.bool_(False))

    def model_calls(self, memory: Memory) -> Array | None:
        return self.player.model_calls(memory.player)

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        action, remembered = self.player.act(params.player, memory.player, rules, state, key)
        queue = memory.queue
        if self.delay:
            queue = jnp.concatenate([jnp.where(memory.has_begun, queue, action), action[None]])
            action, queue = jnp.where(self._is_legal(queue[0], rules, state), queue[0], action), queue[1:]
        at_random, _ = UniformPlayer(self.sim, self.seat).act((), (), rules, state, nth_key(key, FAR_AWAY))
        slips = (
            quick_uniform(nth_key(key, FAR_AWAY + FAR_AWAY // 2), self.sim.seats[self.seat].unit_shape) < params.slips
        )
        action = jnp.where(slips.reshape(slips.shape + (1,) * (action.ndim - slips.ndim)), at_random, action)
        return action, HandicappedMemory(remembered, queue, jnp.bool_(True))

    def _is_legal(self, action: Array, rules: Rules, state: State) -> Array | bool:
        if not isinstance(self.sim.seats[self.seat].actions, Discrete):
            return True
        return jnp.take_along_axis(self.sim.legal(rules, state, self.seat), action[..., None], axis=-1)[..., 0]


def with_handicap(agent: Agent, sim: Sim, slips: float = 0.0, delay: int = 0) -> Agent:
    """Returns the agent as a `Handicapped` one, even if the handicap is none."""
    if isinstance(sim, FitnessFunctionEnv):
        raise UserError(
            f"{sim.name} is a fitness function, which calls the network itself: it takes no slips or delay."
        )
    if delay and sim.has_turns:
        raise UserError(f"{sim.name} waits for each move, so a delay means nothing in it. Use slips=.")
    player = Handicapped(sim, agent.player.seat, agent.player, delay)
    return Agent(player, HandicappedParams(agent.params, np.float32(slips)))


def handicapped(agent: Agent, sim: Sim, slips: float, delay: int) -> Agent:
    """Returns the agent with this handicap, or as it is if that is none."""
    return with_handicap(agent, sim, slips, delay) if slips or delay else agent
