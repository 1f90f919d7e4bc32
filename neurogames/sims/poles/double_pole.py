"""Two poles of unequal length on one cart, by Wieland's equations (1991), as in the NEAT paper."""

import math
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import quick_uniform
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Continuous, Seat, Sim
from neurogames.sims.poles.drawing import draw
from neurogames.types import Numeric

GRAVITY = 9.8  # m/s^2
CART_MASS = 1.0  # kg
POLE_MASSES = np.array([0.1, 0.01], np.float32)  # kg
HALF_LENGTHS = np.array([0.5, 0.05], np.float32)  # m
HINGE_FRICTION = 2e-6
MAX_FORCE = 10.0  # N
INTEGRATION_STEP = 0.01  # s; there are two to an action
TRACK_LIMIT = 2.4  # m
ANGLE_LIMIT = math.radians(36)
WOBBLE_STEPS = 100
FELL, TIME_OUT = 1, 2

FEATURES = ("position", "long angle", "short angle", "speed", "long spin", "short spin")
"""Also the layout of `State.motion`: three coordinates, then their rates."""
FEATURE_SCALES = np.array([TRACK_LIMIT, ANGLE_LIMIT, ANGLE_LIMIT, 2, 2, 2], np.float32)
STANDARD_START = np.array([0, math.radians(1), 0, 0, 0, 0], np.float32)
START_RANGES = np.array([2.16, math.radians(3.6), 0, 1.35, math.radians(8.6), 0], np.float32)
"""Varied starts lie within plus or minus these."""


class Rules(NamedTuple):
    start: Numeric  # [6]
    spread: Numeric  # [6]: each start is moved uniformly by up to this
    max_steps: Numeric


class State(NamedTuple):
    motion: Array  # [6]
    steps: Array
    wobble: Array  # [100], a ring: |x| + |speed| + |long angle| + |long spin| at the latest steps


@dataclass(frozen=True)
class DoublePole(Sim):
    name: ClassVar[str] = "double_pole"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "fell", "time_out")
    steps_per_second: ClassVar[float] = 1 / (2 * INTEGRATION_STEP)

    velocities: bool = True

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("cart", Continuous(("force",)), FEATURES if self.velocities else FEATURES[:3]),)

    def init(self, rules: Rules, key: Array) -> State:
        motion = rules.start + rules.spread * (2 * quick_uniform(key, (len(FEATURES),)) - 1)
        return State(motion, jnp.int32(0), jnp.zeros(WOBBLE_STEPS, jnp.float32))

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        force = MAX_FORCE * jnp.clip(actions[0][0], -1, 1)
        motion = lax.fori_loop(0, 2, lambda _, motion: _runge_kutta(motion, force), state.motion)
        x, long_angle, _, speed, long_spin, _ = abs(motion)
        latest = x + speed + long_angle + long_spin
        wobble = lax.dynamic_update_index_in_dim(state.wobble, latest, state.steps % WOBBLE_STEPS, axis=0)
        return State(motion, state.steps + 1, wobble), (jnp.float32(1),)

    def ending(self, rules: Rules, state: State) -> Array:
        upright = jnp.all(abs(state.motion[:3]) <= FEATURE_SCALES[:3])
        return jnp.where(upright, jnp.where(state.steps >= rules.max_steps, TIME_OUT, RUNNING), FELL)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        return (state.motion / FEATURE_SCALES)[: len(self.seats[seat].features)]

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        """Charges the cost of bringing the poles to rest.

        A fall comes too long after its cause for a short plan to see it.
        """
        return -(_cost_to_rest() * state.motion * state.motion[:, None]).sum()

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        return {"wobble": state.wobble.sum()}

    def briefing(self, rules: Rules, seat: int) -> str:
        limit = self.time_in_words(rules.max_steps)
        return f"Push the cart so that both poles stay up and the cart on the track, for {limit}."

    def scene(self, rules: Rules, state: State) -> Scene:
        x, *angles = state.motion[:3].tolist()
        return draw(x, TRACK_LIMIT, list(zip((2 * HALF_LENGTHS).tolist(), angles, strict=True)), int(state.steps))


@cache
def _cost_to_rest() -> np.ndarray:
    """Returns the quadratic form of what it costs the best linear controller to bring everything to rest."""
    from scipy.linalg import solve_continuous_are

    with jax.ensure_compile_time_eval():
        drift, push = map(np.array, jax.jacfwd(_rates, (0, 1))(jnp.zeros(len(FEATURES)), jnp.float32(0)))
    costs = np.diag(FEATURE_SCALES**-2.0), np.eye(1) / MAX_FORCE**2
    return solve_continuous_are(drift, push[:, None], *costs).astype(np.float32)


def _rates(motion: Array, force: Array) -> Array:
    """Returns how fast each of the six numbers changes. A positive angle leans the way a positive force pushes."""
    angles, spins = motion[1:3], motion[4:]
    sin, cos = jnp.sin(angles), jnp.cos(angles)
    torque = HINGE_FRICTION * spins / (POLE_MASSES * HALF_LENGTHS) - GRAVITY * sin
    pole_forces = POLE_MASSES * (HALF_LENGTHS * spins**2 * sin + 0.75 * cos * torque)
    effective_masses = POLE_MASSES * (1 - 0.75 * cos**2)
    speed_up = (force + pole_forces.sum()) / (CART_MASS + effective_masses.sum())
    spin_up = -0.75 * (speed_up * cos + torque) / HALF_LENGTHS
    return jnp.concatenate([motion[3:], speed_up[None], spin_up])


def _runge_kutta(motion: Array, force: Array) -> Array:
    """Takes one classic fourth-order step. As a loop, since XLA would compute unrolled stages many times over."""
    lead = jnp.array([0, 0.5, 0.5, 1], jnp.float32) * INTEGRATION_STEP
    weight = jnp.array([1, 2, 2, 1], jnp.float32) * (INTEGRATION_STEP / 6)

    def stage(index: Array, carry: tuple[Array, Array]) -> tuple[Array, Array]:
        slope, change = carry
        slope = _rates(motion + lead[index] * slope, force)
        return slope, change + weight[index] * slope

    return motion + lax.fori_loop(0, 4, stage, (jnp.zeros_like(motion), jnp.zeros_like(motion)))[1]
