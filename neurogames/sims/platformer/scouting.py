"""What the grid of tiles cannot show: the hero's speed, and exactly how far off the next gap, wall and enemies are."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.platformer import enemies, motion
from neurogames.sims.platformer.level import TILE, Kind, rows, tile_of, top_of, window
from neurogames.sims.platformer.state import LIVES, State

_ENEMY = ("nearness", "above", "speed", "spiky")
FEATURES = (
    *("speed", "rise", "height", "over gap", "gap nearness", "gap width", "wall nearness", "lands in gap"),
    *("lands on enemy", "jump hits enemy", "run hits enemy", "may fire", "shielded"),
    *(f"next enemy {what}" for what in _ENEMY),
)
_COLUMNS = 8
"""How many columns he looks over, starting with his own."""
_TOP_SPEED = 7 * motion.RUN_PUSH
_FORESIGHT = np.arange(2, 18, 2, dtype=np.float32)[:, None]
"""The steps from now at which his path and the enemies' are compared."""


def _nearness(tiles: Array) -> Array:
    """Returns 2 at no distance, down to 0 at four tiles."""
    return jnp.clip(2 - tiles / 2, 0, 2)


def _rise(speed: Array | int, steps: np.ndarray) -> Array:
    """Returns how far he rises in so many steps, holding the jump button."""
    climbing = jnp.minimum(steps, jnp.maximum(speed, 0) / motion.HELD_GRAVITY)
    falling = steps - climbing
    climb = speed * climbing - motion.HELD_GRAVITY * climbing**2 / 2
    return climb + jnp.minimum(speed, 0) * falling - motion.FALLING_GRAVITY * falling**2 / 2


def features(state: State) -> Array:
    hero, level, place = state.hero, state.level, np.arange(_COLUMNS, dtype=np.int32)
    row, into_column = tile_of(hero.y), (hero.x % TILE) / TILE
    solid = window(level.solid, tile_of(hero.x), _COLUMNS)
    below = (solid | window(level.ledges, tile_of(hero.x), _COLUMNS)) & rows(-4, jnp.maximum(row, 0) - 1)
    is_gap, is_wall = fusion_barrier((below == 0, solid & rows(row, row + 1) != 0))
    gap, wall = (fusion_barrier(jnp.where(marks, place, _COLUMNS).min()) for marks in (is_gap, is_wall))
    far_side = fusion_barrier(jnp.where(~is_gap & (place > gap), place, _COLUMNS).min())
    floor = fusion_barrier(top_of(jnp.where(is_gap[0], below.max(), below[0])) * TILE)

    height = jnp.maximum(hero.y - floor, 0)
    to_top = jnp.maximum(hero.vy, 0) / motion.HELD_GRAVITY
    sink, drop = jnp.minimum(hero.vy, 0), height + jnp.maximum(hero.vy, 0) * to_top / 2
    airtime = to_top + (sink + jnp.sqrt(sink**2 + 2 * motion.FALLING_GRAVITY * drop)) / motion.FALLING_GRAVITY
    landing = into_column + hero.vx * airtime / TILE
    lands_in_gap = jnp.clip(jnp.minimum(landing - gap, far_side - landing) + 0.5, 0, 1) * (gap < _COLUMNS)

    now, soon = (enemies.near(level, hero.x, state.steps + later) for later in (0, 1))
    is_there, x, y, speed = fusion_barrier((now.kind != Kind.NONE, now.x - hero.x, now.y - hero.y, soon.x - now.x))
    aside = abs(x + (speed - hero.vx) * _FORESIGHT) < enemies.HALF_WIDTH + motion.HALF_WIDTH + TILE // 4

    def meets(rise: Array | float) -> Array:
        """Returns 1 if he would touch an enemy at once, and less the later; 0 if never."""
        touches = is_there & aside & (rise < y + enemies.HEIGHT) & (y < rise + motion.TALL)
        return fusion_barrier(jnp.where(touches, 2 - _FORESIGHT / 10, 0).max())

    distance = jnp.where(is_there & (x > -TILE // 2) & (abs(y) < 3 * TILE), x, _COLUMNS * TILE)
    is_next = fusion_barrier((distance == distance.min()) & (distance < _COLUMNS * TILE))
    of_next = [(is_next * values).sum() / jnp.maximum(is_next.sum(), 1) for values in (y / TILE / 2, speed / 32)]
    values = (
        hero.vx / _TOP_SPEED,
        hero.vy / motion.JUMP_SPEED,
        jnp.minimum(height / TILE / 2, 2),
        gap == 0,
        _nearness(jnp.maximum(gap - into_column, 0)),
        jnp.where(gap < _COLUMNS, (far_side - into_column) / 4, 0) * (gap < 4),
        _nearness(wall - into_column),
        2 * lands_in_gap,
        meets(jnp.maximum(_rise(hero.vy, _FORESIGHT), -height)),
        meets(_rise(motion.JUMP_SPEED, _FORESIGHT)),
        meets(0.0),
        ~state.was_running & (state.lives == LIVES) & (state.fireball.life == 0),
        state.shield > 0,
        _nearness(jnp.maximum(distance.min(), 0) / TILE),
        *of_next,
        (is_next & (now.kind == Kind.SPIKY)).any(),
    )
    return jnp.stack(fusion_barrier([jnp.asarray(value, jnp.float32) for value in values]))
