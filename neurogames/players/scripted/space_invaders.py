"""The Space Invaders script that never dodges."""

from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array

from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec, as_params
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.space_invaders import Rules, SpaceInvaders, State
from neurogames.sims.space_invaders.senses import sense
from neurogames.types import Memory, Params


@dataclass(frozen=True)
class Gunner(Player):
    def uses_luck(self, params: Params) -> bool:
        return False

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        seen = sense(state)
        fires = (abs(seen.closest_x) <= params["aim"]) & (seen.cover <= params["cover"])
        return jnp.stack([jnp.clip(params["gain"] * seen.closest_x, -1, 1), jnp.where(fires, 1.0, -1.0)]), memory


@dataclass(frozen=True)
class ShootNearest(PlayerSpec):
    """Space Invaders: follows the closest alien and fires at it, whatever falls."""

    gain: float = setting(29.7, "how hard it steers for each 100 pixels that it is off", low=0, high=1000)
    aim: float = setting(0.517, "it fires when it is off by at most so many 100 pixels", low=0, high=10)
    cover: float = setting(0.394, "the strongest cover that it fires into", low=0, high=1)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, SpaceInvaders)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Gunner(context.sim, context.seat), as_params(self))
