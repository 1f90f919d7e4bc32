"""Tactics as a `Sim`: turns, the deal, and how a game ends."""

from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Discrete, Seat
from neurogames.sims.input_keys import Choice, MoveReport
from neurogames.sims.multi_action import MultiActionGame
from neurogames.sims.tactics import board, drawing, effects, options, senses, threats
from neurogames.sims.tactics import state as game
from neurogames.sims.tactics.state import IS_UNIT, OWN, RIVAL, Rules, State
from neurogames.types import Numeric

CRYSTALS, UNITS, TURN_LIMIT = 1, 2, 3
_UP_TO = np.tri(len(game.CARDS), dtype=np.int32)


def _dealt(state: State, side: int | Array, key: Array, size: int | Array, wanted: np.ndarray | bool = True) -> State:
    """Draws cards from the `wanted` ones in the side's deck, until its hand has `size` or they run out."""
    is_side, luck = (np.arange(2) == side)[:, None], quick_uniform(key, (game.HAND,))

    def drawn(number: Array, cards: tuple[Array, Array]) -> tuple[Array, Array]:
        hand, deck = cards
        running = fusion_barrier((_UP_TO * deck[side] * wanted).sum(axis=1))
        card = (running <= (luck[number] * running[-1]).astype(jnp.int32)).sum()
        is_drawn = is_side & (np.arange(len(game.CARDS)) == card)
        return hand + is_drawn, deck - is_drawn

    hand, deck = lax.fori_loop(state.hand[side].sum(), size, drawn, (state.hand, state.deck))
    return state._replace(hand=hand, deck=deck)


def _handed_over(rules: Rules, state: State, key: Array) -> State:
    """Ends the turn. The mover loses the units that it has left lying, and fills its hand."""
    state = _dealt(effects.removed(state, game.is_down(state) & game.IS_OWN), OWN, key, game.HAND)
    sides = (part[::-1] for part in (board.mirrored(state.square), state.health, state.gear, state.hand, state.deck))
    ending = jnp.where(state.turn + 1 >= rules.max_turns, TURN_LIMIT, RUNNING).astype(jnp.int32)
    return State(*sides, points=jnp.int32(game.ACTION_POINTS), turn=state.turn + 1, ending=ending)  # type: ignore[misc]


def _mover(rules: Rules, state: State) -> Array:
    return (rules.first_seat + state.turn) % 2


@dataclass(frozen=True)
class Tactics(MultiActionGame):
    """Only the side to move can win. That pays 1, and the other side -1."""

    name: ClassVar[str] = "tactics"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "crystals", "units", "turn_limit")
    steps_per_second: ClassVar[float] = 2.5
    longest_turn: ClassVar[int] = game.ACTION_POINTS
    end_turn: ClassVar[int] = options.END_TURN

    sees_threats: bool = False

    @property
    def seats(self) -> tuple[Seat, ...]:
        of_a_side = (*senses.SCALES, *threats.SCALES) if self.sees_threats else senses.SCALES
        features = tuple(f"{side}{name}" for side in ("", "rival_") for name in of_a_side)
        return (Seat("army", Discrete(options.NAMES), features),) * 2

    def with_other_inputs(self) -> tuple["Tactics", ...]:
        return (Tactics(not self.sees_threats),)

    def side(self, seat: int) -> str:
        return drawing.SIDES[seat]

    def init(self, rules: Rules, key: Array) -> State:
        square = jnp.array([*[board.NOWHERE] * game.UNITS, *board.CRYSTALS], jnp.int32)
        deck = jnp.stack([game.COPIES] * 2)
        health = jnp.stack([game.PIECE.health * ~IS_UNIT] * 2)
        counters = (jnp.int32(value) for value in (game.OPENING_POINTS, 0, RUNNING))
        state = State(jnp.stack([square, board.mirrored(square)]), health, 0 * health, 0 * deck, deck, *counters)
        for side in (OWN, RIVAL):
            state = _dealt(state, side, nth_key(key, side), game.FIRST_UNITS, game.IS_UNIT_CARD)
            state = _dealt(state, side, nth_key(key, side), game.HAND)
        return state

    def turn(self, rules: Rules, state: State) -> Array:
        return state.turn

    def to_move(self, rules: Rules, state: State) -> Array:
        return np.arange(2) == _mover(rules, state)

    def options(self, rules: Rules, state: State) -> options.Targets:
        return options.targets(state)

    def legal(self, rules: Rules, state: State, seat: int) -> Array:
        return options.targets(state).mask()

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        mover = _mover(rules, state)
        action = jnp.where(mover == 0, actions[0], actions[1])
        state = effects.after(state, action)
        stands = state.health[RIVAL] > 0
        has_units = (stands & IS_UNIT).any() | game.reserves(state)[RIVAL].any()
        ending = jnp.where((stands & ~IS_UNIT).any(), jnp.where(has_units, RUNNING, UNITS), CRYSTALS).astype(jnp.int32)
        state = state._replace(points=state.points - 1, ending=ending)
        is_done = ((state.points == 0) | (action == options.END_TURN)) & (ending == RUNNING)
        result = ((ending != RUNNING) * (1 - 2 * mover)).astype(jnp.float32)
        return lax.cond(is_done, lambda: _handed_over(rules, state, key), lambda: state), (result, -result)

    def ending(self, rules: Rules, state: State) -> Array:
        return state.ending

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        features = senses.features(state)
        if self.sees_threats:
            features = jnp.concatenate([features, threats.features(state)], axis=1)
        return fusion_barrier(jnp.where(_mover(rules, state) == seat, features, features[::-1]).ravel())

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        return jnp.where(_mover(rules, state) == seat, 1, -1) * senses.material(state) / senses.WIN

    def determinize(self, rules: Rules, state: State, seat: int, key: Array) -> State:
        """Puts the other side's cards back in its deck, and draws as many."""
        other = (_mover(rules, state) == seat).astype(jnp.int32)
        hidden = state.hand * (np.arange(2) == other)[:, None]
        return _dealt(state._replace(hand=state.hand - hidden, deck=state.deck + hidden), other, key, hidden.sum())

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the game's facts from the first seat's side."""
        return {"turns": state.turn, "material_lead": self.heuristic(rules, state, 0) * senses.WIN}

    def scene(self, rules: Rules, state: State) -> Scene:
        return drawing.draw(state, int(_mover(rules, state)))

    def scene_for(self, rules: Rules, state: State, seat: int) -> Scene:
        return drawing.draw(state, int(_mover(rules, state)), seat)

    def move_report(
        self, rules: Rules, before: State, after: State, seat: int, action: Numeric, viewer: int | None
    ) -> MoveReport:
        """Marks only squares of the board, and keeps the cards that another puts back a secret."""
        _, name, path = drawing.choice(before, seat, int(action))
        is_secret = viewer not in (None, seat) and name.startswith("Put back")
        return MoveReport.along(list(filter(drawing.is_on_the_board, path)), "Put back a card" if is_secret else name)

    def choices(self, rules: Rules, state: State, seat: int) -> list[Choice]:
        """Lists a person's moves: a click on a unit or a card, then one on a square or on the deck."""
        return [drawing.choice(state, seat, legal.action) for legal in super().choices(rules, state, seat)]
