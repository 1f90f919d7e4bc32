"""Enemies patrol by the clock, so only those near the hero or his fireball are ever worked out."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.sims.platformer.level import MARGIN, TILE, Kind, Level, Posts, tile_of, window
from neurogames.types import Numeric

HALF_WIDTH, HEIGHT = 96, 208
NEARBY = 16
"""Columns. Whatever has its home outside them is more than four tiles away."""
_PATROL_STEPS, _HOP_STEPS = 128, 32
_STAGGER = 37  # steps between the clocks of neighbouring columns


class Enemies(NamedTuple):
    kind: Numeric
    x: Numeric  # of the middle
    y: Numeric  # of the feet


def placed(words: Numeric, homes: Numeric, steps: Numeric) -> Enemies:
    """Returns where the enemies of these columns are. It takes NumPy's arrays too."""
    posts = Posts.unpacked(words)
    clock = (steps + _STAGGER * homes) * (1 + (posts.kind == Kind.FLYER))
    swing = abs((clock & _PATROL_STEPS - 1) - _PATROL_STEPS // 2)
    x = (homes - posts.left) * TILE + TILE // 2 + (posts.left + posts.right) * swing * (2 * TILE // _PATROL_STEPS)
    airtime = clock & _HOP_STEPS - 1
    return Enemies(posts.kind, x, posts.row * TILE + (posts.kind == Kind.HOPPER) * 2 * airtime * (_HOP_STEPS - airtime))


def _first_column(x: Array) -> Array:
    return tile_of(x) - NEARBY // 2


def near(level: Level, x: Array, steps: Array) -> Enemies:
    first = _first_column(x)
    return placed(window(level.enemies, first, NEARBY), first + jnp.arange(NEARBY), steps)


def without(level: Level, x: Array, dead: Array) -> Level:
    """Removes the enemies that `dead` marks among those `near` x."""
    first = _first_column(x)
    left = jnp.where(dead, 0, window(level.enemies, first, NEARBY))
    return level._replace(enemies=lax.dynamic_update_slice_in_dim(level.enemies, left, jnp.uint32(first + MARGIN), 0))


def touching(enemies: Enemies, x: Array, y: Array, half_width: int, height: Array | int) -> Array:
    is_level = (y < enemies.y + HEIGHT) & (enemies.y < y + height)
    return (enemies.kind != Kind.NONE) & (abs(enemies.x - x) < HALF_WIDTH + half_width) & is_level
