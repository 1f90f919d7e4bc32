"""What a robot senses. Radars see through walls; guns do not.

The radars' sectors, in degrees from straight ahead:

    left -90 to -12     ahead left -18 to 3     ahead right -3 to 18     right 12 to 90     behind
"""

import math
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.nero.state import GUN_RANGE, NOBODY, RADIUS, SIDE, Rules, Team, Walls

SECTORS = ("left", "ahead left", "ahead right", "right", "behind")
RAYS = {"left": -90, "half left": -45, "ahead": 0, "half right": 45, "right": 90}
RADAR_RANGE, RAY_RANGE, FRIENDS_RANGE = 1200.0, 100.0, 300.0
"""The first is more than the field's diagonal."""
FEATURES = (
    *(f"{thing} {sector}" for thing in ("enemy", "flag") for sector in SECTORS),
    *(f"wall {ray}" for ray in RAYS),
    *("friends ahead", "friends right", "on target"),
)
_FAR = 1e6
_TAN_3, _TAN_12, _TAN_18 = (math.tan(math.radians(degrees)) for degrees in (3, 12, 18))


class Pose(NamedTuple):
    x: Array
    y: Array
    cos: Array
    sin: Array

    @classmethod
    def of(cls, team: Team) -> "Pose":
        return cls(team.x, team.y, *fusion_barrier((jnp.cos(team.heading), jnp.sin(team.heading))))

    def turned(self, degrees: float) -> "Pose":
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return self._replace(cos=self.cos * cos - self.sin * sin, sin=self.sin * cos + self.cos * sin)

    def sees(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Returns how far ahead and how far to the right some points lie, [points, robots]."""
        dx, dy = x[:, None] - self.x, y[:, None] - self.y
        return dx * self.cos + dy * self.sin, dy * self.cos - dx * self.sin


def to_wall(walls: Walls, pose: Pose) -> Array:
    """Returns the distance straight ahead to a wall or to the field's edge."""

    def to_edge(place: Array, way: Array) -> Array:
        return jnp.where(abs(way) > 1e-6, (jnp.where(way > 0, SIDE, 0) - place) / way, _FAR)

    distance = jnp.minimum(to_edge(pose.x, pose.cos), to_edge(pose.y, pose.sin))
    for x, y, dx, dy in zip(*walls, strict=True):
        across = pose.cos * dy - pose.sin * dx
        ahead = ((x - pose.x) * dy - (y - pose.y) * dx) / across
        along = ((x - pose.x) * pose.sin - (y - pose.y) * pose.cos) / across
        distance = jnp.where((ahead >= 0) & (along >= 0) & (along <= 1), jnp.minimum(distance, ahead), distance)
    return fusion_barrier(distance)


def target(rules: Rules, pose: Pose, enemy: Team) -> Array:
    """Returns the nearest enemy in each robot's line of fire, or NOBODY.

    Whole units of distance count, and then the order.
    """
    ahead, right = pose.sees(enemy.x, enemy.y)
    reach, count = jnp.minimum(to_wall(rules.walls, pose), GUN_RANGE), len(enemy.x)
    is_in_line = enemy.stands[:, None] & (abs(right) < RADIUS) & (ahead > 0) & (ahead < reach)
    codes = ahead.astype(jnp.int32) * count + np.arange(count, dtype=np.int32)[:, None]
    code = fusion_barrier(jnp.where(is_in_line, codes, nothing := int(_FAR)).min(axis=0))
    return jnp.where(code == nothing, NOBODY, code % count)


def radars(pose: Pose, x: Array, y: Array, is_there: Array) -> list[Array]:
    """Returns, for each sector, from 1 for a thing at no distance down to 0 for none."""
    ahead, right = pose.sees(x, y)
    is_in_front, squared = ahead >= 0, jnp.where(is_there[:, None], ahead**2 + right**2, RADAR_RANGE**2)
    sectors = (
        is_in_front & (right <= -_TAN_12 * ahead),
        (right >= -_TAN_18 * ahead) & (right <= _TAN_3 * ahead),
        (right >= -_TAN_3 * ahead) & (right <= _TAN_18 * ahead),
        is_in_front & (right >= _TAN_12 * ahead),
        ~is_in_front,
    )
    return [1 - jnp.sqrt(_least(jnp.where(is_in, squared, RADAR_RANGE**2))) / RADAR_RANGE for is_in in sectors]


def _least(squares: Array) -> Array:
    """Returns the minimum along the first axis.

    Floats that are not negative sort as their bits do, and integers' minimum is faster.
    """
    return fusion_barrier(squares.view(jnp.int32).min(axis=0)).view(jnp.float32)


def to_nearest(own: Team, enemy: Team) -> Array:
    squared = (enemy.x[:, None] - own.x) ** 2 + (enemy.y[:, None] - own.y) ** 2
    return jnp.sqrt(_least(jnp.where(enemy.stands[:, None], squared, RADAR_RANGE**2)))


def centre(team: Team) -> tuple[Array, Array]:
    """Returns the centre of the robots that are still standing."""
    count = jnp.maximum(team.stands.sum(), 1)
    return fusion_barrier(((team.x * team.stands).sum() / count, (team.y * team.stands).sum() / count))


def features(rules: Rules, own: Team, enemy: Team) -> Array:
    pose, flag = Pose.of(own), jnp.asarray(rules.flag)
    friends = pose.sees(*(place[None] for place in centre(own)))
    columns = (
        *radars(pose, enemy.x, enemy.y, enemy.stands),
        *radars(pose, flag[:1], flag[1:], jnp.ones(1, bool)),
        *(jnp.maximum(1 - to_wall(rules.walls, pose.turned(ray)) / RAY_RANGE, 0) for ray in RAYS.values()),
        *(jnp.clip(offset[0] / FRIENDS_RANGE, -1, 1) for offset in friends),
        (target(rules, pose, enemy) != NOBODY).astype(jnp.float32),
    )
    return fusion_barrier(jnp.stack(columns)).T
