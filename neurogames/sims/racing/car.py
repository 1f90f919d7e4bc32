"""A car as a bicycle with tyres that saturate. Forces are given as accelerations, in m/s².

A tyre pushes sideways in proportion to its slip, up to whatever grip the engine or the brakes have left. The rear
holds a little more than the front, so a car that is too fast for a bend slides wide.
"""

import itertools

import jax.numpy as jnp
from jax import Array

from neurogames.sims.racing.state import Car

TIME_STEP = 0.04  # s
GRIP, BRAKES, ENGINE = 12.0, 11.4, 6.0
POWER, DRAG = 180.0, 0.001  # W/kg and 1/m, which balance at 56 m/s
AXLE = 1.3  # m from the centre; also the radius of gyration
FRONT_STIFFNESS, REAR_STIFFNESS, REAR_GRIP = 100.0, 130.0, 1.15
FULL_LOCK, HALF_LOCK_SPEED = 0.45, 20.0  # rad and m/s
HALF_WIDTH, NOSE = 1.0, 1.2
"""A car's body is two discs of this radius, so far ahead of its centre and behind."""
_CRAWL = 5.0
"""Slip is measured against at least this speed, which keeps the steps stable."""


def lock(speed: Array) -> Array:
    """Returns the wheels' angle at full steering. It shrinks with speed."""
    return FULL_LOCK / (1 + (speed / HALF_LOCK_SPEED) ** 2)


def driven(car: Car, steering: Array, pedal: Array) -> Car:
    """Drives the car for one step.

    Steering is 1 to the left. The pedal is 1 for full throttle and -1 for full brakes.
    """
    engine = pedal * jnp.minimum(ENGINE, POWER / jnp.maximum(car.speed, 1))
    push = jnp.where(pedal >= 0, engine, -jnp.clip(car.speed / TIME_STEP, pedal * BRAKES, -pedal * BRAKES))
    spare = jnp.sqrt(GRIP**2 - push**2)

    wheels, pace = steering * lock(car.speed), jnp.maximum(abs(car.speed), _CRAWL)
    front_slip = (wheels * car.speed - car.side_speed - AXLE * car.spin) / pace
    rear_slip = (AXLE * car.spin - car.side_speed) / pace
    front = jnp.clip(FRONT_STIFFNESS * front_slip, -spare, spare) / 2
    rear = jnp.clip(REAR_STIFFNESS * rear_slip, -REAR_GRIP * spare, REAR_GRIP * spare) / 2

    forwards = car.speed + TIME_STEP * (push - front * wheels - DRAG * car.speed * abs(car.speed))
    sideways = car.side_speed + TIME_STEP * (front + rear)
    spin = car.spin + TIME_STEP * (front - rear) / AXLE
    dx, dy = turned(forwards, sideways, car.heading)
    speed, side_speed = turned(forwards, sideways, -TIME_STEP * spin)
    heading = car.heading + TIME_STEP * spin
    return Car(car.x + TIME_STEP * dx, car.y + TIME_STEP * dy, heading, speed, side_speed, spin, car.gate)


def turned(x: Array, y: Array, angle: Array) -> tuple[Array, Array]:
    cos, sin = jnp.cos(angle), jnp.sin(angle)
    return x * cos - y * sin, x * sin + y * cos


def collide(before: tuple[Car, ...], after: tuple[Car, ...]) -> Array:
    """Returns whether two cars touch at any time in a step."""
    ours, theirs = jnp.array(list(itertools.product((-NOSE, NOSE), repeat=2))).T

    def offsets(car: Car, other: Car) -> tuple[Array, Array]:
        return (
            other.x - car.x + theirs * jnp.cos(other.heading) - ours * jnp.cos(car.heading),
            other.y - car.y + theirs * jnp.sin(other.heading) - ours * jnp.sin(car.heading),
        )

    (x, y), (end_x, end_y) = offsets(*before), offsets(*after)
    dx, dy = end_x - x, end_y - y
    closest = jnp.clip(-(x * dx + y * dy) / jnp.maximum(dx**2 + dy**2, 1e-12), 0, 1)
    return ((x + closest * dx) ** 2 + (y + closest * dy) ** 2 < (2 * HALF_WIDTH) ** 2).any()
