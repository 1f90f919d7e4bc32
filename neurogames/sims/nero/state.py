"""The robots' figures, and the rules and state as arrays. y grows downwards, and so an angle grows clockwise."""

from typing import NamedTuple

from jax import Array

from neurogames.types import Numeric

SIDE = 800.0
"""The field is a square."""
CENTRE = SIDE / 2
TICKS_PER_SECOND = 30
TOP_SPEED, TOP_TURN = 2.0, 0.2
RADIUS = 8.0
HEALTH, RELOAD_TICKS, GUN_RANGE = 10, 10, 200.0
FACTORY_SIDE = 60.0
"""Of the square in the centre where robots appear in an exercise."""
TRACK_RADIUS = 280.0
"""Of the circle around the centre on which turrets stand or patrol."""
TURRET_TURN = 0.04
NOBODY = -1

CONTROLS = ("speed", "turn", "fire")
SLIDERS = ("stand_ground", "stick_together", "approach_enemy", "approach_flag", "hit_target", "avoid_fire")


class Walls(NamedTuple):
    """Each is float32 [walls]: a wall's start, and the way from there to its end."""

    x: Numeric
    y: Numeric
    dx: Numeric
    dy: Numeric


class Rules(NamedTuple):
    walls: Walls
    flag: Numeric  # [2]
    max_ticks: Numeric
    swapped: Numeric  # in a battle, whether the first seat starts on the right
    # The rest is for exercises.
    sliders: Numeric  # [6]
    lifetime: Numeric
    turret_speed: Numeric
    turrets_fire: Numeric


class Team(NamedTuple):
    """Each has one entry a robot, or a turret."""

    x: Array
    y: Array
    heading: Array
    health: Array
    reload: Array  # ticks until it may fire again
    age: Array  # ticks since it appeared
    # Of the last tick.
    speed: Array  # as a share of the top speed
    hit: Array  # the enemy that it hit, or NOBODY
    hurt: Array  # the hits that it took

    @property
    def stands(self) -> Array:
        return self.health > 0


class State(NamedTuple):
    teams: tuple[Team, Team]  # in an exercise, the second is the turrets
    tick: Array

    def facing(self, seat: int) -> tuple[Team, Team]:
        """Returns the seat's team and the enemy's."""
        return self.teams[seat], self.teams[1 - seat]
