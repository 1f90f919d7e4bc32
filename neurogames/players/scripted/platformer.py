"""The platformer's scripted hero."""

from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec, as_params
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.platformer import Platformer, Rules, State
from neurogames.sims.platformer.state import Buttons
from neurogames.types import Memory, Params


@dataclass(frozen=True)
class Jumper(Player):
    """Its memory is the steps since it took off, and those since it landed."""

    def uses_luck(self, params: Params) -> bool:
        return False

    def start(self, params: Params, key: Array) -> tuple[Array, Array]:
        return jnp.int32(0), jnp.int32(0)

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        hero, yes, no = state.hero, jnp.bool_(True), jnp.bool_(False)
        in_air, on_ground = jnp.where(hero.is_grounded, 0, memory[0] + 1), jnp.where(hero.is_grounded, memory[1] + 1, 0)
        jump = jnp.where(hero.is_grounded, hero.may_jump & (on_ground > params["rest"]), in_air < params["hold"])
        run = state.steps % params["stride"] >= params["walk"]
        return jnp.stack(Buttons(left=no, right=yes, down=no, jump=jump, run=run)), (in_air, on_ground)


@dataclass(frozen=True)
class RunAndJump(PlayerSpec):
    """Platformer: heads right and keeps jumping and firing, without looking."""

    hold: int = setting(15, "steps for which it holds the jump button", low=1, high=100)
    rest: int = setting(0, "steps on the ground between jumps", low=0, high=100)
    stride: int = setting(18, "steps between presses of the run button, each of which fires", low=1, high=100)
    walk: int = setting(5, "steps of each stride without that button", low=0, high=100)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Platformer)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Jumper(context.sim, context.seat), as_params(self, np.int32))
