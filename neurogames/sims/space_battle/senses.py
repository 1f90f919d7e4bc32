"""What a pilot is shown. Vectors are in the ship's own frame: ahead, and to its right."""

import jax.numpy as jnp
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.space_battle.physics import Vector, offset
from neurogames.sims.space_battle.state import HIT_POINTS, Rules, State


def _vector(name: str) -> tuple[str, str]:
    return f"{name} ahead", f"{name} right"


NAMES = (
    *(*_vector("enemy"), "enemy distance", *_vector("enemy velocity"), *_vector("velocity"), *_vector("enemy's aim")),
    *(*_vector("missile"), *_vector("missile velocity")),
    *("loaded", "stock", "enemy stock", "lead"),
)
HAZARD_NAMES = (*_vector("hole"), "in hole", *_vector("pack"))
_FAR, _NEAR, _FAST = 200.0, 100.0, 5.0


def _nearest(squares: Array) -> tuple[Array, Array]:
    """Returns the least of the squared distances, and weights that pick it out; all zero if it is infinite."""
    squares = fusion_barrier(squares)
    least = fusion_barrier(squares.min())
    is_least = (squares == least) & (least < jnp.inf)
    return least, fusion_barrier(is_least / jnp.maximum(is_least.sum(), 1))


def features(rules: Rules, state: State, seat: int) -> Array:
    ship, enemy, missiles = state.ships[seat], state.ships[1 - seat], state.missiles[1 - seat]
    cos, sin = fusion_barrier((jnp.cos(ship.heading), jnp.sin(ship.heading)))

    def own(x: Array, y: Array, scale: Array | float) -> Vector:
        return (x * cos + y * sin) * scale, (y * cos - x * sin) * scale

    def sensed(x: Array, y: Array, reach: float) -> Vector:
        """Returns the direction, as long as 1 at no distance and as 1/2 at `reach`."""
        distance = jnp.sqrt(x**2 + y**2)
        return own(x, y, reach / (reach + distance) / jnp.maximum(distance, 1e-3))

    x, y = offset(ship.x, ship.y, enemy.x, enemy.y)
    distance = jnp.sqrt(x**2 + y**2)
    enemy_cos, enemy_sin = jnp.cos(enemy.heading), jnp.sin(enemy.heading)
    values = [
        *own(x, y, 1 / distance),
        distance / _FAR - 1,
        *own(enemy.vx - ship.vx, enemy.vy - ship.vy, 1 / _FAST),
        *own(ship.vx, ship.vy, 1 / _FAST),
        -(x * enemy_cos + y * enemy_sin) / distance,
        -(y * enemy_cos - x * enemy_sin) / distance,
    ]

    x, y = offset(ship.x, ship.y, missiles.x, missiles.y)
    vx, vy = missiles.vx - ship.vx, missiles.vy - ship.vy
    _, pick = _nearest(jnp.where((missiles.life > 0) & (x * vx + y * vy < 0), x**2 + y**2, jnp.inf))
    x, y, vx, vy = fusion_barrier([(pick * values).sum() for values in (x, y, vx, vy)])
    values += [*sensed(x, y, _NEAR), *own(vx, vy, 0.5 / _FAST)]

    values += [jnp.float32((ship.cooldown == 0) & (ship.stock > 0))]
    values += [jnp.minimum(one.stock / 50, 1) for one in (ship, enemy)]
    values += [jnp.clip((ship.points - enemy.points) / (3 * HIT_POINTS), -1, 1)]

    if rules.hazards is not None and state.pack is not None:
        holes, pack = rules.hazards, state.pack
        x, y = offset(ship.x, ship.y, holes.hole_x, holes.hole_y)
        least, pick = _nearest(jnp.where(holes.has_hole, x**2 + y**2, jnp.inf))
        values += [
            *sensed(*fusion_barrier(((pick * x).sum(), (pick * y).sum())), _NEAR),
            jnp.float32(least < holes.hole_radius**2),
        ]
        values += [part * pack.is_there for part in sensed(*offset(ship.x, ship.y, pack.x, pack.y), _FAR)]
    return jnp.stack(fusion_barrier(values))
