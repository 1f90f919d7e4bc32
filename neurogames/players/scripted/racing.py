"""Racing's scripted driver. Unlike a network, it knows the map."""

from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import quick_uniform
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec, as_params
from neurogames.runtime.fusion import fusion_barrier
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.racing import RIVAL_SEAT, Racing, Rules, State, road, senses
from neurogames.sims.racing.car import AXLE, BRAKES, DRAG, GRIP, POWER, lock
from neurogames.sims.racing.track import WINDOW
from neurogames.types import Params

TOP_SPEED = (POWER / DRAG) ** (1 / 3)


def _fastest(params: Params, in_bends: Array, gaps: Array) -> Array:
    """Returns the speed from which the car can slow to each gate's limit. `in_bends` are those limits, squared.

    It works back from the last gate. Grip that a bend takes is not there for the brakes.
    """

    def one_gate_back(squared: Array, stretch: tuple[Array, Array, Array]) -> tuple[Array, None]:
        limit_before, per_limit, gap = stretch
        spare = jnp.sqrt(jnp.maximum(1 - (squared * per_limit) ** 2, 0))
        return jnp.minimum(limit_before, squared + gap * spare), None

    stretches = in_bends[:-1], params["sharing"] / in_bends[1:], 2 * params["braking"] * BRAKES * gaps
    return jnp.sqrt(lax.scan(one_gate_back, in_bends[-1], fusion_barrier(stretches), reverse=True)[0])


@dataclass(frozen=True)
class Pursuer(Player):
    """Steers for a point down the road, as fast as it can still brake for every bend. Its memory is its lane."""

    def uses_luck(self, params: Params) -> bool:
        return bool(params["lanes"] > 0)

    def start(self, params: Params, key: Array) -> Array:
        return params["lanes"] * (2 * quick_uniform(key) - 1)

    def act(self, params: Params, lane: Array, rules: Rules, state: State, key: Array) -> tuple[Array, Array]:
        index = int(self.seat == RIVAL_SEAT)
        car, spot = state.cars[index], state.spots[index]
        gates = road.gates_from(rules.tracks, state.track, car.gate, 0, WINDOW)
        spacing = senses.gate_spacing(rules, state)
        distances = (jnp.arange(2 * WINDOW) - (spot.gates - car.gate)) * spacing

        width = spot.to_left + spot.to_right
        reach = params["look_metres"] + params["look_seconds"] * car.speed + params["look_widths"] * width
        reach = jnp.clip(reach, 1, (WINDOW - 2) * spacing)
        shares = jnp.maximum(1 - abs(distances[:WINDOW] - reach) / spacing, 0)
        aim_x = (shares * ((1 + lane) * gates.left_x + (1 - lane) * gates.right_x)).sum() / 2
        aim_y = (shares * ((1 + lane) * gates.left_y + (1 - lane) * gates.right_y)).sum() / 2
        ahead, left = fusion_barrier(road.seen_from(car, aim_x, aim_y))
        arc = 2 * left / (ahead**2 + left**2)
        wheels = 2 * AXLE * arc + params["damping"] * (arc * car.speed - car.spin)
        steering = jnp.clip(wheels / lock(car.speed), -1, 1)

        radii = 1 / jnp.maximum(abs(road.curvature_ahead(rules.tracks, state.track, car.gate)), 1e-6)
        in_bends = params["cornering"] * GRIP * (radii + params["room"] * width)
        allowed = _fastest(params, in_bends, jnp.diff(jnp.maximum(distances, 0)))
        wanted = params["pace"] * jnp.minimum(allowed, TOP_SPEED)
        pedal = jnp.clip(wanted - car.speed, params["easing"] * abs(steering) - 1, params["pace"])
        return jnp.stack([steering, pedal]), lane


@dataclass(frozen=True)
class Scripted(PlayerSpec):
    """Racing: follows the road, and brakes in time for each bend."""

    look_metres: float = setting(3.06, "how far down the road it steers for, at rest", low=0, high=100)
    look_seconds: float = setting(0.105, "and how much further at speed", low=0, high=5)
    look_widths: float = setting(0.478, "and for each metre of the road's width", low=0, high=5)
    damping: float = setting(0.799, "steering for each rad/s by which the car turns too little", low=0, high=5)
    cornering: float = setting(0.831, "the share of the grip that a bend's centre line may ask", low=0.01, high=5)
    room: float = setting(0.379, "cutting a bend adds this share of the road's width to its radius", low=0, high=5)
    braking: float = setting(0.888, "the share of the brakes that it plans with", low=0.01, high=2)
    sharing: float = setting(0.916, "how much of its grip a bend at the limit takes from the brakes", low=0, high=2)
    easing: float = setting(0.539, "the share of the brakes that it gives up at full steering", low=0, high=1)
    pace: float = setting(1.0, "the share of its speeds and its engine that it uses", low=0.05, high=1)
    lanes: float = setting(0.0, "it keeps to a random track position, up to this far out", low=0, high=0.7)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Racing)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Pursuer(context.sim, context.seat), as_params(self))
