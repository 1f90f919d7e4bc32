"""Space Battle as a `Sim`."""

from dataclasses import dataclass, replace
from typing import ClassVar

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Buttons, Seat, Sim
from neurogames.sims.space_battle import gunsight, physics, senses
from neurogames.sims.space_battle.drawing import draw
from neurogames.sims.space_battle.physics import Vector
from neurogames.sims.space_battle.prospects import prospects
from neurogames.sims.space_battle.state import (
    HEIGHT,
    HIT_POINTS,
    PACK_MISSILES,
    PACK_POINTS,
    PACK_RADIUS,
    POINT,
    SHIP_RADIUS,
    WIDTH,
    Controls,
    Hazards,
    Missiles,
    Pack,
    Rules,
    Ship,
    State,
)

DESTROYED, TIME_OUT = 1, 2
_START_DISTANCES = 160.0, 240.0


def slots_for(lifetime: int, cooldown: int, missiles_a_shot: int) -> int:
    """Returns the size of the ring of missiles, a power of two.

    By the time the ring comes round to a slot, at least `lifetime` ticks have passed.
    """
    return 1 << (missiles_a_shot * -(-lifetime // cooldown) - 1).bit_length()


@dataclass(frozen=True)
class SpaceBattle(Sim):
    """`slots` is from `slots_for`. If `evolved`, the rules have `hazards`. The reward is the change in the lead.

    If not `armed`, the ships start back to back, and to be on the other's tail is a hit.
    """

    slots: int = 16
    evolved: bool = False
    armed: bool = True
    has_gunsight: bool = False

    name: ClassVar[str] = "space_battle"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "destroyed", "time_out")
    steps_per_second: ClassVar[float] = 25

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Both have one name, so that a champion can take either."""
        features = senses.NAMES + (senses.HAZARD_NAMES if self.evolved else ())
        features += gunsight.NAMES if self.has_gunsight else ()
        return (Seat("ship", Buttons(Controls._fields), features),) * 2

    def with_other_inputs(self) -> tuple["SpaceBattle", ...]:
        return (replace(self, has_gunsight=not self.has_gunsight),)

    def side(self, seat: int) -> str:
        return ("yellow", "blue")[seat]

    def init(self, rules: Rules, key: Array) -> State:
        x, y, bearing, gap, *headings = quick_uniform(key, (6,))
        near, far = _START_DISTANCES
        bearing, gap = 2 * jnp.pi * bearing, near + (far - near) * gap
        places = [(x * WIDTH, y * HEIGHT)]
        places += [physics.wrapped(x * WIDTH + gap * jnp.cos(bearing), y * HEIGHT + gap * jnp.sin(bearing))]
        if not self.armed:
            headings = [bearing / (2 * jnp.pi) + turns for turns in (0.5, 0)]
        nil, zero = jnp.float32(0), jnp.int32(0)
        first, second = (
            Ship(*place, nil, nil, 2 * jnp.pi * heading, rules.lives, zero, rules.missiles, zero, zero)
            for place, heading in zip(places, headings, strict=True)
        )
        ships = jax.tree.map(lambda a, b: jnp.where(rules.swapped, b, a), (first, second), (second, first))
        zeros = jnp.zeros(self.slots, jnp.float32)
        empty = Missiles(zeros, zeros, zeros, zeros, zeros.astype(jnp.int32))
        pack = rules.hazards and Pack(nil, nil, jnp.bool_(False), rules.hazards.pack_cooldown)
        return State(ships, (empty, empty), pack, zero)

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        """Both ships steer and fire; then ships and missiles move together."""
        ships, missiles, wishes = [], [], []
        for ship, ring, action in zip(state.ships, state.missiles, fusion_barrier(actions), strict=True):
            controls = Controls(*action)
            ship, ring = physics.fired(
                rules, fusion_barrier(physics.steered(rules, ship, controls)), ring, controls.fire
            )
            (dx, dy), penalty = physics.pull_and_penalty(rules.hazards, ship) if rules.hazards else ((0, 0), 0)
            ships.append(ship._replace(points=ship.points - penalty))
            missiles.append(fusion_barrier(ring))
            wishes.append(fusion_barrier((ship.vx + dx, ship.vy + dy)))
        seats = (0, 1), (1, 0)
        moves = fusion_barrier(
            [physics.bounced(ships[own], wishes[own], ships[other], wishes[other]) for own, other in seats]
        )
        flights = fusion_barrier(
            [physics.flown(rules, missiles[own], *moves[own], *moves[other]) for own, other in seats]
        )
        hits = [flights[other][1] + flights[own][2] for own, other in seats]  # taken
        if not self.armed:
            moved = [ship._replace(x=ship.x + dx, y=ship.y + dy) for ship, (dx, dy) in moves]
            hits = [physics.is_on_tail(moved[other], moved[own]).astype(jnp.int32) for own, other in seats]

        ships, pack = [ship for ship, _ in moves], state.pack
        if rules.hazards and pack:
            ships, pack = _supplied(rules.hazards, pack, moves, key)
        for own, other in seats:
            ship, (dx, dy) = ships[own], moves[own][1]
            x, y = physics.wrapped(ship.x + dx, ship.y + dy)
            points = ship.points + HIT_POINTS * hits[other]
            ships[own] = ship._replace(x=x, y=y, lives=jnp.maximum(ship.lives - hits[own], 0), points=points)
        after = State(tuple(ships), tuple(flight[0] for flight in flights), pack, state.tick + 1)
        gain = _lead(after) - _lead(state)
        return after, (gain, -gain)

    def ending(self, rules: Rules, state: State) -> Array:
        is_destroyed = (state.ships[0].lives == 0) | (state.ships[1].lives == 0)
        return jnp.where(is_destroyed, DESTROYED, jnp.where(state.tick >= rules.max_ticks, TIME_OUT, RUNNING))

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        features = senses.features(rules, state, seat)
        if not self.has_gunsight:
            return features
        return fusion_barrier(jnp.concatenate([features, gunsight.features(rules, state, seat)]))

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        return jnp.where(self.ending(rules, state) == RUNNING, prospects(rules, state, seat, self.armed), 0.0)

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the game's facts from the first seat's side."""
        own, other = state.ships
        hits = {"hits": rules.lives - other.lives, "hits_taken": rules.lives - own.lives}
        return {"lead": _lead(state), "missiles_fired": own.launched, **hits}

    def briefing(self, rules: Rules, seat: int) -> str:
        goal = "Hits earn points, and shots cost some" if self.armed else "Being on the other's tail earns points"
        limit = self.time_in_words(rules.max_ticks)
        return f"You are the {self.side(seat)} ship. {goal}. The most points win, after at most {limit}."

    def scene(self, rules: Rules, state: State) -> Scene:
        return draw(rules, state)


def _lead(state: State) -> Array:
    return (state.ships[0].points - state.ships[1].points) / POINT


def _supplied(hazards: Hazards, pack: Pack, moves: list[tuple[Ship, Vector]], key: Array) -> tuple[list[Ship], Pack]:
    """Ships that reach a pack in the same tick both get it."""
    ships, is_taken = [], jnp.bool_(False)
    for ship, motion in moves:
        start = physics.offset(pack.x, pack.y, ship.x, ship.y)
        takes = pack.is_there & physics.passes_within(start, motion, SHIP_RADIUS + PACK_RADIUS)
        ships.append(ship._replace(stock=ship.stock + PACK_MISSILES * takes, points=ship.points + PACK_POINTS * takes))
        is_taken |= takes
    x, y = quick_uniform(key, (2,))
    changed = Pack(
        x * WIDTH, y * HEIGHT, ~pack.is_there, jnp.where(pack.is_there, hazards.pack_cooldown, hazards.pack_lifetime)
    )
    changes = is_taken | (pack.timer == 1)
    return ships, jax.tree.map(
        lambda new, old: jnp.where(changes, new, old), changed, pack._replace(timer=pack.timer - 1)
    )
