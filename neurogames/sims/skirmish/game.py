"""Skirmish as a `Sim`. Both sides give their orders at once, and all of them act on the round's first positions."""

from dataclasses import dataclass, replace
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import quick_uniform
from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims.boards import stack
from neurogames.sims.contract import RUNNING, Discrete, Seat, Sim
from neurogames.sims.input_keys import Key
from neurogames.sims.skirmish import awareness, drawing, senses
from neurogames.sims.skirmish import state as game
from neurogames.sims.skirmish.state import HEIGHT, MELEE, NOBODY, RANGED, WIDTH, Rules, Squad, State

WIPED_OUT, TIME_OUT = 1, 2
START_LEFT, START_WIDTH, START_HEIGHT = 240, 200, 400
"""A side starts in a box of this size, half way up and so far from its own edge."""
_HARMLESSNESS = tuple(kind.cooldown * MELEE.damage * RANGED.damage // kind.damage for kind in (MELEE, RANGED))
"""In whole numbers, the inverse of each kind's damage a round."""


def _attacks(rules: Rules, own: Squad, enemy: Squad, orders: Array, attacks: Array) -> tuple[Array, Array]:
    """Returns each unit's target and the enemy's health afterwards. Units aim in their order."""
    kinds, harmlessness = rules.kinds, rules.figure(*_HARMLESSNESS)

    def aim(unit: Array, so_far: tuple[Array, Array]) -> tuple[Array, Array]:
        targets, left = so_far
        x, y, order, reach, damage = stack.read((own.x, own.y, orders, kinds.reach, kinds.damage), unit)
        squared = senses.squared_distances(x, y, enemy)[:, 0]
        spares = order == game.ATTACK_VALUE
        ranks = jnp.where(spares, left * harmlessness, jnp.where(order == game.ATTACK_CLOSEST, squared, enemy.health))
        is_open = (squared <= reach * reach) & ((left > 0) | ~spares)
        target, rank = senses.lowest(jnp.where(is_open, ranks, senses.OUT_OF_SIGHT))
        target = jnp.where(rank < senses.OUT_OF_SIGHT, target, NOBODY)
        return stack.write(targets, unit, target), left - damage * (np.arange(len(left)) == target)

    def next_unit(unit: Array, so_far: tuple[Array, Array]) -> tuple[Array, Array]:
        return lax.cond(stack.read(attacks, unit), lambda: aim(unit, so_far), lambda: so_far)

    start = jnp.full_like(own.target, NOBODY), enemy.health
    targets, left = lax.fori_loop(jnp.int32(0), jnp.int32(len(orders)), next_unit, start)
    return targets, jnp.maximum(left, 0)


def _walked(rules: Rules, own: Squad, enemy: Squad, orders: Array, near: senses.Nearest) -> tuple[Array, Array]:
    """Takes one step in the nearest of eight directions, and not past the goal."""
    (centre_x, centre_y), regroups = senses.centre(own), orders == game.REGROUP
    dx = jnp.where(regroups, centre_x, senses.of(enemy.x, near.unit)) - own.x
    dy = jnp.where(regroups, centre_y, senses.of(enemy.y, near.unit)) - own.y
    along_x, along_y = 5 * abs(dx) > 2 * abs(dy), 5 * abs(dy) > 2 * abs(dx)
    diagonal = rules.figure(*(round(kind.speed / 2**0.5) for kind in (MELEE, RANGED)))
    walks = own.stands & (orders >= game.ADVANCE) & (orders <= game.REGROUP)
    stride = walks * jnp.where(along_x & along_y, diagonal, rules.kinds.speed)

    def step(offset: Array, is_along: Array) -> Array:
        return is_along * jnp.where(orders == game.RETREAT, -jnp.sign(offset) * stride, offset.clip(-stride, stride))

    return (own.x + step(dx, along_x)).clip(0, WIDTH), (own.y + step(dy, along_y)).clip(0, HEIGHT)


@dataclass(frozen=True)
class Skirmish(Sim):
    """At the end the stronger side's units share a reward of 1, and the other's one of -1."""

    name: ClassVar[str] = "skirmish"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "wiped_out", "time_out")
    steps_per_second: ClassVar[float] = 4.0
    ignores_illegal: ClassVar[bool] = True

    units: int = 8
    is_aware: bool = False  # whether units get the features of `awareness` too

    @property
    def seats(self) -> tuple[Seat, ...]:
        features = senses.FEATURES + (awareness.FEATURES if self.is_aware else ())
        return (Seat("squad", Discrete(game.ORDERS), features, self.units),) * 2

    def with_other_inputs(self) -> tuple["Skirmish", ...]:
        return (replace(self, is_aware=not self.is_aware),)

    def side(self, seat: int) -> str:
        return drawing.SIDES[seat]

    def init(self, rules: Rules, key: Array) -> State:
        luck, zeros = quick_uniform(key, (2, 2, self.units)), jnp.zeros(self.units, jnp.int32)

        def squad(is_right: Array) -> Squad:
            across, down = jnp.where(is_right, luck[1], luck[0])
            x = START_LEFT + (across * START_WIDTH).astype(jnp.int32)
            y = (HEIGHT - START_HEIGHT) // 2 + (down * START_HEIGHT).astype(jnp.int32)
            return Squad(jnp.where(is_right, WIDTH - x, x), y, zeros + rules.kinds.health, zeros, zeros + NOBODY)

        return State((squad(rules.swapped), squad(~rules.swapped)), jnp.int32(0))

    def legal(self, rules: Rules, state: State, seat: int) -> Array:
        own, enemy = state.facing(seat)
        can_attack = senses.can_attack(rules, own, senses.nearest(own, enemy))
        return jnp.stack([jnp.ones(self.units, bool), *[own.stands] * 3, *[can_attack] * 3]).T

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        squads, healths = [], []
        for seat, orders in enumerate(fusion_barrier(actions)):
            own, enemy = state.facing(seat)
            near = senses.nearest(own, enemy)
            attacks = (orders >= game.ATTACK_CLOSEST) & senses.can_attack(rules, own, near)
            targets, health = _attacks(rules, own, enemy, orders, attacks)
            reload = jnp.maximum(jnp.where(targets == NOBODY, own.reload, rules.kinds.cooldown) - 1, 0)
            squads.append(Squad(*_walked(rules, own, enemy, orders, near), own.health, reload, targets))
            healths.append(health)
        after = State((squads[0]._replace(health=healths[1]), squads[1]._replace(health=healths[0])), state.round + 1)
        is_over = self.ending(rules, after) != RUNNING
        result = lax.cond(is_over, lambda: jnp.sign(self._lead(rules, after)), lambda: jnp.float32(0))
        share = jnp.full(self.units, result / self.units)
        return after, (share, -share)

    def _lead(self, rules: Rules, state: State) -> Array:
        """Returns the first seat's lead. A difference within rounding is none."""
        lead = senses.lead(rules, *state.squads)
        return jnp.where(abs(lead) < 1e-6, 0.0, lead)

    def ending(self, rules: Rules, state: State) -> Array:
        both_stand = state.squads[0].stands.any() & state.squads[1].stands.any()
        return jnp.where(both_stand, jnp.where(state.round >= rules.max_rounds, TIME_OUT, RUNNING), WIPED_OUT)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        features = senses.features(rules, *state.facing(seat))
        if not self.is_aware:
            return features
        further = awareness.features(rules, *state.facing(seat), state.round)
        return fusion_barrier(jnp.concatenate([features.T, further.T])).T

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        return senses.lead(rules, *state.facing(seat))

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the game's facts from the first seat's side."""
        return {"ltd2": self._lead(rules, state), "survivors": state.squads[0].stands.sum()}

    def briefing(self, rules: Rules, seat: int) -> str:
        return (
            f"You are the {self.side(seat)} unit that is marked in white, and the machine moves your squad. "
            f"Wipe out the other squad within {int(rules.max_rounds)} rounds."
        )

    def scene(self, rules: Rules, state: State) -> Scene:
        return drawing.draw(rules, state)

    def scene_for(self, rules: Rules, state: State, seat: int) -> Scene:
        return drawing.draw(rules, state, seat)

    def keys(self, seat: int) -> tuple[Key, ...]:
        return tuple(map(Key, ("up", "down", "left", "1", "2", "space"), game.ORDERS[1:]))
