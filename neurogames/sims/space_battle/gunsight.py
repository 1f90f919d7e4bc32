"""A pilot's instruments: where to aim, and how much each way of flying would be in the line of fire.

Both take missiles to fly straight, and the enemy to coast.
"""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.space_battle.physics import Vector, offset
from neurogames.sims.space_battle.state import SHIP_RADIUS, Missiles, Rules, Ship, State

_SWERVES = {"far left": -110, "left": -50, "ahead": 0, "right": 50, "far right": 110}
"""Degrees to the right by which a ship may turn before it thrusts away."""
NAMES = (
    *("aim ahead", "aim right", "aim error", "flight time", "shot", "enemy's shot"),
    *("danger", *(f"escape {name}" for name in _SWERVES), "time"),
)
_USUAL_FLIGHT, _LONGEST_ESCAPE = 25.0, 30.0
"""Ticks. A missile that is this far off counts half; and a ship is taken to hold its thrust for so long at most."""


def _closest(start: Vector, velocity: Vector, life: Array) -> tuple[Array, Vector]:
    """Returns when a missile comes nearest to a ship, and where it then is. All is relative to that ship."""
    (x, y), (vx, vy) = start, velocity
    ticks = jnp.clip(-(x * vx + y * vy) / jnp.maximum(vx**2 + vy**2, 1e-6), 0, life)
    return ticks, (x + ticks * vx, y + ticks * vy)


def _threat(rules: Rules, ticks: Array, miss: Vector) -> Array:
    """Returns nearly 1 for a missile that is about to hit, and less the later it comes and the wider it passes."""
    width = (miss[0] ** 2 + miss[1] ** 2) / (1.25 * (SHIP_RADIUS + rules.missile_radius)) ** 2
    return _USUAL_FLIGHT / ((_USUAL_FLIGHT + ticks) * (1 + width**2))


def _next_shot(rules: Rules, ship: Ship, enemy: Ship, heading: Vector) -> Array:
    cos, sin = heading
    velocity = ship.vx - enemy.vx + rules.missile_speed * cos, ship.vy - enemy.vy + rules.missile_speed * sin
    start = offset(enemy.x, enemy.y, ship.x, ship.y)
    return (ship.stock > 0) * _threat(rules, *_closest(start, velocity, rules.missile_lifetime))


def _intercept(rules: Rules, ship: Ship, enemy: Ship) -> tuple[Vector, Array]:
    """Returns the direction of a shot that would hit, or else come nearest, and the ticks that it would fly."""
    x, y = offset(ship.x, ship.y, enemy.x, enemy.y)
    distance = jnp.maximum(jnp.sqrt(x**2 + y**2), 1e-3)
    along_x, along_y, vx, vy = x / distance, y / distance, enemy.vx - ship.vx, enemy.vy - ship.vy
    across = jnp.clip((vy * along_x - vx * along_y) / jnp.maximum(rules.missile_speed, 1e-3), -1, 1)
    along = jnp.sqrt(1 - across**2)
    closing = rules.missile_speed * along - (vx * along_x + vy * along_y)
    aim = along * along_x - across * along_y, along * along_y + across * along_x
    return aim, distance / jnp.maximum(closing, 0.1)


def _dangers(rules: Rules, ship: Ship, missiles: Missiles, heading: Vector) -> Array:
    """Returns the summed threat of the missiles if the ship coasts, and then for each of the swerves."""
    start = offset(ship.x, ship.y, missiles.x, missiles.y)
    ticks, (x, y) = fusion_barrier(_closest(start, (missiles.vx - ship.vx, missiles.vy - ship.vy), missiles.life))
    cos, sin = heading
    ahead, right = x * cos + y * sin, y * cos - x * sin
    angles = np.radians([0, *_SWERVES.values()], dtype=np.float32)[:, None]
    thrusts = np.array([0, *[1] * len(_SWERVES)], np.float32)[:, None]
    turning = 0.5 * abs(angles) / jnp.maximum(rules.turn, 1e-3)  # Thrust already helps half way through the turn.
    moved = thrusts * 0.5 * rules.thrust * jnp.clip(ticks - turning, 0, _LONGEST_ESCAPE) ** 2
    threats = _threat(rules, ticks, (ahead - moved * np.cos(angles), right - moved * np.sin(angles)))
    return fusion_barrier(jnp.where((missiles.life > 0) & (ticks > 0), threats, 0)).sum(axis=1)


def features(rules: Rules, state: State, seat: int) -> Array:
    ship, enemy = state.ships[seat], state.ships[1 - seat]
    heading, enemy_heading = fusion_barrier([(jnp.cos(one.heading), jnp.sin(one.heading)) for one in (ship, enemy)])
    (x, y), flight = fusion_barrier(_intercept(rules, ship, enemy))
    ahead, right = x * heading[0] + y * heading[1], y * heading[0] - x * heading[1]
    error = jnp.where(ahead > 0, jnp.clip(right / jnp.maximum(2 * rules.turn, 1e-3), -1, 1), jnp.sign(right))
    shots = _next_shot(rules, ship, enemy, heading), _next_shot(rules, enemy, ship, enemy_heading)
    aiming = [ahead, right, error, 2 * flight / (_USUAL_FLIGHT + flight) - 1, *(2 * shot for shot in shots)]
    dangers = fusion_barrier(_dangers(rules, ship, state.missiles[1 - seat], heading))
    escapes = jnp.clip(2 * (dangers[0] - dangers[1:]), -2, 2)
    time = 2 * state.tick / rules.max_ticks - 1
    return jnp.concatenate([jnp.stack(fusion_barrier(aiming)), jnp.minimum(2 * dangers[:1], 2), escapes, time[None]])
