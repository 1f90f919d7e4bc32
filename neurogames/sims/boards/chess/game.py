"""Chess as a `BoardGame`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.shapes import Point, Scene
from neurogames.sims.boards.chess import (
    drawing,
    exchange,
    expert,
    fen,
    mop_up,
    move_list,
    notation,
    repetition,
    rules,
    senses,
    threats,
)
from neurogames.sims.boards.chess.board import COLOUR_NAMES, KIND_LETTERS, KIND_NAMES, OWN, Board, armies
from neurogames.sims.boards.chess.directions import PRIZES
from neurogames.sims.boards.contract import BoardGame, Rules, State
from neurogames.sims.boards.drawing import centre
from neurogames.sims.geometry import Geometry, grid, planes
from neurogames.sims.input_keys import Choice, MoveInProgress

INPUTS = {"squares": senses, "expert": expert, "all": threats}
"""Each module has `NAMES` and `features`."""
_FEW_MOVES = 8


@dataclass(frozen=True)
class Chess(BoardGame):
    """The whole rules. Threefold repetition and fifty moves end the game at once, without a claim.

    An action is an index into the move list. It has first the moves that take a queen or promote to one, then those
    that take a rook, a bishop, a knight and a pawn, then the quiet moves. Each group has pawn moves, knight moves,
    diagonal moves and straight moves, in that order.
    """

    inputs: str = "squares"  # which of `INPUTS` the players see

    name: ClassVar[str] = "chess"
    version: ClassVar[int] = 1
    colours: ClassVar[tuple[str, str]] = COLOUR_NAMES
    endings: ClassVar[tuple[str, ...]] = rules.ENDINGS
    piece_values: ClassVar[Mapping[str, float]] = senses.PIECE_VALUES
    deepest_perft: ClassVar[int] = 6
    record_suffix: ClassVar[str] = ".pgn"
    instructions: ClassVar[str] = "Click a piece, and then where it goes. To castle, move the king."
    lockstep: ClassVar[bool] = False
    prunes_by_estimate: ClassVar[bool] = True

    @property
    def feature_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return INPUTS[self.inputs].NAMES

    def with_other_inputs(self) -> tuple["Chess", ...]:
        return tuple(Chess(inputs) for inputs in INPUTS if inputs != self.inputs)

    def start(self) -> Board:
        return Board(*map(jnp.asarray, _first_board()))

    def colour(self, board: Board) -> Array:
        return board.position.colour

    def count(self, board: Board) -> Array:
        return board.ends[-1]

    def captures(self, board: Board) -> Array:
        return board.ends[-2]

    def after(self, board: Board, action: Array) -> Board:
        return rules.after(board, action)

    def verdict(self, board: Board) -> Array:
        return board.verdict

    def features(self, board: Board, colour: Array) -> Array:
        return INPUTS[self.inputs].features(board, colour)

    def balances(self, board: Board, colour: Array) -> Array:
        return senses.balances(board, colour)

    def hash(self, board: Board) -> Array:
        return repetition.current_hash(board)

    def move_id(self, board: Board, index: Array) -> Array:
        move = move_list.nth_move(board, index)
        return jnp.int32(64 * move.origin + move.target)

    def in_check(self, board: Board) -> Array:
        return board.in_check

    def repeats(self, board: Board) -> Array:
        return repetition.times_before(board) > 0

    def captures_worth(self, board: Board, least: Array) -> Array:
        count, values = jnp.int32(0), list(self.piece_values.values())
        for place, prize in enumerate(PRIZES[:-1]):
            count = jnp.where(values[prize] >= least, board.ends[place], count)
        return count

    def loses_material(self, board: Board, index: Array) -> Array:
        return exchange.loses_material(board, index)

    def may_pass(self, board: Board) -> Array:
        """With only a king and pawns, or with few moves, the duty to move is often what loses."""
        own = armies(board.pieces)[OWN]
        has_pieces = (own.knights | own.bishops | own.rooks | own.queens).size() > 0
        return has_pieces & (self.count(board) > _FEW_MOVES)

    def passed(self, board: Board) -> Board:
        return rules.passed(board)

    def mopped_up(self, board: Board, colour: Array, guess: Array) -> Array:
        bonus = mop_up.bonus(board)
        known = self.material(board, colour) + jnp.where(colour == self.colour(board), bonus, -bonus)
        return jnp.where(bonus == 0, guess, known)

    def geometry(self, seat: int) -> Geometry | None:
        if self.inputs == "expert":
            return None
        return Geometry(planes(*[grid(8, 8)] * 12, singles=len(self.feature_names) - len(senses.SQUARE_NAMES)))

    def parse(self, text: str) -> Board:
        """Reads a FEN, or the word "startpos"."""
        return rules.set_up(fen.read(text))

    def split_annotations(self, text: str) -> tuple[str, str]:
        return fen.split_operations(text)

    def format(self, board: Board) -> str:
        """Returns a FEN, which has an en passant square only if the capture is legal."""
        return fen.write(_on_host(board).position)

    def move_names(self, board: Board) -> list[str]:
        return notation.uci_names(_on_host(board))

    def record_name(self, board: Board, index: int, after: Board) -> str:
        return notation.san(_on_host(board), int(index), _on_host(after))

    def remark(self, board: Board, after: Board) -> str:
        return notation.remark(_on_host(board), _on_host(after))

    def choices(self, rules: Rules, state: State, seat: int) -> list[Choice]:
        """Names a promotion by its piece, since only promotions are chosen by name."""
        pieces = dict(zip(KIND_LETTERS.lower(), KIND_NAMES, strict=True))
        moves = super().choices(rules, state, seat)
        moves.sort(key=lambda move: "qrbn".find(move.name[4:]))
        return [move._replace(name=pieces.get(move.name[4:], move.name)) for move in moves]

    def during_move(self, rules: Rules, state: State, seat: int, path: tuple[Point, ...]) -> MoveInProgress:
        return MoveInProgress(
            prompt="Promote to:" if len(path) == 2 else "You are in check." * bool(state.board.in_check)
        )

    def picture(self, board: Board) -> Scene:
        return drawing.picture(_on_host(board))

    def picture_for(self, board: Board, colour: int) -> Scene:
        return drawing.picture(_on_host(board), turned=colour == 1)

    def clicks(self, move: str, colour: int) -> tuple[Point, ...]:
        squares = move[:2], move[2:4]
        return tuple(centre(8 - int(rank), "abcdefgh".index(file), colour == 1) for file, rank in map(tuple, squares))


@cache
def _first_board() -> Board:
    return rules.set_up(fen.read(fen.START))


def _on_host(board: Board) -> Board:
    return Board(*map(np.asarray, board))
