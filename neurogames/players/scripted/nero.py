"""NERO's robots that have not been trained."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.encodings.sums import weighted_sum
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec, as_params
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.nero import Nero, Rules, State, senses
from neurogames.types import Memory, Params


@dataclass(frozen=True)
class Recruits(Player):
    """Its memory is each robot's weights, [features and a bias, controls, robots]."""

    def start(self, params: Params, key: Array) -> Array:
        seat = self.sim.seats[self.seat]
        return jax.random.normal(key, (len(senses.FEATURES) + 1, len(seat.actions.names), *seat.unit_shape))

    def act(self, params: Params, memory: Array, rules: Rules, state: State, key: Array) -> tuple[Array, Array]:
        features = senses.features(rules, *state.facing(self.seat)).T
        return jnp.tanh(memory[-1] + weighted_sum(memory[:-1], features[:, None])).T, memory


@dataclass(frozen=True)
class Hunters(Player):
    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        sensed = dict(zip(senses.FEATURES, senses.features(rules, *state.facing(self.seat)).T, strict=True))
        left, ahead_left, ahead_right, right, behind = (sensed[f"enemy {sector}"] for sector in senses.SECTORS)
        ahead, aside = jnp.maximum(ahead_left, ahead_right), jnp.maximum(jnp.maximum(left, right), behind)
        is_ahead = (ahead > 0) & (ahead + params["loyalty"] >= aside)
        turn = jnp.where(is_ahead, params["aim"] * jnp.sign(ahead_right - ahead_left), jnp.where(left >= aside, -1, 1))
        is_on_target = sensed["on target"] > 0
        is_blocked = ~is_on_target & (sensed["wall ahead"] > params["swerve"])
        turn = jnp.where(is_blocked, jnp.where(sensed["wall half left"] < sensed["wall half right"], -1, 1), turn)
        speed = jnp.where(is_on_target, params["firing_speed"], params["speed"])
        return jnp.stack([speed, jnp.where(is_on_target, 0, turn), 2.0 * is_on_target - 1]).T, memory


@dataclass(frozen=True)
class Untrained(PlayerSpec):
    """NERO: each robot gets a random network in each game, like one of NEAT's first generation."""

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Nero)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Recruits(context.sim, context.seat))


@dataclass(frozen=True)
class Hunter(Untrained):
    """NERO: turns to the nearest enemy, swerves at walls, and fires when it is on target."""

    speed: float = setting(0.736, "while it has no target", low=-1, high=1)
    firing_speed: float = setting(-0.919, "and while it has one", low=-1, high=1)
    aim: float = setting(0.443, "how sharply it turns to an enemy that is nearly ahead", low=0, high=1)
    loyalty: float = setting(0.0153, "how much stronger another radar must be to draw it from that one", low=0, high=1)
    swerve: float = setting(0.638, "the reading of the range finder ahead at which it swerves", low=0, high=1)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Hunters(context.sim, context.seat), as_params(self))
