"""Backgammon as a `BoardGame`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.shapes import Scene
from neurogames.sims.boards import stack
from neurogames.sims.boards.backgammon import expert, notation, rules, senses
from neurogames.sims.boards.backgammon.board import COLOUR_NAMES, ROLLS, UNEQUAL_ROLLS, Board, sides
from neurogames.sims.boards.backgammon.drawing import picture, spot
from neurogames.sims.boards.backgammon.turns import Carry, each_turn
from neurogames.sims.boards.contract import BoardGame, Rules, State
from neurogames.sims.geometry import Geometry, grid, planes
from neurogames.sims.input_keys import Choice


@dataclass(frozen=True)
class Backgammon(BoardGame):
    """An action is a whole turn. `count` and `action` each walk through all turns, so prefer `each_move`."""

    is_expert: bool = False  # whether players also see shots, primes and the race

    name: ClassVar[str] = "backgammon"
    version: ClassVar[int] = 1
    colours: ClassVar[tuple[str, str]] = COLOUR_NAMES
    endings: ClassVar[tuple[str, ...]] = ("running", "borne_off", "move_cap")
    most_moves: ClassVar[int] = 3060  # the ways to share a double's four moves among 15 men
    piece_values: ClassVar[Mapping[str, float]] = {"pip": 0.1}
    chances: ClassVar[tuple[float, ...]] = tuple((1 if high == low else 2) / 36 for high, low in ROLLS)
    deepest_perft: ClassVar[int] = 1
    steps_per_second: ClassVar[float] = 1.0

    @property
    def feature_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return expert.NAMES if self.is_expert else senses.NAMES

    def with_other_inputs(self) -> tuple["Backgammon", ...]:
        return (Backgammon(not self.is_expert),)

    def start(self) -> Board:
        return jax.tree.map(jnp.asarray, notation.read(notation.START))

    def init(self, rules: Rules, key: Array) -> State:
        """Returns the first state, whose roll is never a double."""
        roll = (quick_uniform(key) * UNEQUAL_ROLLS).astype(jnp.int32)
        return State(self.rolled(self.start(), roll), jnp.int32(0))

    def rolled(self, board: Board, roll: Array) -> Board:
        high, low = stack.read(np.array(ROLLS, np.uint32), roll)
        return board._replace(high=high, low=low)

    def colour(self, board: Board) -> Array:
        return board.colour

    def each_move(self, board: Board, visit: Callable[[Carry, Array], Carry], carry: Carry) -> Carry:
        return each_turn(board, visit, carry)

    def count(self, board: Board) -> Array:
        return _count(board)

    def action(self, board: Board, index: Array) -> Array:
        def pick(carry: tuple[Array, Array], action: Array) -> tuple[Array, Array]:
            seen, picked = carry
            return seen + 1, jnp.where(seen == index, action, picked)

        return each_turn(board, pick, (jnp.int32(0), jnp.int32(0)))[1]

    def after(self, board: Board, action: Array) -> Board:
        return rules.after(board, action)

    def verdict(self, board: Board) -> Array:
        return jnp.int32(board.other.has_won)

    def stake(self, board: Board) -> Array:
        return rules.stake(board.mover) / 3

    def features(self, board: Board, colour: Array) -> Array:
        return (expert if self.is_expert else senses).features(board, colour)

    def balances(self, board: Board, colour: Array) -> Array:
        own, their = sides(board, colour)
        return (senses.pips(their) - senses.pips(own)).astype(jnp.float32)[None]

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the first seat's lead in tens of pips, and the points that it has won or lost."""
        return super().facts(rules, state) | {"points": _points(state.board, rules.first_seat)}

    def geometry(self, seat: int) -> Geometry:
        return Geometry(planes(*[grid(1, 24)] * 8, singles=len(self.feature_names) - 8 * 24))

    def parse(self, text: str) -> Board:
        """Reads MOVER;OPPONENT;DICE, or the word "startpos"."""
        return notation.read(text)

    def format(self, board: Board) -> str:
        return notation.write(board)

    def move_names(self, board: Board) -> list[str]:
        return [notation.turn_name(board, action) for action in notation.actions(board)]

    def choices(self, rules: Rules, state: State, seat: int) -> list[Choice]:
        """Lists a person's moves. A person may make a turn's hops in any legal order."""
        by_path = {
            tuple(spot(place) for hop in notation.hops_of(state.board, action) for place in hop): action
            for action in notation.actions(state.board, distinct=False)
        }
        return [Choice(action, notation.turn_name(state.board, action), path) for path, action in by_path.items()]

    def picture(self, board: Board) -> Scene:
        return picture(board)

    def picture_for(self, board: Board, colour: int) -> Scene:
        return picture(board, colour)


@jax.jit
def _count(board: Board) -> Array:
    return each_turn(board, lambda count, _: count + 1, jnp.int32(0))


def _points(board: Board, colour: Array) -> Array:
    stake = jnp.where(board.other.has_won, rules.stake(board.mover), 0)
    return jnp.where(board.colour == colour, -stake, stake).astype(jnp.float32)
