"""Space Battle's rules and state. Lengths are in pixels, times in ticks and angles in radians; y grows downwards."""

from typing import Any, NamedTuple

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

    hole_x: Any
    hole_y: Any
    has_hole: Any
    hole_radius: Any
    hole_force: Any
    hole_penalty: Any  # tenths of a point a tick
    safe_zone: Any
    pack_lifetime: Any
    pack_cooldown: Any


class Rules(NamedTuple):
    swapped: Any  # whether the ships exchange their starts
    max_ticks: Any
    lives: Any
    missiles: Any
    turn: Any
    thrust: Any
    top_speed: Any  # along each axis
    shot_cost: Any
    missile_kind: Any
    missile_speed: Any
    missile_cooldown: Any
    missile_radius: Any
    missile_lifetime: Any
    bomb_radius: Any
    hazards: Hazards | None = None


class Controls(NamedTuple):
    left: Any
    right: Any
    thrust: Any
    fire: Any


class Missiles(NamedTuple):
    """A ring of slots."""

    x: Any
    y: Any
    vx: Any
    vy: Any
    life: Any  # 0 in an empty slot


class Ship(NamedTuple):
    x: Any
    y: Any
    vx: Any
    vy: Any
    heading: Any
    lives: Any
    points: Any
    stock: Any  # of missiles
    cooldown: Any
    launched: Any  # missiles so far


class Pack(NamedTuple):
    x: Any
    y: Any
    is_there: Any
    timer: Any  # until it comes or goes


class State(NamedTuple):
    ships: tuple[Ship, ...]
    missiles: tuple[Missiles, ...]  # by owner
    pack: Pack | None
    tick: Any
