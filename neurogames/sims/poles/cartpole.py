"""The cart and pole of Barto, Sutton and Anderson (1983), step for step as Gymnasium's CartPole-v1."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Discrete, Seat, Sim
from neurogames.sims.poles.drawing import draw

GRAVITY = 9.8  # m/s^2
CART_MASS, POLE_MASS = 1.0, 0.1  # kg
HALF_LENGTH = 0.5  # m
FORCE = 10.0  # N
TIME_STEP = 0.02  # s
TRACK_LIMIT = 2.4  # m
START_SPREAD = 0.05
FELL, TIME_OUT = 1, 2


class Rules(NamedTuple):
    max_steps: Array | np.int32 = np.int32(500)
    track_limit: Array | np.float32 = np.float32(TRACK_LIMIT)
    angle_limit: Array | np.float32 = np.float32(math.radians(12))


class State(NamedTuple):
    x: Array
    speed: Array
    angle: Array
    spin: Array
    steps: Array


@dataclass(frozen=True)
class CartPole(Sim):
    name: ClassVar[str] = "cartpole"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "fell", "time_out")
    lockstep: ClassVar[bool] = True
    steps_per_second: ClassVar[float] = 1 / TIME_STEP

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("cart", Discrete(("left", "right")), ("position", "speed", "angle", "spin")),)

    def init(self, rules: Rules, key: Array) -> State:
        x, speed, angle, spin = (2 * quick_uniform(key, (4,)) - 1) * START_SPREAD
        return State(x, speed, angle, spin, jnp.int32(0))

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        force = jnp.where(actions[0] == 1, FORCE, -FORCE)
        sin, cos = _sin_cos(state.angle)
        mass = CART_MASS + POLE_MASS
        push = (force + POLE_MASS * HALF_LENGTH * state.spin**2 * sin) / mass
        spin_up = (GRAVITY * sin - cos * push) / (HALF_LENGTH * (4 / 3 - POLE_MASS * cos**2 / mass))
        speed_up = push - POLE_MASS * HALF_LENGTH * spin_up * cos / mass
        after = State(
            x=state.x + TIME_STEP * state.speed,
            speed=state.speed + TIME_STEP * speed_up,
            angle=state.angle + TIME_STEP * state.spin,
            spin=state.spin + TIME_STEP * spin_up,
            steps=state.steps + 1,
        )
        return after, (jnp.float32(1),)

    def ending(self, rules: Rules, state: State) -> Array:
        fell = (abs(state.x) > rules.track_limit) | (abs(state.angle) > rules.angle_limit)
        return jnp.where(fell, FELL, jnp.where(state.steps >= rules.max_steps, TIME_OUT, RUNNING))

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        return jnp.stack([state.x, state.speed, state.angle, state.spin])

    def briefing(self, rules: Rules, seat: int) -> str:
        limit = self.time_in_words(rules.max_steps)
        return f"Push the cart so that the pole stays up and the cart on the track, for {limit}."

    def scene(self, rules: Rules, state: State) -> Scene:
        return draw(float(state.x), TRACK_LIMIT, [(2 * HALF_LENGTH, float(state.angle))], int(state.steps))


def _sin_cos(angle: Array) -> tuple[Array, Array]:
    """Sums the Taylor series, which are exact in float32 up to 30 degrees; a game ends at 12.

    XLA does not vectorise its own.
    """
    square = angle * angle
    sin = angle * (1 + square * (-1 / 6 + square * (1 / 120 - square * (1 / 5040))))
    return sin, 1 + square * (-1 / 2 + square * (1 / 24 + square * (-1 / 720 + square * (1 / 40320))))
