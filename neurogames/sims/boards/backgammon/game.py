"""Backgammon as a `BoardGame`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.shapes import Point, Scene
from neurogames.sims.boards import stack
from neurogames.sims.boards.backgammon import expert, notation, rules, senses
from neurogames.sims.boards.backgammon.board import BAR, COLOUR_NAMES, ROLLS, UNEQUAL_ROLLS, Board, sides
from neurogames.sims.boards.backgammon.drawing import area, picture, spot
from neurogames.sims.boards.backgammon.turns import Carry, each_turn
from neurogames.sims.boards.contract import BoardGame, Rules, State
from neurogames.sims.geometry import Geometry, grid, planes
from neurogames.sims.input_keys import Area, Choice, MoveInProgress, MoveReport
from neurogames.types import Numeric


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
    clicks_a_hop: ClassVar[int] = 2
    instructions: ClassVar[str] = (
        "Move from 24 down to 1, and then into the tray on the right. For each die, click a checker and where it goes."
    )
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
        by_path = {_path(state.board, action): action for action in notation.actions(state.board, distinct=False)}
        return [Choice(action, notation.turn_name(state.board, action), path) for path, action in by_path.items()]

    def click_areas(self, rules: Rules, state: State, seat: int) -> dict[Point, Area]:
        return {spot(place): area(place) for place in range(BAR + 1)}

    def during_move(self, rules: Rules, state: State, seat: int, path: tuple[Point, ...]) -> MoveInProgress:
        board, made = state.board, len(path) // 2
        action = next(one for one in notation.actions(board, distinct=False) if _path(board, one)[: len(path)] == path)
        hops = notation.hops_of(board, action)
        left = notation.dice_of(board, action if made else 0)[made:]
        scene = picture(notation.after_hops(board, hops[:made]), int(board.colour), left)
        playable = f" Only {len(hops) - made} can be played." if len(hops) - made < len(left) else ""
        return MoveInProgress(scene, f"Left to play: {', '.join(map(str, left))}.{playable}")

    def move_report(
        self, rules: Rules, before: State, after: State, seat: int, action: Numeric, viewer: int | None
    ) -> MoveReport:
        board, name = before.board, notation.turn_name(before.board, int(action))
        is_own = int(board.colour) == (self.watchers_colour if viewer is None else viewer ^ int(rules.first_seat))
        hops, hits = notation.hops_of(board, int(action)), name.count("*")
        remark = f"sends {hits} to the bar" if hits else "" if hops else "no legal move"
        origins, landings = ([area(hop[end], is_own) for hop in hops] for end in (0, 1))
        return MoveReport(f"rolls {int(board.high)}-{int(board.low)}, {name}", remark, origins, landings)

    def picture(self, board: Board) -> Scene:
        return picture(board)

    def picture_for(self, board: Board, colour: int) -> Scene:
        return picture(board, colour)


def _path(board: Board, action: int) -> tuple[Point, ...]:
    return tuple(spot(place) for hop in notation.hops_of(board, action) for place in hop)


@jax.jit
def _count(board: Board) -> Array:
    return each_turn(board, lambda count, _: count + 1, jnp.int32(0))


def _points(board: Board, colour: Array) -> Array:
    stake = jnp.where(board.other.has_won, rules.stake(board.mover), 0)
    return jnp.where(board.colour == colour, -stake, stake).astype(jnp.float32)
