"""A lunar lander over hills that wrap round. Lengths are in pixels and times in seconds; heights grow upwards."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import nth_key, quick_uniform
from neurogames.shapes import Line, Point, Polygon, Scene, Shape, Text
from neurogames.sims.contract import RUNNING, Continuous, Seat, Sim
from neurogames.sims.input_keys import Key
from neurogames.types import Numeric

WIDTH, HEIGHT = 640.0, 400.0
SLOPES = 16
SLOPE_WIDTH = WIDTH / SLOPES
LOWEST, HIGHEST = 20.0, 150.0
HALF_WIDTH = 8.0
"""From the lander's middle to either foot."""
TIME_STEP = 0.04
GRAVITY, THRUST, SPIN_UP = 20.0, 60.0, 5.0
SOFT_SPEED, UPRIGHT = 5.0, 0.1
START_HEIGHT, START_SPEED = 320.0, 20.0
LANDING_REWARD, FAILURE_COST, FUEL_COST = 100.0, 100.0, 0.02
LANDED, CRASHED, LOST, TIME_OUT = 1, 2, 3, 4
_CRUISING_SPEED = 30.0


class Rules(NamedTuple):
    max_steps: Numeric = np.int32(1500)


class State(NamedTuple):
    ground: Numeric  # the height at the left end of each slope
    pad: Numeric  # the slope that is level
    x: Numeric
    y: Numeric  # of the feet
    vx: Numeric
    vy: Numeric
    tilt: Numeric  # clockwise from upright
    spin: Numeric
    throttle: Numeric
    steps: Numeric


def ground_at(state: State, x: Array) -> Array:
    along = x / SLOPE_WIDTH
    slope = jnp.floor(along).astype(jnp.int32)
    left, right = state.ground[slope % SLOPES], state.ground[(slope + 1) % SLOPES]
    return left + (along - slope) * (right - left)


def clearance(state: State) -> Array:
    """Returns the height above the ground of the lowest of both feet and any peak between them."""
    peak = jnp.clip(jnp.round(state.x / SLOPE_WIDTH) * SLOPE_WIDTH, state.x - HALF_WIDTH, state.x + HALF_WIDTH)
    left, right, between = (ground_at(state, x) for x in (state.x - HALF_WIDTH, state.x + HALF_WIDTH, peak))
    return state.y - jnp.maximum(jnp.maximum(left, right), between)


def to_pad(state: State) -> tuple[Array, Array]:
    """Returns the shortest way to the middle of the pad."""
    across = (state.pad + 0.5) * SLOPE_WIDTH - state.x
    return across - WIDTH * jnp.floor(across / WIDTH + 0.5), state.ground[state.pad] - state.y


@dataclass(frozen=True)
class LunarLander(Sim):
    name: ClassVar[str] = "lunar_lander"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "landed", "crashed", "lost", "time_out")
    steps_per_second: ClassVar[float] = 1 / TIME_STEP

    @property
    def seats(self) -> tuple[Seat, ...]:
        features = "pad right", "pad near right", "pad below", "speed right", "speed up", "tilt", "spin", "clearance"
        return (Seat("lander", Continuous(("thrust", "turn")), features),)

    def keys(self, seat: int) -> tuple[Key, ...]:
        return Key("up", "thrust"), Key("left", "turn", -1), Key("right", "turn")

    def init(self, rules: Rules, key: Array) -> State:
        heights = LOWEST + (HIGHEST - LOWEST) * quick_uniform(key, (SLOPES,))
        pad, x, vx = quick_uniform(nth_key(key, 1), (3,))
        pad, nil = (1 + pad * (SLOPES - 2)).astype(jnp.int32), jnp.float32(0)
        ground = jnp.where(jnp.arange(SLOPES) == pad + 1, heights[pad], heights)
        at_rest = dict.fromkeys(("vy", "tilt", "spin", "throttle"), nil)
        start = x * WIDTH, nil + START_HEIGHT, START_SPEED * (2 * vx - 1)
        return State(ground, pad, *start, **at_rest, steps=jnp.int32(0))

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        throttle, spin = jnp.maximum(actions[0][0], 0), state.spin + TIME_STEP * SPIN_UP * actions[0][1]
        tilt = state.tilt + TIME_STEP * spin
        tilt -= 2 * math.pi * jnp.floor(tilt / (2 * math.pi) + 0.5)
        vx = state.vx + TIME_STEP * THRUST * throttle * jnp.sin(tilt)
        vy = state.vy + TIME_STEP * (THRUST * throttle * jnp.cos(tilt) - GRAVITY)
        x, y = (state.x + TIME_STEP * vx) % WIDTH, state.y + TIME_STEP * vy
        after = State(state.ground, state.pad, x, y, vx, vy, tilt, spin, throttle, state.steps + 1)
        ending = self.ending(rules, after)
        outcome = jnp.where(ending == LANDED, LANDING_REWARD, -FAILURE_COST - _miss(after))
        return after, (jnp.where(ending == RUNNING, 0.0, outcome) - FUEL_COST * throttle,)

    def ending(self, rules: Rules, state: State) -> Array:
        is_over_pad = abs(to_pad(state)[0]) <= SLOPE_WIDTH / 2 - HALF_WIDTH
        is_gentle = (state.vx**2 + state.vy**2 <= SOFT_SPEED**2) & (abs(state.tilt) < UPRIGHT)
        aloft = jnp.where(state.y > HEIGHT, LOST, jnp.where(state.steps >= rules.max_steps, TIME_OUT, RUNNING))
        return jnp.where(clearance(state) <= 0, jnp.where(is_over_pad & is_gentle, LANDED, CRASHED), aloft)

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        """Rewards flying to the pad above the hills and, over it, sinking upright and ever more slowly."""
        across, down = to_pad(state)
        wanted_height = jnp.clip(8 * (abs(across) - 5), 0, HIGHEST + 40 - state.ground[state.pad])
        wanted_vx = jnp.clip(0.5 * across, -_CRUISING_SPEED, _CRUISING_SPEED)
        wanted_vy = jnp.clip(0.5 * (wanted_height + down) - 2, -_CRUISING_SPEED, _CRUISING_SPEED)
        off_course = jnp.hypot(state.vx - wanted_vx, state.vy - wanted_vy) + 10 * abs(state.tilt) + 5 * abs(state.spin)
        return jnp.where(self.ending(rules, state) == RUNNING, -off_course / 2, 0.0)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        across, down = to_pad(state)
        near = jnp.clip(across / SLOPE_WIDTH, -1, 1)
        speeds = state.vx / _CRUISING_SPEED, state.vy / _CRUISING_SPEED
        return jnp.stack([across / 200, near, -down / 100, *speeds, state.tilt, state.spin, clearance(state) / 100])

    def briefing(self, rules: Rules, seat: int) -> str:
        return f"Land on the level pad, slowly and upright, within {self.time_in_words(rules.max_steps)}."

    def scene(self, rules: Rules, state: State) -> Scene:
        return _picture(state)


def _miss(state: State) -> Array:
    """Returns how far a flight's end is from a landing, so that a near miss is worth more than a wild one."""
    return jnp.hypot(*to_pad(state)) / 2 + jnp.hypot(state.vx, state.vy) + 20 * abs(state.tilt)


def _picture(state: State) -> Scene:
    cos, sin = math.cos(state.tilt), math.sin(state.tilt)
    left, top = float(state.x), HEIGHT - float(state.y)

    def placed(*points: Point) -> tuple[Point, ...]:
        return tuple((left + x * cos + y * sin, top - y * cos + x * sin) for x, y in points)

    hills = [(slope * SLOPE_WIDTH, HEIGHT - float(state.ground[slope % SLOPES])) for slope in range(SLOPES + 1)]
    speed = math.hypot(state.vx, state.vy)
    is_safe = speed <= SOFT_SPEED and abs(state.tilt) < UPRIGHT
    shapes: tuple[Shape, ...] = (
        Polygon(((0, HEIGHT), *hills, (WIDTH, HEIGHT)), "#4b5263"),
        Line(tuple((x, y + 2) for x, y in hills[state.pad : state.pad + 2]), 4, "#4fd08a"),
        Text(
            10, 14, f"speed {speed:.0f}   tilt {math.degrees(state.tilt):.0f}", 14, "#4fd08a" if is_safe else "#dfe4ee"
        ),
        Polygon(placed((-3, 5), (3, 5), (0, 5 - 26 * float(state.throttle))), "#ff8a3b"),
        Line(placed((-HALF_WIDTH, 0), (-4, 7), (4, 7), (HALF_WIDTH, 0)), 1.5, "#aab2c2"),
        Polygon(placed((-6, 5), (6, 5), (7, 12), (3, 18), (-3, 18), (-7, 12)), "#ffd23b"),
    )
    return Scene(WIDTH, HEIGHT, "#0e1220", shapes)
