"""Skirmish's scripts. They differ in whom they attack, and in where they go while they cannot."""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.skirmish import Rules, Skirmish, State, senses
from neurogames.sims.skirmish import state as game
from neurogames.types import Memory, Numeric

_ALWAYS = 2000
"""Pixels; more than any distance on the field."""


class Script(NamedTuple):
    """Each is one number, or one for each unit."""

    attack: Numeric = game.ATTACK_VALUE  # its order whenever it can attack
    approach: Numeric = game.ADVANCE  # and when it is ready, with no enemy in reach
    melee_room: Numeric = 0  # while reloading, it retreats from an enemy that is nearer than this
    ranged_room: Numeric = 0
    presses: Numeric = 0  # 1 if it otherwise advances while reloading, even on an enemy in reach


@dataclass(frozen=True)
class Scripted(Player):
    """Its params are a `Script`."""

    def act(self, params: Script, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        own, enemy = state.facing(self.seat)
        near = senses.nearest(own, enemy)
        is_in_reach = near.is_within(rules.kinds.reach)
        is_crowded = near.squared < rules.figure(params.melee_room, params.ranged_room) ** 2
        otherwise = jnp.where(is_in_reach & (params.presses == 0), game.WAIT, game.ADVANCE)
        reloading = jnp.where(is_crowded, game.RETREAT, otherwise)
        orders = jnp.where(own.reload > 0, reloading, jnp.where(is_in_reach, params.attack, params.approach))
        return jnp.where(own.stands, orders, game.WAIT), memory


@dataclass(frozen=True)
class Nokav(PlayerSpec):
    """Skirmish: attacks the enemy with the most damage for its health, and wastes no shot on one that is doomed."""

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Skirmish)

    def script(self) -> Script:
        return Script()

    def build(self, context: PlayerContext) -> Agent:
        return Agent(Scripted(context.sim, context.seat), Script(*map(np.int32, self.script())))


@dataclass(frozen=True)
class AttackClosest(Nokav):
    """Skirmish: attacks the nearest enemy."""

    def script(self) -> Script:
        return Script(attack=game.ATTACK_CLOSEST)


@dataclass(frozen=True)
class AttackWeakest(Nokav):
    """Skirmish: attacks the enemy in reach with the least health."""

    def script(self) -> Script:
        return Script(attack=game.ATTACK_WEAKEST)


@dataclass(frozen=True)
class Kiter(Nokav):
    """Skirmish: attacks as nokav does, and backs away while it reloads."""

    melee_room: int = setting(34, "a melee unit backs away from an enemy nearer than this", low=0, high=_ALWAYS)
    ranged_room: int = setting(79, "and a ranged unit", low=0, high=_ALWAYS)

    def script(self) -> Script:
        return Script(melee_room=self.melee_room, ranged_room=self.ranged_room)


@dataclass(frozen=True)
class Charger(Nokav):
    """Skirmish: attacks as nokav does, and closes in while it reloads."""

    def script(self) -> Script:
        return Script(presses=1)


@dataclass(frozen=True)
class Withdrawer(Nokav):
    """Skirmish: attacks as nokav does, and backs away whenever it cannot."""

    def script(self) -> Script:
        return Script(approach=game.RETREAT, melee_room=_ALWAYS, ranged_room=_ALWAYS)


@dataclass(frozen=True)
class Gatherer(Nokav):
    """Skirmish: attacks as nokav does, and waits for the enemy at its squad's centre."""

    def script(self) -> Script:
        return Script(approach=game.REGROUP)


SCRIPTS: dict[str, Nokav] = {
    "nokav": Nokav(),
    "kiter": Kiter(),
    "charger": Charger(),
    "withdrawer": Withdrawer(),
    "gatherer": Gatherer(),
    "attack_closest": AttackClosest(),
    "attack_weakest": AttackWeakest(),
}
