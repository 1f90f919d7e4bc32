"""Racing as a `Sim`: a lap alone, or one overtake."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import jax.numpy as jnp
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Continuous, Seat, Sim
from neurogames.sims.geometry import Geometry, Place, planes
from neurogames.sims.input_keys import Key
from neurogames.sims.racing import map_senses, road, senses
from neurogames.sims.racing.car import HALF_WIDTH, TIME_STEP, collide, driven
from neurogames.sims.racing.drawing import draw
from neurogames.sims.racing.state import ANY_TRACK, OVERTAKER_SEAT, RIVAL_SEAT, Car, Rules, Spot, State

ANGLES = (60.0, 30.0, 15.0, 6.0, 0.0, -6.0, -15.0, -30.0, -60.0)
FINISHED, OFF_TRACK, TIME_OUT, COLLIDED = 1, 2, 3, 4
SLOWEST_PACE, HEAD_START = 8.0, 40.0
"""A lap is given up when it falls so many metres behind this speed."""
START_SPEED, RIVAL_GATES_AHEAD = 8.0, 10
NEAR_BEHIND, NEAR_AHEAD, PASSED = 40.0, 8.0, 25.0
"""Metres of road: the overtaker drives from so far behind the rival to so far ahead, and then has passed."""
_CONTROLS = Continuous(("steering", "pedal"))
_FURTHER_FEATURES = {
    "default": senses.MOTION_NAMES,
    "map": (*senses.MOTION_NAMES, *map_senses.NAMES),
    "paper": ("front", "speed"),
}
INPUTS = tuple(_FURTHER_FEATURES)


@dataclass(frozen=True)
class Racing(Sim):
    """`angles` are the range finders', in degrees to the left.

    With `inputs` of "paper" the sensors are the paper's, and "map" adds the course of the road ahead.

    With `traffic` there is a rival's car, and ours has two seats, of which one drives at a time. With
    `adding`, the driver goes on while the overtaker is to move, and their controls are added.
    """

    angles: tuple[float, ...] = ANGLES
    inputs: str = "default"
    traffic: bool = False
    adding: bool = False

    name: ClassVar[str] = "racing"
    version: ClassVar[int] = 2
    endings: ClassVar[tuple[str, ...]] = ("running", "finished", "off_track", "time_out", "collided")
    steps_per_second: ClassVar[float] = 1 / TIME_STEP

    @property
    def beams(self) -> tuple[float, ...]:
        return senses.PAPER_ANGLES if self.inputs == "paper" else self.angles

    @property
    def seats(self) -> tuple[Seat, ...]:
        features = *senses.beam_names(self.beams), *_FURTHER_FEATURES[self.inputs]
        driver = Seat("driver", _CONTROLS, features)
        if not self.traffic:
            return (driver,)
        return driver, Seat("overtaker", _CONTROLS, features + senses.RIVAL_NAMES), Seat("rival", _CONTROLS, features)

    def with_other_inputs(self) -> tuple["Racing", ...]:
        return tuple(replace(self, inputs=inputs) for inputs in INPUTS)

    def keys(self, seat: int) -> tuple[Key, ...]:
        return Key("left", "steering"), Key("right", "steering", -1), Key("up", "pedal"), Key("down", "pedal", -1)

    def geometry(self, seat: int) -> Geometry:
        def fan(angles: list[float]) -> tuple[Place, ...]:
            return tuple(Place(-math.sin(angle), -math.cos(angle)) for angle in map(math.radians, angles))

        sheets = [fan(list(self.beams)), *[(Place(0, 0),)] * (len(self.seats[0].features) - len(self.beams))]
        if seat == OVERTAKER_SEAT:
            sheets.append(fan([sum(sector) / 2 for sector in senses.SECTORS]))
        singles = len(self.seats[seat].features) - sum(map(len, sheets))
        return Geometry(planes(*sheets, singles=singles), (Place(-1, 0), Place(0, -1)))

    def init(self, rules: Rules, key: Array) -> State:
        """Starts each car at any gate, in the middle half of the road."""
        track_die, gate_die, *lane_dice = quick_uniform(key, (4,))
        track = jnp.where(rules.track == ANY_TRACK, jnp.int32(track_die * len(rules.tracks.count)), rules.track)
        first_gate = jnp.int32(gate_die * rules.tracks.count[track])

        def placed(gate: Array, lane_die: Array) -> tuple[Car, Spot]:
            gates = road.gates_from(rules.tracks, track, gate, 0, 2)
            share, zero = 0.25 + lane_die / 2, jnp.float32(0)
            x = (share * gates.left_x + (1 - share) * gates.right_x).mean()
            y = (share * gates.left_y + (1 - share) * gates.right_y).mean()
            heading = jnp.arctan2(gates.centre_y[1] - gates.centre_y[0], gates.centre_x[1] - gates.centre_x[0])
            speed = jnp.float32(START_SPEED * self.traffic)
            return road.located(rules.tracks, track, Car(x, y, heading, speed, zero, zero, gate))

        starts = [placed(first_gate + RIVAL_GATES_AHEAD * index, lane_dice[index]) for index in range(1 + self.traffic)]
        cars, spots = zip(*starts, strict=True)
        return State(track, cars, spots, spots[0].gates, jnp.bool_(False), jnp.int32(0))

    def to_move(self, rules: Rules, state: State) -> Array:
        if not self.traffic:
            return jnp.ones(1, bool)
        lead = senses.lead(rules, state)
        is_near = (lead > -NEAR_BEHIND) & (lead < NEAR_AHEAD)
        return jnp.stack([~is_near | self.adding, is_near, jnp.bool_(True)])

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        controls = [actions[0]]
        if self.traffic:
            overtakes = self.to_move(rules, state)[OVERTAKER_SEAT]
            near = jnp.clip(actions[0] + actions[OVERTAKER_SEAT], -1, 1) if self.adding else actions[OVERTAKER_SEAT]
            controls = [jnp.where(overtakes, near, actions[0]), actions[RIVAL_SEAT]]
        moved = (
            fusion_barrier(driven(car, *fusion_barrier(control)))
            for car, control in zip(state.cars, controls, strict=True)
        )
        cars, spots = zip(*(road.located(rules.tracks, state.track, car) for car in moved), strict=True)
        has_collided = collide(state.cars, cars) if self.traffic else state.has_collided
        after = state._replace(cars=cars, spots=spots, has_collided=has_collided, steps=state.steps + 1)
        gains = [
            (new.gates - old.gates) * senses.gate_spacing(rules, state)
            for new, old in zip(spots, state.spots, strict=True)
        ]
        return after, (gains[0], *gains) if self.traffic else (gains[0],)

    def ending(self, rules: Rules, state: State) -> Array:
        if self.traffic:
            is_done, is_late = senses.lead(rules, state) >= PASSED, state.steps >= rules.overtaking_steps
        else:
            distance = _distance(rules, state)
            is_done = distance >= _goal(rules, state)
            is_late = distance + HEAD_START < SLOWEST_PACE * TIME_STEP * state.steps
        is_off = jnp.minimum(state.spots[0].to_left, state.spots[0].to_right) < HALF_WIDTH + rules.margin
        ending = jnp.where(is_done, FINISHED, jnp.where(is_late, TIME_OUT, RUNNING))
        return jnp.where(state.has_collided, COLLIDED, jnp.where(is_off, OFF_TRACK, ending))

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        car = int(seat == RIVAL_SEAT)
        is_paper = self.inputs == "paper"
        parts = senses.paper(rules, state, car) if is_paper else senses.usual(rules, state, car, self.angles)
        if self.inputs == "map":
            parts.append(map_senses.features(rules, state, car))
        if seat == OVERTAKER_SEAT:
            parts += senses.rival(rules, state)
        return fusion_barrier(jnp.concatenate(fusion_barrier(parts)))

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        facts = {"distance": _distance(rules, state), "goal": _goal(rules, state)}
        return facts | ({"lead": senses.lead(rules, state)} if self.traffic else {})

    def briefing(self, rules: Rules, seat: int) -> str:
        if not self.traffic:
            laps = "one lap" if rules.laps == 1 else f"{float(rules.laps):g} laps"
            return f"Drive {laps} as fast as you can. Leaving the road, or crawling, ends the game."
        if seat == RIVAL_SEAT:
            return "You are the car in front. Stay there."
        limit = self.time_in_words(rules.overtaking_steps)
        return f"Overtake the car in front within {limit}, without touching it or leaving the road."

    def scene(self, rules: Rules, state: State) -> Scene:
        return draw(rules, state, self.beams)


def _distance(rules: Rules, state: State) -> Array:
    return (state.spots[0].gates - state.first_gate) * senses.gate_spacing(rules, state)


def _goal(rules: Rules, state: State) -> Array:
    return rules.laps * rules.tracks.length[state.track]
