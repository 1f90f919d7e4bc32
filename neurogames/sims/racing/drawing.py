"""Racing's picture, one unit to a metre: the road around our car with north up, and a map of the track."""

import cmath
import math

import jax
import jax.numpy as jnp
import numpy as np

from neurogames.shapes import Circle, Line, Point, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.racing import road
from neurogames.sims.racing.car import HALF_WIDTH, NOSE, TIME_STEP
from neurogames.sims.racing.state import Car, Rules, State
from neurogames.sims.racing.track import WINDOW

WIDTH, HEIGHT, MAP_SIDE = 130.0, 100.0, 30.0
GRASS, ROAD, WHITE, RED, BEAM, INK = "#7fb069", "#4a4e57", "#ffffff", "#d6402f", "#c9c06a", "#1d2433"
CAR_COLOURS = ("#ffd23b", "#3fb6f0")
_LOOK_AHEAD = 20.0
_MAP_POINTS = 150
_ranges = jax.jit(road.ranges, static_argnums=3)


def draw(rules: Rules, state: State, angles: tuple[float, ...]) -> Scene:
    ours, count = state.cars[0], int(rules.tracks.count[state.track])
    rows = [np.asarray(values[state.track, WINDOW : WINDOW + count + 1], float) for values in rules.tracks.gates]
    left, right, centre = (rows[index] + 1j * rows[index + 1] for index in (0, 2, 4))
    focus = _place(ours) + cmath.rect(_LOOK_AHEAD, ours.heading)

    def at(*points: complex) -> tuple[Point, ...]:
        return tuple((WIDTH / 2 + (point - focus).real, HEIGHT / 2 - (point - focus).imag) for point in points)

    offsets = centre[:-1] - focus
    shown = np.flatnonzero((abs(offsets.real) < WIDTH / 2 + 15) & (abs(offsets.imag) < HEIGHT / 2 + 15)).tolist()
    shapes: list[Shape] = [Polygon(at(*left[gate : gate + 2], right[gate + 1], right[gate]), ROAD) for gate in shown]
    for edge in (left, right):
        shapes += [Line(at(*edge[gate : gate + 2]), 0.7, RED if gate % 2 else WHITE) for gate in shown]
    one_track = jax.tree.map(lambda values: jnp.asarray(values[state.track])[None], rules.tracks)
    for angle, length in zip(angles, _ranges(one_track, np.int32(0), ours, angles).tolist(), strict=True):
        end = _place(ours) + cmath.rect(length, ours.heading + math.radians(angle))
        shapes.append(Line(at(_place(ours), end), 0.15, BEAM))
    for car, colour in zip(state.cars, CAR_COLOURS, strict=False):
        length = NOSE + HALF_WIDTH
        outline = (-length, 1), (length - 1, 1), (length, 0.5), (length, -0.5), (length - 1, -1), (-length, -1)
        corners = (_place(car) + complex(*corner) * cmath.rect(1, car.heading) for corner in outline)
        shapes.append(Polygon(at(*corners), colour))
    caption = f"{3.6 * ours.speed:.0f} km/h   {state.steps * TIME_STEP:.1f} s"
    shapes += [*_map(centre, state), Rect(0, 0, WIDTH, 7, INK), Text(2, 3.5, caption, 4, WHITE)]
    return Scene(WIDTH, HEIGHT, GRASS, tuple(shapes))


def _place(car: Car) -> complex:
    return complex(car.x, car.y)


def _map(centre: np.ndarray, state: State) -> list[Shape]:
    low, high = complex(centre.real.min(), centre.imag.min()), complex(centre.real.max(), centre.imag.max())
    scale = (MAP_SIDE - 4) / max((high - low).real, (high - low).imag)

    def at(point: complex) -> Point:
        offset = (point - (low + high) / 2) * scale
        return WIDTH - MAP_SIDE / 2 + offset.real, HEIGHT - MAP_SIDE / 2 - offset.imag

    line = Line(tuple(map(at, [*centre[:: math.ceil(len(centre) / _MAP_POINTS)], centre[0]])), 0.5, WHITE)
    box = Rect(WIDTH - MAP_SIDE, HEIGHT - MAP_SIDE, MAP_SIDE, MAP_SIDE, INK)
    return [box, line, Circle(*at(_place(state.cars[0])), 1.1, CAR_COLOURS[0])]
