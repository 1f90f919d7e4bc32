"""What a driver is shown."""

import itertools

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.racing import road
from neurogames.sims.racing.state import Car, Rules, Spot, State

PAPER_ANGLES = (90.0, 60.0, 30.0, -30.0, -60.0, -90.0)
FRONT_ANGLES = (10.0, 0.0, -10.0)
RIVAL_RANGE = 50.0
SECTOR_EDGES = (135, 60, 20, 10, 0, -10, -20, -60, -135)
"""Degrees to the left: four sectors ahead, two diagonal and two at the sides."""
SECTORS = tuple(itertools.pairwise(SECTOR_EDGES))
MOTION_NAMES = ("speed", "side speed", "spin", "track position", "track angle")
RIVAL_NAMES = (
    *(f"rival {left:+} to {right:+}" for left, right in SECTORS),
    *("rival ahead", "rival to the left", "rival's track position", "closing speed"),
)
_USUAL_RANGE, _USUAL_SPEED = 50.0, 30.0


def beam_names(angles: tuple[float, ...]) -> tuple[str, ...]:
    return tuple(f"range {angle:+g}" for angle in angles)


def track_position(spot: Spot) -> Array:
    """Returns 1 at the left edge, and -1 at the right."""
    return (spot.to_right - spot.to_left) / (spot.to_left + spot.to_right)


def lead(rules: Rules, state: State) -> Array:
    """Returns our car's lead over the rival, in metres of road."""
    return (state.spots[0].gates - state.spots[1].gates) * gate_spacing(rules, state)


def gate_spacing(rules: Rules, state: State) -> Array:
    return rules.tracks.length[state.track] / rules.tracks.count[state.track]


def front_range(rules: Rules, state: State, car: Car) -> Array:
    return road.ranges(rules.tracks, state.track, car, FRONT_ANGLES).max()


def usual(rules: Rules, state: State, index: int, angles: tuple[float, ...]) -> list[Array]:
    car, spot = state.cars[index], state.spots[index]
    motion = car.speed / _USUAL_SPEED, car.side_speed / 2, car.spin, track_position(spot), 3 * spot.angle
    return [road.ranges(rules.tracks, state.track, car, angles) / _USUAL_RANGE, jnp.stack(motion)]


def paper(rules: Rules, state: State, index: int) -> list[Array]:
    car = state.cars[index]
    others = front_range(rules, state, car) / _USUAL_RANGE, car.speed / _USUAL_SPEED
    return [road.ranges(rules.tracks, state.track, car, PAPER_ANGLES) / _USUAL_RANGE, jnp.stack(others)]


def rival(rules: Rules, state: State) -> list[Array]:
    """Returns the sensors for the rival.

    A sector's sensor is 1 with the rival's centre at no distance, and 0 from `RIVAL_RANGE` on or with none.
    """
    ours, theirs = state.cars
    ahead, left = road.seen_from(ours, theirs.x, theirs.y)
    bearing, nearness = jnp.arctan2(left, ahead), jnp.maximum(1 - jnp.sqrt(ahead**2 + left**2) / RIVAL_RANGE, 0)
    upper, lower = np.radians(SECTORS).astype(np.float32).T
    aside = track_position(state.spots[1]) - track_position(state.spots[0])
    measures = -lead(rules, state) / 20, aside, track_position(state.spots[1]), (ours.speed - theirs.speed) / 10
    return [jnp.where((bearing <= upper) & (bearing > lower), nearness, 0), jnp.stack(measures)]
