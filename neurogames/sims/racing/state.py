"""Racing's rules and state."""

from typing import NamedTuple

import numpy as np

from neurogames.sims.racing.track import Tracks
from neurogames.types import Numeric

ANY_TRACK = -1
DRIVER_SEAT, OVERTAKER_SEAT, RIVAL_SEAT = 0, 1, 2


class Rules(NamedTuple):
    tracks: Tracks
    track: Numeric = np.int32(ANY_TRACK)  # which of them is driven; ANY_TRACK for one at random
    laps: Numeric = np.float32(1)
    overtaking_steps: Numeric = np.int32(750)
    margin: Numeric = np.float32(0)  # metres beside each edge that count as off the track too


class Car(NamedTuple):
    x: Numeric
    y: Numeric
    heading: Numeric
    speed: Numeric  # m/s, along the heading
    side_speed: Numeric  # to the left
    spin: Numeric  # rad/s
    gate: Numeric  # the last one passed, counted on through the laps


class Spot(NamedTuple):
    """Where a car is on the road."""

    gates: Numeric  # `Car.gate`, and the share of the way to the next
    to_left: Numeric  # distances to the edges
    to_right: Numeric
    angle: Numeric  # the sine of the heading, from the road's direction


class State(NamedTuple):
    track: Numeric
    cars: tuple[Car, ...]  # ours, and any rival's
    spots: tuple[Spot, ...]
    first_gate: Numeric
    has_collided: Numeric
    steps: Numeric
