"""Space Battle's rules and state. Lengths are in pixels, times in ticks and angles in radians; y grows downwards."""

from typing import NamedTuple

from neurogames.types import Numeric

WIDTH, HEIGHT = 640.0, 480.0
SHIP_RADIUS, PACK_RADIUS = 20.0, 10.0
FRICTION = 0.99
POINT = 10
"""Scores are counted in tenths, so that they are exact."""
HIT_POINTS, PACK_POINTS, PACK_MISSILES = 100 * POINT, 10 * POINT, 20
MISSILE_KINDS = ("normal", "twin", "bomb")
NORMAL, TWIN, BOMB = range(3)
LARGEST_GRID = 4


class Hazards(NamedTuple):
    """What Space Battle Evolved adds. The arrays have an entry for each cell of the largest grid."""

    hole_x: Numeric
    hole_y: Numeric
    has_hole: Numeric
    hole_radius: Numeric
    hole_force: Numeric
    hole_penalty: Numeric  # tenths of a point a tick
    safe_zone: Numeric
    pack_lifetime: Numeric
    pack_cooldown: Numeric


class Rules(NamedTuple):
    swapped: Numeric  # whether the ships exchange their starts
    max_ticks: Numeric
    lives: Numeric
    missiles: Numeric
    turn: Numeric
    thrust: Numeric
    top_speed: Numeric  # along each axis
    shot_cost: Numeric
    missile_kind: Numeric
    missile_speed: Numeric
    missile_cooldown: Numeric
    missile_radius: Numeric
    missile_lifetime: Numeric
    bomb_radius: Numeric
    hazards: Hazards | None = None


class Controls(NamedTuple):
    left: Numeric
    right: Numeric
    thrust: Numeric
    fire: Numeric


class Missiles(NamedTuple):
    """A ring of slots."""

    x: Numeric
    y: Numeric
    vx: Numeric
    vy: Numeric
    life: Numeric  # 0 in an empty slot


class Ship(NamedTuple):
    x: Numeric
    y: Numeric
    vx: Numeric
    vy: Numeric
    heading: Numeric
    lives: Numeric
    points: Numeric
    stock: Numeric  # of missiles
    cooldown: Numeric
    launched: Numeric  # missiles so far


class Pack(NamedTuple):
    x: Numeric
    y: Numeric
    is_there: Numeric
    timer: Numeric  # until it comes or goes


class State(NamedTuple):
    ships: tuple[Ship, ...]
    missiles: tuple[Missiles, ...]  # by owner
    pack: Pack | None
    tick: Numeric
