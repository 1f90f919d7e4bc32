"""What a unit can tell about the fight beyond its nearest enemy: who can hurt it, and who stands by it."""

import jax.numpy as jnp
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.skirmish import senses
from neurogames.sims.skirmish.state import HEIGHT, MELEE, RANGED, WIDTH, Rules, Squad

FEATURES = (
    *("loaded", "in reach", "melee gap", "ranged gap", "under fire", "fire next", "chased by"),
    *("local odds", "health lead", "engaged", "enemy from edge", "time"),
)
_NEIGHBOURHOOD = 220
"""Pixels within which a unit counts towards another's local odds."""
_USUAL_VOLLEY = 40


def _gap(squared: Array, is_of_kind: Array, reach: int, speed: int) -> Array:
    """Returns about how many steps the nearest enemy of a kind needs to have the unit in reach, from -1 to 1."""
    nearest = jnp.where(is_of_kind[:, None], squared, senses.OUT_OF_SIGHT).min(axis=0)
    return jnp.clip((jnp.sqrt(nearest) - reach) / (2 * speed), -1, 1)


def features(rules: Rules, own: Squad, enemy: Squad, round: Array) -> Array:
    """Returns the features [units, FEATURES]."""
    kinds, near, theirs = rules.kinds, senses.nearest(own, enemy), senses.nearest(enemy, own)
    squared = fusion_barrier(senses.squared_distances(own.x, own.y, enemy))

    def volley(reach: Array, is_ready: Array) -> Array:
        return (((squared <= (reach**2)[:, None]) * (kinds.damage * is_ready)[:, None]).sum(axis=0)) / _USUAL_VOLLEY

    def health_nearby(distances: Array, squad: Squad) -> Array:
        return ((distances <= _NEIGHBOURHOOD**2) * squad.health[:, None]).sum(axis=0)

    friends, foes = health_nearby(senses.squared_distances(own.x, own.y, own), own), health_nearby(squared, enemy)
    standing = jnp.maximum(own.stands.sum(), 1)
    chasers = ((theirs.unit[:, None] == jnp.arange(len(own.x))) & enemy.stands[:, None]).sum(axis=0)
    from_edge = jnp.minimum(jnp.minimum(enemy.x, WIDTH - enemy.x), jnp.minimum(enemy.y, HEIGHT - enemy.y))
    columns = (
        own.reload == 0,
        near.is_within(kinds.reach),
        _gap(squared, ~rules.is_ranged, MELEE.reach, MELEE.speed),
        _gap(squared, rules.is_ranged, RANGED.reach, RANGED.speed),
        jnp.minimum(volley(kinds.reach, enemy.reload == 0), 2),
        jnp.minimum(volley(kinds.reach + kinds.speed, enemy.reload <= 1), 2),
        jnp.minimum(chasers / 3, 2),
        (friends - foes) / jnp.maximum(friends + foes, 1),
        2 * (own.health - own.health.sum() / standing) / kinds.health,
        (near.is_within(kinds.reach + kinds.speed) & own.stands).sum() / standing,
        jnp.minimum(senses.of(from_edge, near.unit) / 100, 1),
        2 * round / rules.max_rounds,
    )
    shape = own.x.shape
    return fusion_barrier(jnp.stack([jnp.broadcast_to(column, shape).astype(jnp.float32) for column in columns])).T
