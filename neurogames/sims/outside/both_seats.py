"""A user's game for two alike, in which the rules say who sits where, so that one player meets both seats."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.shapes import Point, Scene
from neurogames.sims.agenda import Agenda
from neurogames.sims.boards import BoardGame
from neurogames.sims.contract import Seat, Sim
from neurogames.sims.geometry import Geometry
from neurogames.sims.input_keys import Area, Choice, Key, MoveInProgress, MoveReport
from neurogames.sims.multi_action import MultiActionGame, Options
from neurogames.types import Numeric, PyTree, State


class Seating(NamedTuple):
    game: PyTree  # the game's own rules
    swapped: Numeric  # whether each seat here is the game's other seat


def from_both_seats(game: Sim, levels: list[Any]) -> tuple[Sim, list[Any]]:
    """Returns the sim to play, and each level twice: as it is, and with the seats exchanged."""
    if isinstance(game, BoardGame):  # Its rules already say which seat has which colour.
        return game, [rules._replace(first_seat=rules.first_seat ^ swap) for rules in levels for swap in (0, 1)]
    sim = _MultiActionBothSeats(game) if isinstance(game, MultiActionGame) else BothSeats(game)
    return sim, [Seating(rules, np.bool_(swapped)) for rules in levels for swapped in (False, True)]


def _of_the_game(name: str) -> Any:
    return property(lambda self: getattr(self.game, name))


@dataclass(frozen=True)
class BothSeats(Sim):
    """The states and the endings are the game's own."""

    game: Sim

    name = _of_the_game("name")
    version = _of_the_game("version")
    endings = _of_the_game("endings")
    lockstep = _of_the_game("lockstep")
    resizable = _of_the_game("resizable")
    steps_per_second = _of_the_game("steps_per_second")
    has_turns = _of_the_game("has_turns")
    clicks_a_hop = _of_the_game("clicks_a_hop")
    ignores_illegal = _of_the_game("ignores_illegal")
    hides_state = _of_the_game("hides_state")

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.game.seats

    def init(self, rules: Seating, key: Array) -> State:
        return self.game.init(rules.game, key)

    def advance(
        self, rules: Seating, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        state, rewards = self.game.advance(rules.game, state, _exchanged(rules, actions), key)
        return state, _exchanged(rules, rewards)

    def ending(self, rules: Seating, state: State) -> Array:
        return self.game.ending(rules.game, state)

    def to_move(self, rules: Seating, state: State) -> Array:
        return jnp.stack(_exchanged(rules, self.game.to_move(rules.game, state)))

    def observe(self, rules: Seating, state: State, seat: int) -> Array:
        return _for_seat(rules, seat, lambda own: self.game.observe(rules.game, state, own))

    def legal(self, rules: Seating, state: State, seat: int) -> Array:
        return _for_seat(rules, seat, lambda own: self.game.legal(rules.game, state, own))

    def heuristic(self, rules: Seating, state: State, seat: int) -> Array:
        return _for_seat(rules, seat, lambda own: self.game.heuristic(rules.game, state, own))

    def determinize(self, rules: Seating, state: State, seat: int, key: Array) -> State:
        return _for_seat(rules, seat, lambda own: self.game.determinize(rules.game, state, own, key))

    def facts(self, rules: Seating, state: State) -> dict[str, Array]:
        """Returns the game's facts.

        Of a fact with a number for each seat, this keeps that of the player who is scored.
        """
        facts: Mapping[str, Any] = self.game.facts(rules.game, state)
        pairs = {name: jnp.asarray(value) for name, value in facts.items()}
        return {name: _exchanged(rules, pair)[0] if pair.shape == (2,) else pair for name, pair in pairs.items()}

    def geometry(self, seat: int) -> Geometry | None:
        return self.game.geometry(seat)

    def agenda(self, seat: int) -> Agenda | None:
        return self.game.agenda(seat)

    def side(self, seat: int) -> str:
        return self.game.side(seat)

    def keys(self, seat: int) -> tuple[Key, ...]:
        return self.game.keys(seat)

    def scene(self, rules: Seating, state: State) -> Scene:
        return self.game.scene(rules.game, state)

    def scene_for(self, rules: Seating, state: State, seat: int) -> Scene:
        return self.game.scene_for(rules.game, state, seat ^ int(rules.swapped))

    def choices(self, rules: Seating, state: State, seat: int) -> list[Choice]:
        return self.game.choices(rules.game, state, seat ^ int(rules.swapped))

    def click_areas(self, rules: Seating, state: State, seat: int) -> Mapping[Point, Area]:
        return self.game.click_areas(rules.game, state, seat ^ int(rules.swapped))

    def during_move(self, rules: Seating, state: State, seat: int, path: tuple[Point, ...]) -> MoveInProgress:
        return self.game.during_move(rules.game, state, seat ^ int(rules.swapped), path)

    def move_report(
        self, rules: Seating, before: State, after: State, seat: int, action: Numeric, viewer: int | None
    ) -> MoveReport:
        swap = int(rules.swapped)
        return self.game.move_report(
            rules.game, before, after, seat ^ swap, action, None if viewer is None else viewer ^ swap
        )

    def briefing(self, rules: Seating, seat: int) -> str:
        return self.game.briefing(rules.game, seat ^ int(rules.swapped))


@dataclass(frozen=True)
class _MultiActionBothSeats(BothSeats, MultiActionGame):
    game: MultiActionGame

    longest_turn = _of_the_game("longest_turn")
    end_turn = _of_the_game("end_turn")

    def options(self, rules: Seating, state: State) -> Options:
        return self.game.options(rules.game, state)

    def turn(self, rules: Seating, state: State) -> Array:
        return self.game.turn(rules.game, state)


def _exchanged(rules: Seating, pair: Any) -> tuple[Array, Array]:
    first, second = pair
    return jnp.where(rules.swapped, second, first), jnp.where(rules.swapped, first, second)


def _for_seat(rules: Seating, seat: int, question: Callable[[int], Any]) -> Any:
    return lax.cond(rules.swapped, lambda: question(1 - seat), lambda: question(seat))
