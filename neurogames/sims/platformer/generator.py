"""Makes levels of 32 sections, each 8 columns of level floor with at most one feature.

Every level can be finished. A feature leaves a section's first and last column free, so the hero can always stand
before it. From a standstill he jumps 4 tiles up and over 5 across, and no wall is higher, nor any gap wider.

    gap        wall       stairs     ledge      bricks
    ........   ........   ........   ..====..   ..###...
    ........   ...##...   ...##...   ........   ........
    ........   ...##...   ..####..   ........   ........
    ........   ...##...   .######.   ........   ........
    ##...###   ########   ########   ########   ########
"""

import jax.numpy as jnp
from jax import Array

from neurogames.keys import nth_key, quick_uniform
from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.platformer.level import Kind, Level, assemble, rows

SECTIONS, SECTION_WIDTH = 32, 8
HARDEST = 10
LOWEST_FLOOR = 2
WIDEST_GAP, HIGHEST_WALL = 5, 4
_CALM_SECTIONS = 2
_HEADROOM = 3  # under ledges and bricks
_SHARES = {"wall": 0.18, "stairs": 0.08, "ledge": 0.14, "bricks": 0.14}


def _between(uniform: Array, low: Array | int, high: Array | int) -> Array:
    return low + (uniform * (high - low + 1)).astype(jnp.int32)


def generate(key: Array, difficulty: Array) -> Level:
    height_die, feature_die, size_die, place_die = fusion_barrier(quick_uniform(key, (4, SECTIONS, 1)))
    section, column = jnp.arange(SECTIONS)[:, None], jnp.arange(SECTION_WIDTH)
    is_calm = (section < _CALM_SECTIONS) | (section == SECTIONS - 1)

    roughness = 1 + (difficulty >= 2) + (difficulty >= 6)
    floor = jnp.where(section < _CALM_SECTIONS, LOWEST_FLOOR, LOWEST_FLOOR + _between(height_die, 0, roughness))

    has, bound = {}, jnp.float32(0)
    for feature, share in (_SHARES | {"gap": jnp.where(difficulty > 0, 0.16 + 0.03 * difficulty, 0)}).items():
        has[feature] = ~is_calm & (feature_die >= bound) & (feature_die < bound + share)
        bound += share

    def span(width: Array | int) -> Array:
        first = _between(place_die, 1, SECTION_WIDTH - 1 - width)
        return (column >= first) & (column < first + width)

    is_gap = has["gap"] & span(_between(size_die, 2, jnp.minimum(2 + (difficulty + 1) // 2, WIDEST_GAP)))
    wall = (has["wall"] & span(2)) * _between(size_die, 2, HIGHEST_WALL - (difficulty < 3))
    stairs = has["stairs"] * jnp.minimum(column, SECTION_WIDTH - 1 - column)
    top = floor + wall + stairs
    overhead = rows(floor + _HEADROOM, floor + _HEADROOM)
    bricks = has["bricks"] & span(_between(size_die, 2, 4)) & (column > 1) & (column < SECTION_WIDTH - 2)
    solid = jnp.where(is_gap, 0, rows(0, top - 1)) | jnp.where(bricks, overhead, 0)
    ledges = jnp.where(has["ledge"] & span(_between(size_die, 3, 5)), overhead, 0)

    enemy_die, kind_die = fusion_barrier(quick_uniform(nth_key(key, 1), (2, SECTIONS, SECTION_WIDTH)))
    has_enemy = ~is_calm & ~is_gap & (enemy_die < 0.03 + 0.015 * difficulty)
    kinds = has_enemy * _between(kind_die, Kind.WALKER, jnp.minimum(Kind.WALKER + difficulty, Kind.FLYER))
    homes = top + (kinds == Kind.FLYER)

    start, goal = (2, LOWEST_FLOOR), SECTIONS * SECTION_WIDTH - 3
    return assemble(*fusion_barrier((solid.ravel(), ledges.ravel(), kinds.ravel(), homes.ravel())), start, goal)
