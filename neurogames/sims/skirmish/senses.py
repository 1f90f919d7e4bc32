"""What a unit can tell about the fight. Scripts, networks and the rules share these."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.skirmish.state import HEIGHT, MELEE, MOST_UNITS, RANGED, WIDTH, Rules, Squad

OUT_OF_SIGHT = 2**24
"""Above any squared distance on the field."""
FEATURES = (
    *("ranged", "health", "reload", "gap", "enemy's gap", "enemy ranged", "enemy health", "enemy reload"),
    *("threats", "from centre", "ahead", "from edge", "lead"),
)
_NEAR = 100.0
"""The pixels that make one unit of a feature."""


class Nearest(NamedTuple):
    """For each unit, the nearest enemy that stands; among equals, the first."""

    unit: Array
    squared: Array  # its distance

    def is_within(self, distance: Array) -> Array:
        return self.squared <= distance * distance


def squared_distances(x: Array, y: Array, enemy: Squad) -> Array:
    """Returns the squared distances [enemies, units]."""
    squared = (enemy.x[:, None] - x) ** 2 + (enemy.y[:, None] - y) ** 2
    return jnp.where(enemy.stands[:, None], squared, OUT_OF_SIGHT)


def lowest(ranks: Array) -> tuple[Array, Array]:
    """Returns the first place of the lowest rank along the first axis, and that rank. It is one reduction for both."""
    places = np.arange(len(ranks), dtype=np.int32).reshape(-1, *[1] * (ranks.ndim - 1))
    code = fusion_barrier((ranks * MOST_UNITS + places).min(axis=0))
    return code & (MOST_UNITS - 1), code >> (MOST_UNITS.bit_length() - 1)


def nearest(own: Squad, enemy: Squad) -> Nearest:
    return Nearest(*lowest(squared_distances(own.x, own.y, enemy)))


def of(values: Array, units: Array) -> Array:
    return jnp.asarray(values).at[units].get(mode="promise_in_bounds", wrap_negative_indices=False)


def can_attack(rules: Rules, own: Squad, near: Nearest) -> Array:
    return own.stands & (own.reload == 0) & near.is_within(rules.kinds.reach)


def centre(squad: Squad) -> tuple[Array, Array]:
    """Returns the centre of the units that are still standing, rounded down."""
    count = jnp.maximum(squad.stands.sum(), 1)
    return (squad.x * squad.stands).sum() // count, (squad.y * squad.stands).sum() // count


def strength(rules: Rules, squad: Squad) -> Array:
    """Returns LTD2, the sum of each unit's damage a round times the root of its health, as a share of the first."""
    rate = rules.figure(MELEE.damage / MELEE.cooldown, RANGED.damage / RANGED.cooldown)
    return (rate * jnp.sqrt(squad.health)).sum() / (rate * jnp.sqrt(rules.kinds.health)).sum()


def lead(rules: Rules, own: Squad, enemy: Squad) -> Array:
    return strength(rules, own) - strength(rules, enemy)


def features(rules: Rules, own: Squad, enemy: Squad) -> Array:
    kinds, near, (x, y) = rules.kinds, nearest(own, enemy), centre(own)
    distance = jnp.sqrt(near.squared)
    threats = (squared_distances(own.x, own.y, enemy) <= ((kinds.reach + kinds.speed) ** 2)[:, None]).sum(axis=0)
    usual_distance = (distance * own.stands).sum() / jnp.maximum(own.stands.sum(), 1)
    from_edge = jnp.minimum(jnp.minimum(own.x, WIDTH - own.x), jnp.minimum(own.y, HEIGHT - own.y))
    columns = (
        rules.is_ranged,
        own.health / kinds.health,
        own.reload / kinds.cooldown,
        jnp.tanh((distance - kinds.reach) / _NEAR),
        jnp.tanh((distance - of(kinds.reach, near.unit)) / _NEAR),
        of(rules.is_ranged, near.unit),
        of(enemy.health / kinds.health, near.unit),
        of(enemy.reload / kinds.cooldown, near.unit),
        jnp.tanh(threats / 4),
        jnp.tanh(jnp.sqrt((own.x - x) ** 2 + (own.y - y) ** 2) / (2 * _NEAR)),
        jnp.tanh((usual_distance - distance) / _NEAR),
        jnp.tanh(from_edge / _NEAR),
        lead(rules, own, enemy),
    )
    return fusion_barrier(
        jnp.stack([jnp.broadcast_to(column, own.x.shape).astype(jnp.float32) for column in columns])
    ).T
