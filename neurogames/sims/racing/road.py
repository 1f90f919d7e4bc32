"""A car's place on its track, and its range finders."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.racing.car import turned
from neurogames.sims.racing.state import Car, Spot
from neurogames.sims.racing.track import WINDOW, Gates, Tracks

RANGE = 100.0
_MOST_GATES_A_STEP = 3
"""Gates crowd together on the inside of a hairpin."""


def gates_from(tracks: Tracks, track: Array, gate: Array, first: int, count: int) -> Gates:
    """Returns `count` gates, starting `first` after this one."""
    corner = jnp.uint32(track), jnp.uint32(gate % tracks.count[track] + WINDOW + first)
    return jax.tree.map(lambda rows: lax.dynamic_slice(rows, corner, (1, count))[0], tracks.gates)


def curvature_ahead(tracks: Tracks, track: Array, gate: Array) -> Array:
    """Returns the curvature at this gate and those after it, two windows in all."""
    return jnp.concatenate([gates_from(tracks, track, gate + skip, 0, WINDOW).curvature for skip in (0, WINDOW)])


def _beside(car: Car, x: Array, y: Array, to_x: Array, to_y: Array) -> Array:
    """Returns how far the car is to the left of the line from one point to another."""
    dx, dy = to_x - x, to_y - y
    return (dx * (car.y - y) - dy * (car.x - x)) / jnp.sqrt(jnp.maximum(dx**2 + dy**2, 1e-12))


def located(tracks: Tracks, track: Array, car: Car) -> tuple[Car, Spot]:
    """Returns the car with its `gate` brought up to date, and its spot."""
    nearby = gates_from(tracks, track, car.gate, 1 - _MOST_GATES_A_STEP, 2 * _MOST_GATES_A_STEP)
    is_past = fusion_barrier(_beside(car, nearby.left_x, nearby.left_y, nearby.right_x, nearby.right_y) >= 0)
    passed, undone = jnp.int32(0), jnp.int32(0)
    for step in range(_MOST_GATES_A_STEP):
        passed += (passed == step) & is_past[_MOST_GATES_A_STEP + step]
        undone += (undone == step) & ~is_past[_MOST_GATES_A_STEP - 1 - step]
    car = car._replace(gate=fusion_barrier(car.gate + jnp.where(passed > 0, passed, -undone)))

    pair = gates_from(tracks, track, car.gate, 0, 2)
    here, there = (Gates(*(values[index] for values in pair)) for index in range(2))
    past, short = (abs(_beside(car, gate.left_x, gate.left_y, gate.right_x, gate.right_y)) for gate in (here, there))
    road_x, road_y = there.centre_x - here.centre_x, there.centre_y - here.centre_y
    return car, Spot(
        gates=car.gate + past / jnp.maximum(past + short, 1e-6),
        to_left=-_beside(car, here.left_x, here.left_y, there.left_x, there.left_y),
        to_right=_beside(car, here.right_x, here.right_y, there.right_x, there.right_y),
        angle=(road_x * jnp.sin(car.heading) - road_y * jnp.cos(car.heading)) / jnp.sqrt(road_x**2 + road_y**2),
    )


def ranges(tracks: Tracks, track: Array, car: Car, degrees: tuple[float, ...]) -> Array:
    """Returns the distance to an edge along each beam, up to `RANGE`."""
    gates = gates_from(tracks, track, car.gate, -WINDOW, 2 * WINDOW + 1)
    heading = fusion_barrier((jnp.cos(car.heading), jnp.sin(car.heading)))
    cos, sin = (function(np.radians(degrees)).astype(np.float32) for function in (np.cos, np.sin))
    beam_x, beam_y = fusion_barrier((cos * heading[0] - sin * heading[1], cos * heading[1] + sin * heading[0]))

    def nearness(x: Array, y: Array) -> Array:
        """Returns 1 / distance for each beam and piece of edge, or 0 or less where they do not meet."""
        x, y = x - car.x, y - car.y
        before, after = (beam_x[:, None] * y[ends] - beam_y[:, None] * x[ends] for ends in (np.s_[:-1], np.s_[1:]))
        area = x[:-1] * y[1:] - y[:-1] * x[1:]
        return jnp.where((before > 0) != (after > 0), (after - before) / area, 0)

    nearest = fusion_barrier(jnp.maximum(nearness(gates.left_x, gates.left_y), nearness(gates.right_x, gates.right_y)))
    return 1 / jnp.maximum(nearest.max(axis=1), 1 / RANGE)


def seen_from(car: Car, x: Array, y: Array) -> tuple[Array, Array]:
    """Returns how far a point is ahead of the car, and to its left."""
    return turned(x - car.x, y - car.y, -car.heading)
