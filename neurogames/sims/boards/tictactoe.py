"""Tic-tac-toe. A set of squares is nine bits:

a1 b1 c1      0 1 2
a2 b2 c2      3 4 5
a3 b3 c3      6 7 8
"""

import functools
import operator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, quote
from neurogames.shapes import Circle, Line, Point, Scene, Shape
from neurogames.sims.boards import bits
from neurogames.sims.boards.contract import LOST, BoardGame, Rules, State
from neurogames.sims.boards.drawing import BACKGROUND, LABEL
from neurogames.sims.contract import RUNNING, Discrete
from neurogames.sims.geometry import Geometry, grid
from neurogames.types import Numeric

SQUARES = tuple(column + row for row in "123" for column in "abc")
EVERYWHERE = 0o777
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
"""In octal, a digit is a row."""
FULL_BOARD = 2
_CENTRE, _CORNERS, _EDGES = 0o020, 0o505, 0o252
_COUNTS = ("ones", "twos", "forks", "centre", "corners", "edges")
_MEMBERS = np.argsort(~np.arange(EVERYWHERE + 1)[:, None] >> np.arange(9) & 1, kind="stable").astype(np.int32).ravel()
"""Nine entries for each set: its squares in order, then the others."""
_CROSS, _NOUGHT = "#5aa9ff", "#ffb347"


class Board(NamedTuple):
    mover: Numeric  # the marks of the side to move
    other: Numeric
    open: Numeric  # where it may play: nowhere once the game is won


def has_line(marks: Numeric) -> Numeric:
    return functools.reduce(operator.or_, (marks & line == line for line in LINES))


def _by_square(marks: Array) -> Array:
    return (marks >> jnp.arange(9, dtype=jnp.uint32) & 1).astype(jnp.int32)


def _counts(own: Array, theirs: Array) -> list[Array]:
    """Returns a side's open lines with one mark and with two, the squares on which it could fork, and its marks."""
    ones, twos, on_one, on_two = jnp.int32(0), jnp.int32(0), jnp.uint32(0), jnp.uint32(0)
    for line in LINES:
        marks = jnp.where(theirs & line == 0, bits.size(own & line), 0)
        ones, twos = ones + (marks == 1), twos + (marks == 2)
        gaps = jnp.where(marks == 1, line & ~own, jnp.uint32(0))
        on_one, on_two = on_one | gaps, on_two | (on_one & gaps)
    return [ones / 2, twos, bits.size(on_two) / 2, *(bits.size(own & kind) for kind in (_CENTRE, _CORNERS, _EDGES))]


@dataclass(frozen=True)
class TicTacToe(BoardGame):
    """An action is a square. With `counts_lines`, the features are the same for all eight turnings of a board."""

    counts_lines: bool = False

    name: ClassVar[str] = "tictactoe"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "three_in_a_row", "full_board", "move_cap")
    lockstep: ClassVar[bool] = True
    steps_per_second: ClassVar[float] = 1.0
    colours: ClassVar[tuple[str, str]] = ("crosses", "noughts")
    actions: ClassVar[Discrete] = Discrete(SQUARES)
    instructions: ClassVar[str] = "Click a square. Three in a row win."
    deepest_perft: ClassVar[int] = 9
    perft_counts_finished: ClassVar[bool] = True

    @property
    def feature_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(f"{whose}{name}" for whose in ("", "their ") for name in _COUNTS) if self.counts_lines else SQUARES

    def with_other_inputs(self) -> tuple["TicTacToe", ...]:
        return (TicTacToe(not self.counts_lines),)

    def start(self) -> Board:
        return Board(jnp.uint32(0), jnp.uint32(0), jnp.uint32(EVERYWHERE))

    def colour(self, board: Board) -> Array:
        return bits.size(board.mover | board.other) & 1

    def count(self, board: Board) -> Array:
        return bits.size(board.open)

    def action(self, board: Board, index: Array) -> Array:
        return jnp.asarray(_MEMBERS).at[9 * board.open + index.astype(jnp.uint32)].get(mode="clip")

    def after(self, board: Board, action: Array) -> Board:
        square = jnp.uint32(1) << action.astype(jnp.uint32)
        marks = board.mover | square
        return Board(board.other, marks, jnp.where(has_line(marks), jnp.uint32(0), board.open & ~square))

    def verdict(self, board: Board) -> Array:
        return jnp.where(board.open != 0, RUNNING, jnp.where(has_line(board.other), LOST, jnp.int32(FULL_BOARD)))

    def legal(self, rules: Rules, state: State, seat: int) -> Array:
        return _by_square(state.board.open) == 1

    def features(self, board: Board, colour: Array) -> Array:
        if self.counts_lines:
            is_mover = self.colour(board) == colour
            own, theirs = jnp.where(is_mover, board.mover, board.other), jnp.where(is_mover, board.other, board.mover)
            return jnp.stack([*_counts(own, theirs), *_counts(theirs, own)]).astype(jnp.float32)
        lead = _by_square(board.mover) - _by_square(board.other)
        return jnp.where(self.colour(board) == colour, lead, -lead).astype(jnp.float32)

    def geometry(self, seat: int) -> Geometry | None:
        return None if self.counts_lines else Geometry(grid(3, 3), grid(3, 3))

    def parse(self, text: str) -> Board:
        """Parses nine of X, O and -, row by row. The side to move may follow."""
        letters = "".join(text[:200].upper().replace("/", "").replace(".", "-").split())
        letters = "-" * 9 if letters == "STARTPOS" else letters
        if len(letters) not in (9, 10) or set(letters) - set("XO-") or letters[9:] == "-":
            raise UserError(f"{quote(text)} is not nine of X, O and -, as in X-O-X----.")
        crosses, noughts = (sum(1 << n for n in range(9) if letters[n] == mark) for mark in "XO")
        lead = crosses.bit_count() - noughts.bit_count()
        if lead not in (0, 1):
            raise UserError(f"{quote(text)} is impossible: X starts, so it has as many marks as O or one more.")
        if letters[9:] not in ("", "XO"[lead]):
            raise UserError(f"{quote(text)} is impossible: by the number of marks, it is {'XO'[lead]}'s move.")
        mover, other = (noughts, crosses) if lead else (crosses, noughts)
        if has_line(mover):
            raise UserError(f"{quote(text)} is impossible: play went on after {'XO'[lead]} had won.")
        return Board(*map(np.uint32, (mover, other, 0 if has_line(other) else EVERYWHERE & ~(mover | other))))

    def format(self, board: Board) -> str:
        mover, other = int(board.mover), int(board.other)
        crosses, noughts = (other, mover) if (mover | other).bit_count() % 2 else (mover, other)
        return "".join("X" if crosses >> n & 1 else "O" if noughts >> n & 1 else "-" for n in range(9))

    def move_names(self, board: Board) -> list[str]:
        return [name for n, name in enumerate(SQUARES) if int(board.open) >> n & 1]

    def clicks(self, move: str, colour: int) -> tuple[Point, ...]:
        return (_centre(SQUARES.index(move)),)

    def picture(self, board: Board) -> Scene:
        shapes: list[Shape] = []
        for place in (1.2, 2.2):
            shapes += [
                Line(((place, 0.25), (place, 3.15)), 0.03, LABEL),
                Line(((0.25, place), (3.15, place)), 0.03, LABEL),
            ]
        for square, mark in enumerate(self.format(board)):
            x, y = _centre(square)
            if mark == "X":
                shapes += [Line(((x - 0.27, y - tilt), (x + 0.27, y + tilt)), 0.1, _CROSS) for tilt in (0.27, -0.27)]
            elif mark == "O":
                shapes += [Circle(x, y, 0.34, _NOUGHT), Circle(x, y, 0.24, BACKGROUND)]
        for line in LINES:
            if int(board.other) & line == line:
                shapes.append(Line(tuple(_centre(n) for n in range(9) if line >> n & 1), 0.05, "#ffffff"))
        return Scene(3.4, 3.4, BACKGROUND, tuple(shapes))


def _centre(square: int) -> tuple[float, float]:
    return 0.7 + square % 3, 0.7 + square // 3
