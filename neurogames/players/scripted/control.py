"""The linear-quadratic regulator: the best controller of a linear game, and the yardstick of a nearly linear one."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.sims import Sim
from neurogames.sims.control.regulated import Regulated, Rules, State
from neurogames.types import Memory, Params


@dataclass(frozen=True)
class Regulator(Player):
    """Its params are the gains of the place and the rate."""

    @property
    def lockstep(self) -> bool:
        return True

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        return jnp.clip(-params[0] * state.place - params[1] * state.rate, -1, 1)[None], memory


@dataclass(frozen=True)
class Lqr(PlayerSpec):
    """Pendulum and double integrator: the optimal linear feedback around the point of rest."""

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Regulated)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        assert isinstance(sim, Regulated)
        from scipy.linalg import solve_discrete_are

        slopes = np.array(jax.jacfwd(lambda point: jnp.stack(sim.moved(*point)))(jnp.zeros(3)), float)
        drift, control = slopes[:, :2], slopes[:, 2:]
        effort = np.diag(sim.weights[2:])
        future = solve_discrete_are(drift, control, np.diag(sim.weights[:2]), effort)
        gains = np.linalg.solve(effort + control.T @ future @ control, control.T @ future @ drift)
        return Agent(Regulator(sim, seat), gains[0].astype(np.float32))
