"""What a robot senses in a battle. Radars would round the enemy's bearing to a sector, and the flag plays no part."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.nero import senses
from neurogames.sims.nero.senses import FRIENDS_RANGE, RADAR_RANGE, RAY_RANGE, Pose
from neurogames.sims.nero.state import GUN_RANGE, HEALTH, NOBODY, TOP_TURN, Rules, Team

_RAYS = {"half left": -45, "ahead": 0, "half right": 45}
FEATURES = (
    *("enemy ahead", "aim error", "gap", "enemy far", "on target", "loaded", "health", "leading"),
    *(f"wall {ray}" for ray in _RAYS),
    *("friends ahead", "friends right", "lead", "time"),
)
_GAP_UNIT = 30.0
_DECISIVE = 3.0
"""The features for aiming and firing are so many times as large as the others, so that evolution finds them first."""


def _nearest(own: Team, enemy: Team) -> tuple[Array, Array]:
    """Returns the place of each robot's nearest enemy. Whole units of distance count, and then the order."""
    count = len(enemy.x)
    squared = (enemy.x[:, None] - own.x) ** 2 + (enemy.y[:, None] - own.y) ** 2
    distances = jnp.where(enemy.stands[:, None], jnp.sqrt(squared), RADAR_RANGE).astype(jnp.int32)
    which = fusion_barrier((distances * count + np.arange(count, dtype=np.int32)[:, None]).min(axis=0)) % count
    return fusion_barrier((jnp.asarray(enemy.x)[which], jnp.asarray(enemy.y)[which]))


def features(rules: Rules, own: Team, enemy: Team, tick: Array) -> Array:
    pose, (x, y) = Pose.of(own), _nearest(own, enemy)
    dx, dy = x - own.x, y - own.y
    distance = jnp.maximum(jnp.sqrt(dx**2 + dy**2), 1e-3)
    ahead, right = (dx * pose.cos + dy * pose.sin) / distance, (dy * pose.cos - dx * pose.sin) / distance
    usual_distance = fusion_barrier((distance * own.stands).sum() / jnp.maximum(own.stands.sum(), 1))
    friends = pose.sees(*(place[None] for place in senses.centre(own)))
    lead = fusion_barrier((own.health.sum() - enemy.health.sum()) / (HEALTH * len(own.x)))
    columns = (
        ahead,
        _DECISIVE * jnp.where(ahead > 0, jnp.clip(right / TOP_TURN, -1, 1), jnp.where(right < 0, -1, 1)),
        jnp.clip((distance - GUN_RANGE) / _GAP_UNIT, -1, 1),
        jnp.minimum(distance / GUN_RANGE - 1, 1),
        jnp.where(senses.target(rules, pose, enemy) == NOBODY, -_DECISIVE, _DECISIVE),
        jnp.where(own.reload == 0, 1, -1),
        2 * own.health / HEALTH - 1,
        jnp.clip((usual_distance - distance) / (2 * _GAP_UNIT), -1, 1),
        *(jnp.maximum(1 - senses.to_wall(rules.walls, pose.turned(ray)) / RAY_RANGE, 0) for ray in _RAYS.values()),
        *(jnp.clip(offset[0] / FRIENDS_RANGE, -1, 1) for offset in friends),
        jnp.clip(4 * lead, -1, 1),
        2 * tick / rules.max_ticks - 1,
    )
    shape = own.x.shape
    return fusion_barrier(jnp.stack([jnp.broadcast_to(column, shape).astype(jnp.float32) for column in columns])).T
