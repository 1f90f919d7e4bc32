"""Othello as a `BoardGame`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.errors import unknown
from neurogames.shapes import Point, Scene
from neurogames.sims.boards.contract import BoardGame, Rules, State
from neurogames.sims.boards.drawing import centre
from neurogames.sims.boards.othello import notation, rules, senses
from neurogames.sims.boards.othello.board import COLOUR_NAMES, CORNERS, PASS, SQUARE_NAMES, Board
from neurogames.sims.boards.othello.drawing import picture
from neurogames.sims.contract import Discrete
from neurogames.sims.geometry import Geometry, Place, grid


@dataclass(frozen=True)
class Othello(BoardGame):
    """An action is a square, or the pass that a side with no square must make while the other has one.

    When neither has a square, the side with more discs has won. `inputs` names the features: "default", "pairs",
    "planes" or "counts".
    """

    inputs: str = "default"

    name: ClassVar[str] = "othello"
    version: ClassVar[int] = 1
    colours: ClassVar[tuple[str, str]] = COLOUR_NAMES
    endings: ClassVar[tuple[str, ...]] = ("running", "no_moves", "move_cap")
    actions: ClassVar[Discrete] = Discrete((*SQUARE_NAMES, "pass"))
    piece_values: ClassVar[Mapping[str, float]] = {"disc": 1}
    instructions: ClassVar[str] = "Click a square from which you enclose discs of the other colour. The most discs win."
    deepest_perft: ClassVar[int] = 11
    perft_counts_finished: ClassVar[bool] = True
    lockstep: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.inputs not in senses.VIEWS:
            raise unknown("Othello inputs", self.inputs, senses.VIEWS)

    @property
    def feature_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return senses.VIEWS[self.inputs].names

    def with_other_inputs(self) -> tuple["Othello", ...]:
        return tuple(map(Othello, senses.VIEWS))

    def start(self) -> Board:
        return jax.tree.map(jnp.asarray, notation.read(notation.START))

    def colour(self, board: Board) -> Array:
        return board.colour

    def count(self, board: Board) -> Array:
        return board.moves

    def action(self, board: Board, index: Array) -> Array:
        return jnp.where(board.open.size() == 0, PASS, board.open.nth(index))

    def after(self, board: Board, action: Array) -> Board:
        return rules.after(board, action)

    def verdict(self, board: Board) -> Array:
        return jnp.int32(board.moves == 0)

    def result(self, board: Board) -> Array:
        return rules.result(board)

    def legal(self, rules: Rules, state: State, seat: int) -> Array:
        board = state.board
        return jnp.append(senses.flags(board.open) == 1, board.moves > board.open.size())

    def features(self, board: Board, colour: Array) -> Array:
        return senses.VIEWS[self.inputs].features(board, colour)

    def squares(self, board: Board, colour: Array) -> Array:
        """Returns 1 for this colour's discs and -1 for the other's, whatever `inputs` is; float32 [64]."""
        return senses.discs(board, colour)

    def balances(self, board: Board, colour: Array) -> Array:
        own, their = senses.sides(board, colour)
        return (own.size() - their.size()).astype(jnp.float32)[None]

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the first seat's lead in discs, and how many corners it has."""
        own, _ = senses.sides(state.board, rules.first_seat)
        return super().facts(rules, state) | {"corners": (own & CORNERS).size().astype(jnp.float32)}

    def geometry(self, seat: int) -> Geometry:
        return Geometry(senses.VIEWS[self.inputs].places, (*grid(8, 8), Place(0, 0)))

    def parse(self, text: str) -> Board:
        """Reads 64 of X, O and -, then the side to move; or the word "startpos"."""
        return notation.read(text)

    def format(self, board: Board) -> str:
        return notation.write(board)

    def move_names(self, board: Board) -> list[str]:
        return notation.move_names(board)

    def clicks(self, move: str, colour: int) -> tuple[Point, ...]:
        return (centre(*divmod(SQUARE_NAMES.index(move), 8)),) if move in SQUARE_NAMES else ()

    def remark(self, board: Board, after: Board) -> str:
        turned = int(board.other.size()) - int(after.mover.size())
        return f"turns {turned}" if turned else ""

    def picture(self, board: Board) -> Scene:
        return picture(board)
