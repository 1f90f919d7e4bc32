"""The units' figures, and the rules and state as arrays. Lengths are whole pixels, and times are rounds."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from neurogames.types import Numeric

WIDTH, HEIGHT = 1280, 720
MOST_UNITS = 64
NOBODY = -1

ORDERS = ("wait", "advance", "retreat", "regroup", "attack_closest", "attack_weakest", "attack_value")
WAIT, ADVANCE, RETREAT, REGROUP, ATTACK_CLOSEST, ATTACK_WEAKEST, ATTACK_VALUE = range(len(ORDERS))


class Kind(NamedTuple):
    health: Numeric
    damage: Numeric
    cooldown: Numeric  # from one attack to the next
    reach: Numeric
    speed: Numeric


MELEE = Kind(health=160, damage=16, cooldown=3, reach=40, speed=30)
RANGED = Kind(health=180, damage=20, cooldown=4, reach=160, speed=38)


class Rules(NamedTuple):
    is_ranged: Numeric  # bool [units], alike for both sides
    swapped: Numeric  # whether the first seat starts on the right
    max_rounds: Numeric

    def figure(self, melee: Numeric, ranged: Numeric) -> Array:
        return jnp.where(self.is_ranged, ranged, melee)

    @property
    def kinds(self) -> Kind:
        """Each unit's figures."""
        return Kind(*map(self.figure, MELEE, RANGED))


class Squad(NamedTuple):
    """Each is int32 [units]."""

    x: Array
    y: Array
    health: Array
    reload: Array  # rounds until it may attack again
    target: Array  # whom it attacked in the last round, or NOBODY

    @property
    def stands(self) -> Array:
        return self.health > 0


class State(NamedTuple):
    squads: tuple[Squad, Squad]
    round: Array

    def facing(self, seat: int) -> tuple[Squad, Squad]:
        """Returns the seat's squad and the enemy's."""
        return self.squads[seat], self.squads[1 - seat]
