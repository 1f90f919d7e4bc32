"""What a position promises each pilot, in points, for planners that cannot see as far as a missile flies."""

import jax.numpy as jnp
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.space_battle import physics
from neurogames.sims.space_battle.state import HIT_POINTS, POINT, SHIP_RADIUS, TWIN, Rules, Ship, State

_HIT = HIT_POINTS / POINT
_HALF_TRUST_TICKS = 25.0
"""A missile that is on course, but this far off, counts as half a hit."""
_STOCK_WORTH, _AIM_WORTH = 0.2, 0.3
"""In hits: a missile in stock, and a good shot at the enemy."""


def _chance(start: physics.Vector, velocity: physics.Vector, life: Array, reach: Array) -> Array:
    """Returns the chance that a missile hits a coasting ship: less the wider it would pass, and the later."""
    (x, y), (vx, vy) = start, velocity
    ticks = jnp.clip(-(x * vx + y * vy) / jnp.maximum(vx**2 + vy**2, 1e-6), 0, life)
    miss = ((x + ticks * vx) ** 2 + (y + ticks * vy) ** 2) / reach**2
    return _HALF_TRUST_TICKS / ((_HALF_TRUST_TICKS + ticks) * (1 + miss))


def _gunnery(rules: Rules, state: State, seat: int) -> Array:
    ship, enemy, missiles = state.ships[seat], state.ships[1 - seat], state.missiles[seat]
    reach = SHIP_RADIUS + rules.missile_radius
    start = physics.offset(enemy.x, enemy.y, missiles.x, missiles.y)
    in_flight = _chance(start, (missiles.vx - enemy.vx, missiles.vy - enemy.vy), missiles.life, reach)
    aim = ship.heading + (rules.missile_kind == TWIN) * physics.TWIN_ANGLE
    cos, sin = fusion_barrier((jnp.cos(aim), jnp.sin(aim)))
    shot = ship.vx - enemy.vx + rules.missile_speed * cos, ship.vy - enemy.vy + rules.missile_speed * sin
    next_shot = _chance(physics.offset(enemy.x, enemy.y, ship.x, ship.y), shot, rules.missile_lifetime, 3 * reach)
    # Missiles that there is no time left to fire are worth nothing.
    usable = jnp.minimum(ship.stock, (rules.max_ticks - state.tick) / rules.missile_cooldown)
    hits = fusion_barrier(jnp.where(missiles.life > 0, in_flight, 0)).sum()
    return _HIT * (hits + _STOCK_WORTH * usable + _AIM_WORTH * next_shot * (ship.stock > 0))


def _stalking(ship: Ship, enemy: Ship) -> Array:
    """Returns a bonus that is greatest halfway along the cone behind the enemy, facing it."""
    x, y = physics.offset(ship.x, ship.y, enemy.x, enemy.y)
    back = physics.TAIL_RANGE / 2
    from_tail = jnp.hypot(x - back * jnp.cos(enemy.heading), y - back * jnp.sin(enemy.heading))
    facing = (x * jnp.cos(ship.heading) + y * jnp.sin(ship.heading)) / jnp.hypot(x, y)
    return _HIT / 2 * physics.TAIL_RANGE / (physics.TAIL_RANGE + from_tail + back * (1 - facing))


def prospects(rules: Rules, state: State, seat: int, is_armed: bool) -> Array:
    """Returns the seat's prospects less its enemy's."""
    if is_armed:
        return _gunnery(rules, state, seat) - _gunnery(rules, state, 1 - seat)
    ship, enemy = state.ships[seat], state.ships[1 - seat]
    return _stalking(ship, enemy) - _stalking(enemy, ship)
