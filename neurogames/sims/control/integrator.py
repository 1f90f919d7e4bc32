"""A mass on a line without friction, to be brought to rest at zero."""

import math
from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
from jax import Array

from neurogames.shapes import Circle, Line, Rect, Scene, Text
from neurogames.sims.contract import Continuous, Seat
from neurogames.sims.control.regulated import Regulated, Rules, State

ACCELERATION = 1.5
TIME_STEP = 0.5
LIMIT = 2.0
"""Of the position and of the velocity."""


@dataclass(frozen=True)
class DoubleIntegrator(Regulated):
    name: ClassVar[str] = "double_integrator"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "time_out")
    steps_per_second: ClassVar[float] = 5
    noise_width: ClassVar[float] = 0.1 / ACCELERATION
    weights: ClassVar[tuple[float, float, float]] = 1.0, 0.0, ACCELERATION**2

    @property
    def seats(self) -> tuple[Seat, ...]:
        actions = Continuous(("acceleration",), ((-ACCELERATION, ACCELERATION),))
        return (Seat("mass", actions, ("position", "velocity")),)

    def init(self, rules: Rules, key: Array) -> State:
        return State(jnp.float32(1), jnp.float32(0), jnp.float32(0), jnp.int32(0))

    def moved(self, place: Array, rate: Array, push: Array) -> tuple[Array, Array]:
        rate = jnp.clip(rate + TIME_STEP * ACCELERATION * push, -LIMIT, LIMIT)
        return jnp.clip(place + TIME_STEP * rate, -LIMIT, LIMIT), rate

    def ending(self, rules: Rules, state: State) -> Array:
        return (state.steps >= rules.max_steps).astype(jnp.int32)

    def briefing(self, rules: Rules, seat: int) -> str:
        limit = self.time_in_words(rules.max_steps)
        return f"Bring the mass to the middle and hold it there with little force, for {limit}."

    def scene(self, rules: Rules, state: State) -> Scene:
        middle = LIMIT + 0.4
        x = middle + float(state.place)
        shapes = (
            Rect(0.2, 0.9, 2 * middle - 0.4, 0.04, "#55606e"),
            Rect(middle - 0.015, 0.3, 0.03, 0.8, "#2f9e5b"),
            Line(((x, 0.72), (x + 0.18 * math.copysign(1, state.push) + float(state.push), 0.72)), 0.05, "#c2352f"),
            Circle(x, 0.72, 0.18, "#2b5c9e"),
            Text(0.2, 1.3, f"step {state.steps}", 0.15, "#1d2733"),
        )
        return Scene(2 * middle, 1.55, "#eef2f7", shapes)
