"""Racing's rules and state."""

from typing import Any, NamedTuple

import numpy as np

from neurogames.sims.racing.track import Tracks

ANY_TRACK = -1
DRIVER_SEAT, OVERTAKER_SEAT, RIVAL_SEAT = 0, 1, 2


class Rules(NamedTuple):
    tracks: Tracks
    track: Any = np.int32(ANY_TRACK)  # which of them is driven; ANY_TRACK for one at random
    laps: Any = np.float32(1)
    overtaking_steps: Any = np.int32(750)


class Car(NamedTuple):
    x: Any
    y: Any
    heading: Any
    speed: Any  # m/s, along the heading
    side_speed: Any  # to the left
    spin: Any  # rad/s
    gate: Any  # the last one passed, counted on through the laps


class Spot(NamedTuple):
    """Where a car is on the road."""

    gates: Any  # `Car.gate`, and the share of the way to the next
    to_left: Any  # distances to the edges
    to_right: Any
    angle: Any  # the sine of the heading, from the road's direction


class State(NamedTuple):
    track: Any
    cars: tuple[Car, ...]  # ours, and any rival's
    spots: tuple[Spot, ...]
    first_gate: Any
    has_collided: Any
    steps: Any
