"""Space Battle's scripted pilots."""

import itertools
from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.choosing import best_legal
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec, as_params
from neurogames.players.one_of import one_of
from neurogames.players.scripted.constant import ConstantPlayer
from neurogames.players.uniform import Random
from neurogames.runtime.fusion import fusion_barrier
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.space_battle import Controls, Rules, SpaceBattle, State, physics
from neurogames.sims.space_battle.state import SHIP_RADIUS, TWIN
from neurogames.types import Memory, Params

_MOVES = np.array([(turn < 0, turn > 0, thrust) for thrust, turn in itertools.product((False, True), (0, -1, 1))])


@dataclass(frozen=True)
class Looker(Player):
    """Flies each of its six moves for a tick, with all else coasting, and takes the one that leaves it best placed."""

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        enemy, missiles = state.ships[1 - self.seat], state.missiles[1 - self.seat]
        ship = fusion_barrier(physics.steered(rules, state.ships[self.seat], Controls._make([*_MOVES.T, False])))
        ship = ship._replace(x=ship.x + ship.vx, y=ship.y + ship.vy)

        x, y = physics.offset(ship.x, ship.y, enemy.x + enemy.vx, enemy.y + enemy.vy)
        distance, vx, vy = jnp.sqrt(x**2 + y**2), enemy.vx - ship.vx, enemy.vy - ship.vy
        closing = -(x * vx + y * vy) / distance
        flight = params["lead"] * distance / jnp.maximum(rules.missile_speed + closing, 1)
        aim_x, aim_y = x + flight * vx, y + flight * vy
        cos, sin = jnp.cos(ship.heading), jnp.sin(ship.heading)
        error = jnp.arctan2(aim_y * cos - aim_x * sin, aim_x * cos + aim_y * sin)
        error = fusion_barrier(abs(abs(error) - (rules.missile_kind == TWIN) * physics.TWIN_ANGLE))

        wanted = (distance - params["range"]) * params["approach"]
        start = physics.offset(ship.x[:, None], ship.y[:, None], missiles.x + missiles.vx, missiles.y + missiles.vy)
        danger = _danger(start, (missiles.vx - ship.vx[:, None], missiles.vy - ship.vy[:, None]), params["foresight"])
        cost = error + params["pursuit"] * abs(closing - wanted)
        cost += params["caution"] * fusion_barrier(jnp.where(missiles.life > 0, danger, 0)).sum(axis=1)
        move = best_legal(fusion_barrier(-cost), jnp.ones(len(_MOVES), bool))

        is_on_target = error[move] * distance[move] < params["spread"]
        return jnp.append(jnp.asarray(_MOVES)[move], is_on_target & (distance[move] < params["reach"])), memory


def _danger(start: physics.Vector, velocity: physics.Vector, ticks: Array) -> Array:
    """Returns 1 for a missile that will hit the ship's centre within `ticks`, down to 0 two radii away."""
    (x, y), (vx, vy) = start, velocity
    time = jnp.clip(-(x * vx + y * vy) / jnp.maximum(vx**2 + vy**2, 1e-6), 0, ticks)
    return jnp.maximum(1 - jnp.sqrt((x + time * vx) ** 2 + (y + time * vy) ** 2) / (2 * SHIP_RADIUS), 0)


@dataclass(frozen=True)
class _Pilot(PlayerSpec):
    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, SpaceBattle)


@dataclass(frozen=True)
class RotateAndShoot(_Pilot):
    """Space Battle: spins on the spot, and fires as often as it can."""

    def build(self, context: PlayerContext) -> Agent:
        return Agent(
            ConstantPlayer(context.sim, context.seat),
            np.array(Controls(left=False, right=True, thrust=False, fire=True)),
        )


@dataclass(frozen=True)
class OneStep(_Pilot):
    """Space Battle: looks one tick ahead, to aim in front of the enemy, keep its range and dodge."""

    lead: float = setting(1.14, "the share of a missile's flight time that it aims ahead for", low=0, high=10)
    range: float = setting(266.0, "the distance that it likes", low=0, high=1000)
    approach: float = setting(0.0939, "the closing speed that it wants, for each pixel beyond that", low=0, high=1)
    pursuit: float = setting(0.554, "the weight of that speed, beside a radian of aim", low=0, high=100)
    caution: float = setting(1.15, "the weight of a missile that would hit", low=0, high=100)
    foresight: float = setting(6.55, "the ticks for which it follows missiles", low=0, high=1000)
    spread: float = setting(20.5, "it fires if it would miss by less than this", low=0, high=1000)
    reach: float = setting(403.0, "and if the enemy is nearer than this", low=0, high=1000)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Looker(context.sim, context.seat), as_params(self))


@dataclass(frozen=True)
class Mixed(_Pilot):
    """Space Battle: random, rotate_and_shoot or one_step, drawn for each game."""

    mixes = ("random", "rotate_and_shoot", "one_step")

    def build(self, context: PlayerContext) -> Agent:
        return one_of([one.build(context) for one in (Random(), RotateAndShoot(), OneStep())])
