"""Flight on a field that wraps round. Contacts are found along the whole of a tick's motion."""

import math

import jax.numpy as jnp
from jax import Array

from neurogames.sims.space_battle.state import (
    BOMB,
    FRICTION,
    HEIGHT,
    POINT,
    SHIP_RADIUS,
    TWIN,
    WIDTH,
    Controls,
    Hazards,
    Missiles,
    Rules,
    Ship,
)

TWIN_ANGLE = math.radians(45)
TAIL_RANGE, TAIL_COSINE = 100.0, 0.95
Vector = tuple[Array, Array]


def offset(x: Array, y: Array, to_x: Array, to_y: Array) -> Vector:
    """Returns the shortest way from one point to another."""
    dx, dy = to_x - x, to_y - y
    return dx - WIDTH * jnp.floor(dx / WIDTH + 0.5), dy - HEIGHT * jnp.floor(dy / HEIGHT + 0.5)


def wrapped(x: Array, y: Array) -> Vector:
    return x - WIDTH * jnp.floor(x / WIDTH), y - HEIGHT * jnp.floor(y / HEIGHT)


def passes_within(start: Vector, motion: Vector, radius: Array | float) -> Array:
    (x, y), (dx, dy) = start, motion
    closest = jnp.clip(-(x * dx + y * dy) / jnp.maximum(dx**2 + dy**2, 1e-12), 0, 1)
    return (x + closest * dx) ** 2 + (y + closest * dy) ** 2 < radius**2


def is_on_tail(ship: Ship, enemy: Ship) -> Array:
    """Returns whether the ship is inside the cone behind the enemy, and has the enemy inside a like cone ahead."""
    x, y = offset(ship.x, ship.y, enemy.x, enemy.y)
    distance = jnp.sqrt(x**2 + y**2)
    ahead, away = (x * jnp.cos(one.heading) + y * jnp.sin(one.heading) for one in (ship, enemy))
    return (distance < TAIL_RANGE) & (jnp.minimum(ahead, away) > TAIL_COSINE * distance)


def steered(rules: Rules, ship: Ship, controls: Controls) -> Ship:
    heading = ship.heading + rules.turn * (jnp.float32(controls.right) - jnp.float32(controls.left))
    push = jnp.where(controls.thrust, rules.thrust, 0)
    vx, vy = (ship.vx + push * jnp.cos(heading)) * FRICTION, (ship.vy + push * jnp.sin(heading)) * FRICTION
    limits = -rules.top_speed, rules.top_speed
    return ship._replace(heading=heading, vx=jnp.clip(vx, *limits), vy=jnp.clip(vy, *limits))


def pull_and_penalty(hazards: Hazards, ship: Ship) -> tuple[Vector, Array]:
    """Returns how far the black holes that the ship is in shift it, and the points that they take."""
    dx, dy = offset(ship.x, ship.y, hazards.hole_x, hazards.hole_y)
    distance = jnp.sqrt(dx**2 + dy**2)
    is_inside = hazards.has_hole & (distance < hazards.hole_radius)
    share = jnp.where(is_inside, jnp.minimum(hazards.hole_force / jnp.maximum(distance, 1e-6), 1), 0)
    is_penalised = (hazards.has_hole & (distance < hazards.hole_radius - hazards.safe_zone)).any()
    return ((share * dx).sum(), (share * dy).sum()), jnp.where(is_penalised, hazards.hole_penalty, 0)


def bounced(ship: Ship, motion: Vector, other: Ship, other_motion: Vector) -> tuple[Ship, Vector]:
    """Ships that would overlap stop where they touch, and rebound. Gives the ship and its true motion."""
    x, y = offset(ship.x, ship.y, other.x, other.y)
    dx, dy = other_motion[0] - motion[0], other_motion[1] - motion[1]
    closing, square = -(x * dx + y * dy), jnp.maximum(dx**2 + dy**2, 1e-12)
    discriminant = closing**2 - square * (x**2 + y**2 - (2 * SHIP_RADIUS) ** 2)
    time = jnp.maximum(closing - jnp.sqrt(jnp.maximum(discriminant, 0)), 0) / square
    touch = (closing > 0) & (discriminant > 0) & (time < 1)
    normal_x, normal_y = (x + time * dx) / (2 * SHIP_RADIUS), (y + time * dy) / (2 * SHIP_RADIUS)
    kick = jnp.minimum((other.vx - ship.vx) * normal_x + (other.vy - ship.vy) * normal_y, 0)
    vx, vy = (jnp.where(touch, v + kick * normal, v) for v, normal in ((ship.vx, normal_x), (ship.vy, normal_y)))
    share = jnp.where(touch, time, 1)
    return ship._replace(vx=vx, vy=vy), (share * motion[0], share * motion[1])


def fired(rules: Rules, ship: Ship, missiles: Missiles, trigger: Array) -> tuple[Ship, Missiles]:
    """Fires the ship's gun. A twin shot is two missiles for one of the stock."""
    fires, is_twin = trigger & (ship.cooldown == 0) & (ship.stock > 0), rules.missile_kind == TWIN
    count, slots = fires * jnp.where(is_twin, 2, 1), len(missiles.life)
    place = (jnp.arange(slots) - ship.launched) & slots - 1
    cos, sin = jnp.cos(ship.heading), jnp.sin(ship.heading)
    along = jnp.where(is_twin, math.cos(TWIN_ANGLE), 1) * rules.missile_speed
    across = jnp.where(is_twin, math.sin(TWIN_ANGLE), 0) * rules.missile_speed * (2 * place - 1)
    vx, vy = ship.vx + along * cos - across * sin, ship.vy + along * sin + across * cos
    fresh = ship.x, ship.y, vx, vy, rules.missile_lifetime
    ship = ship._replace(
        stock=ship.stock - fires,
        cooldown=jnp.maximum(jnp.where(fires, rules.missile_cooldown, ship.cooldown) - 1, 0),
        points=ship.points - fires * rules.shot_cost * POINT,
        launched=ship.launched + count,
    )
    return ship, Missiles(*(jnp.where(place < count, new, old) for new, old in zip(fresh, missiles, strict=True)))


def flown(
    rules: Rules, missiles: Missiles, owner: Ship, owner_motion: Vector, target: Ship, motion: Vector
) -> tuple[Missiles, Array, Array]:
    """Returns the missiles after a tick, their hits on the target, and their blasts' hits on their owner."""
    is_live, (x, y) = missiles.life > 0, wrapped(missiles.x + missiles.vx, missiles.y + missiles.vy)
    start = offset(target.x, target.y, missiles.x, missiles.y)
    relative = missiles.vx - motion[0], missiles.vy - motion[1]
    strikes = is_live & passes_within(start, relative, SHIP_RADIUS + rules.missile_radius)
    bursts = (rules.missile_kind == BOMB) & (strikes | (missiles.life == 1))

    def blasts(ship: Ship, moved: Vector) -> Array:
        dx, dy = offset(ship.x + moved[0], ship.y + moved[1], x, y)
        return bursts & (dx**2 + dy**2 < (SHIP_RADIUS + rules.bomb_radius) ** 2)

    after = missiles._replace(x=x, y=y, life=jnp.where(strikes, 0, jnp.maximum(missiles.life - 1, 0)))
    return after, (strikes | blasts(target, motion)).sum(), blasts(owner, owner_motion).sum()
