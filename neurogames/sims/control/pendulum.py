"""An inverted pendulum on a cart whose track has no end."""

import math
from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.shapes import Circle, Line, Rect, Scene, Shape, Text
from neurogames.sims.contract import RUNNING, Continuous, Seat
from neurogames.sims.control.regulated import Regulated, Rules, State

GRAVITY = 9.8  # m/s^2
POLE_MASS, CART_MASS = 2.0, 8.0  # kg
HALF_LENGTH = 0.5  # m
FORCE = 50.0  # N
TIME_STEP = 0.1  # s
START_SPREAD = 0.2  # radians, and radians a second
FORFEIT = 10.0
"""For each step that a fall leaves unplayed."""
FELL, TIME_OUT = 1, 2


@dataclass(frozen=True)
class Pendulum(Regulated):
    name: ClassVar[str] = "pendulum"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "fell", "held")
    steps_per_second: ClassVar[float] = 1 / TIME_STEP
    noise_width: ClassVar[float] = 10 / FORCE
    weights: ClassVar[tuple[float, float, float]] = (2 / math.pi) ** 2, 1.0, 1.0

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("cart", Continuous(("force",), ((-FORCE, FORCE),)), ("angle", "spin")),)

    def init(self, rules: Rules, key: Array) -> State:
        angle, spin = START_SPREAD * (2 * quick_uniform(key, (2,)) - 1)
        return State(angle, spin, jnp.float32(0), jnp.int32(0))

    def moved(self, place: Array, rate: Array, push: Array) -> tuple[Array, Array]:
        sin, cos, mass = jnp.sin(place), jnp.cos(place), POLE_MASS + CART_MASS
        torque = GRAVITY * sin - cos * (POLE_MASS * HALF_LENGTH * rate**2 * sin + FORCE * push) / mass
        rate += TIME_STEP * torque / (HALF_LENGTH * (4 / 3 - POLE_MASS * cos**2 / mass))
        return place + TIME_STEP * rate, rate

    def forfeit(self, rules: Rules, state: State) -> Array:
        return jnp.where(self.ending(rules, state) == FELL, FORFEIT * (rules.max_steps - state.steps), 0.0)

    def ending(self, rules: Rules, state: State) -> Array:
        is_over = jnp.where(state.steps >= rules.max_steps, TIME_OUT, RUNNING)
        return jnp.where(abs(state.place) > math.pi / 2, FELL, is_over)

    def briefing(self, rules: Rules, seat: int) -> str:
        return f"Keep the pendulum upright with little force, for {self.time_in_words(rules.max_steps)}."

    def scene(self, rules: Rules, state: State) -> Scene:
        (x, y), angle = (1.5, 1.3), float(state.place)
        shapes: tuple[Shape, ...] = (
            Rect(0, y + 0.28, 3, 0.04, "#55606e"),
            Line(
                ((x, y + 0.1), (x + 0.3 * math.copysign(1, state.push) + float(state.push), y + 0.1)), 0.05, "#c2352f"
            ),
            Rect(x - 0.3, y, 0.6, 0.2, "#2b5c9e"),
            *(Circle(x + side * 0.18, y + 0.22, 0.06, "#1d2733") for side in (-1, 1)),
            Line(((x, y), (x + math.sin(angle), y - math.cos(angle))), 0.05, "#d9822b"),
            Text(0.1, 1.78, f"step {state.steps}", 0.12, "#1d2733"),
        )
        return Scene(3, 1.95, "#eef2f7", shapes)
