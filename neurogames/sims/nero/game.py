"""NERO's exercises and battles as a `Sim`. In a tick all shots are fired first, and then the robots move."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import FAR_AWAY, nth_key, quick_uniform
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Continuous, Seat
from neurogames.sims.drill import DrillGame
from neurogames.sims.input_keys import Key
from neurogames.sims.nero import battle_senses, drawing, moves, senses
from neurogames.sims.nero import state as game
from neurogames.sims.nero.state import CENTRE, NOBODY, SIDE, Rules, State, Team

WIPED_OUT, TIME_OUT = 1, 2
LINE_LEFT, LINE_WIDTH, LINE_HEIGHT = 30.0, 100.0, 500.0
"""In a battle a team starts in a box of this size, half way up and so far from its own edge."""
DISTANCE_UNIT = 400.0
"""The distance at which a slider's measure is -1."""


@dataclass(frozen=True)
class Nero(DrillGame):
    """With turrets it is an exercise for one team, and without them a battle of two.

    In an exercise a robot's rewards over a game add up to the mean of its measures, weighted by the sliders. In a
    battle, the robots of the team with more health at the end share a reward of 1, and the others one of -1.
    """

    name: ClassVar[str] = "nero"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "wiped_out", "time_out")
    steps_per_second: ClassVar[float] = game.TICKS_PER_SECOND
    sliders: ClassVar[tuple[str, ...]] = game.SLIDERS

    robots: int = 50
    turrets: int = 1
    has_battle_senses: bool = False  # in place of the radars

    @property
    def seats(self) -> tuple[Seat, ...]:
        features = battle_senses.FEATURES if self.has_battle_senses else senses.FEATURES
        return (Seat("robots", Continuous(game.CONTROLS), features, self.robots),) * (1 if self.turrets else 2)

    def with_other_inputs(self) -> tuple["Nero", ...]:
        return (replace(self, has_battle_senses=not self.has_battle_senses),)

    def side(self, seat: int) -> str:
        return drawing.SIDES[seat]

    def init(self, rules: Rules, key: Array) -> State:
        if self.turrets:
            teams = moves.from_factory(self.robots, key), moves.turrets_on_track(self.turrets, nth_key(key, FAR_AWAY))
            return State(teams, jnp.int32(0))
        luck = quick_uniform(key, (2, 3, self.robots))

        def lined_up(is_right: Array) -> Team:
            across, down, heading = jnp.where(is_right, luck[1], luck[0])
            x, y = LINE_LEFT + LINE_WIDTH * across, CENTRE + LINE_HEIGHT * (down - 0.5)
            return moves.new_team(jnp.where(is_right, SIDE - x, x), y, 2 * np.pi * (heading - 0.5))

        return State((lined_up(rules.swapped), lined_up(~rules.swapped)), jnp.int32(0))

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        controls = [action.T.clip(-1, 1) for action in actions]
        if self.turrets:
            after = self._exercised(rules, state, controls[0], key)
            return after, ((self.measures(rules, after) * rules.sliders).sum(axis=1) / rules.max_ticks,)
        first, second = (moves.fired(rules, *state.facing(seat), controls[seat][2] > 0) for seat in (0, 1))
        teams = _struck(first, second), _struck(second, first)
        first, second = (moves.driven(rules, team, *own[:2]) for team, own in zip(teams, controls, strict=True))
        after = State((first, second), state.tick + 1)
        result = (self.ending(rules, after) != RUNNING) * jnp.sign(self.heuristic(rules, after, 0))
        share = jnp.full(self.robots, result / self.robots)
        return after, (share, -share)

    def _exercised(self, rules: Rules, state: State, controls: Array, key: Array) -> State:
        """Plays one step of an exercise.

        A robot whose life is over goes back to the factory in place of acting. Turrets cannot be destroyed.
        """
        (speed, turn, fire), (robots, turrets) = controls, state.teams
        has_target = senses.target(rules, senses.Pose.of(turrets), robots) != NOBODY
        turrets = moves.fired(rules, turrets, robots, has_target & rules.turrets_fire)
        robots = moves.driven(rules, _struck(moves.fired(rules, robots, turrets, fire > 0), turrets), speed, turn)
        robots = moves.renewed(robots, self.is_spent(rules, state), key)
        return State((robots, moves.patrolled(rules, turrets, state.teams[0])), state.tick + 1)

    def with_units(self, units: int) -> Self:
        return replace(self, robots=units)

    def is_spent(self, rules: Rules, state: State) -> Array:
        return ~state.teams[0].stands | (state.teams[0].age >= rules.lifetime)

    def renewed(self, rules: Rules, state: State, units: Array, key: Array) -> State:
        return state._replace(teams=(moves.renewed(state.teams[0], units, key), state.teams[1]))

    def measures(self, rules: Rules, state: State) -> Array:
        robots, enemy = state.teams

        def nearness(x: Array, y: Array) -> Array:
            return -jnp.sqrt((robots.x - x) ** 2 + (robots.y - y) ** 2) / DISTANCE_UNIT

        columns = (
            -abs(robots.speed),
            nearness(*senses.centre(robots)),
            -senses.to_nearest(robots, enemy) / DISTANCE_UNIT,
            nearness(*rules.flag),
            (robots.hit != NOBODY) * jnp.float32(game.RELOAD_TICKS),
            -robots.hurt * jnp.float32(game.RELOAD_TICKS),
        )
        return jnp.stack(columns).T

    def ending(self, rules: Rules, state: State) -> Array:
        ending = jnp.where(state.tick >= rules.max_ticks, TIME_OUT, RUNNING)
        both_stand = state.teams[0].stands.any() & state.teams[1].stands.any()
        return ending if self.turrets else jnp.where(both_stand, ending, WIPED_OUT)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        if self.has_battle_senses:
            return battle_senses.features(rules, *state.facing(seat), state.tick)
        return senses.features(rules, *state.facing(seat))

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        """Returns, in a battle, the lead in health as a share of a team's."""
        own, enemy = state.facing(seat)
        lead = (own.health.sum() - enemy.health.sum()) / (game.HEALTH * self.robots)
        return jnp.float32(0) if self.turrets else lead

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the game's facts from the first seat's side."""
        if self.turrets:
            return {"last_distance": senses.to_nearest(*state.teams).mean()}
        return {"lead": self.heuristic(rules, state, 0), "survivors": state.teams[0].stands.sum()}

    def briefing(self, rules: Rules, seat: int) -> str:
        goal = "Do what the exercise's sliders reward, for" if self.turrets else "Wipe out the other team within"
        limit = self.time_in_words(rules.max_ticks)
        return f"You are the robot that is marked in white, and the machine moves your team. {goal} {limit}."

    def scene(self, rules: Rules, state: State) -> Scene:
        return drawing.draw(rules, state, bool(self.turrets))

    def scene_for(self, rules: Rules, state: State, seat: int) -> Scene:
        return drawing.draw(rules, state, bool(self.turrets), seat)

    def keys(self, seat: int) -> tuple[Key, ...]:
        steering = Key("left", "turn", -1), Key("right", "turn")
        return Key("up", "speed"), Key("down", "speed", -1), *steering, Key("space", "fire")


def _struck(own: Team, enemy: Team) -> Team:
    hurt = moves.hits_on(own, enemy)
    return own._replace(hurt=hurt, health=jnp.maximum(own.health - hurt, 0))
