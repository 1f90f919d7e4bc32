"""Two scripted campaigns, which share no code with the utility AI."""

from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
from jax import Array

from neurogames.players.choosing import best_legal
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec, as_params
from neurogames.runtime.fusion import fusion_barrier
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.campaign import Campaign, Rules, State
from neurogames.sims.campaign import state as game
from neurogames.types import Memory, Params


@dataclass(frozen=True)
class Strategist(Player):
    """Values an order by the seats at stake, the more the closer the race. Tasks with no weight are never done."""

    def uses_luck(self, params: Params) -> bool:
        return False

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        own, rival, voters = self.seat, 1 - self.seat, state.seats * game.VOTERS_A_SEAT
        lead = (1 - 2 * own) * game.vote_lead(state) / voters
        stake = fusion_barrier(state.seats / 5 / (1 + ((lead + params["ambition"]) / params["focus"]) ** 2))
        undecided = 1 - state.supporters.sum(axis=0) / voters
        values = {
            "rally": stake * (undecided + 0.1),
            "bribe": stake * (undecided + state.supporters[rival] / voters),
            "raise_funds": state.purse / (1 + state.funds[own]),
            "court": stake * state.patron / voters * (state.favour[own] <= state.favour[rival]),
            "expose": state.dirt[rival],
            "cover_up": state.dirt[own],
        }
        preferences = jnp.append(1e-6, jnp.stack([params.get(task, 0.0) * values[task] for task in game.TASKS]))
        return best_legal(fusion_barrier(preferences), self.sim.legal(rules, state, own)), memory


def _weight(default: float, task: str) -> Any:
    return setting(default, f"how much it likes to {task}", low=0, high=100)


@dataclass(frozen=True)
class _Script(PlayerSpec):
    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Campaign)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Strategist(context.sim, context.seat), as_params(self))


_FOCUS, _AMBITION = "the lead at which a district is half as urgent", "it is keenest where it trails by this share"


@dataclass(frozen=True)
class Populist(_Script):
    """Campaign: holds rallies where the race is close, stays clean, and exposes the rival."""

    focus: float = setting(0.158, _FOCUS, low=0.001, high=10)
    ambition: float = setting(0.13, _AMBITION, low=-1, high=1)
    rally: float = _weight(1.0, "hold rallies")
    raise_funds: float = _weight(0.336, "raise funds")
    expose: float = _weight(1.16, "expose the rival")


@dataclass(frozen=True)
class Kingmaker(_Script):
    """Campaign: courts patrons, bribes voters and covers it up. It holds no rallies."""

    focus: float = setting(0.431, _FOCUS, low=0.001, high=10)
    ambition: float = setting(0.471, _AMBITION, low=-1, high=1)
    bribe: float = _weight(1.0, "bribe")
    court: float = _weight(3.24, "court patrons")
    raise_funds: float = _weight(0.548, "raise funds")
    cover_up: float = _weight(0.287, "cover up")
