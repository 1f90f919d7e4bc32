"""English checkers as a board game."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.shapes import Point, Scene
from neurogames.sims.boards import bits
from neurogames.sims.boards.checkers import expert, features, fen, host, rules, slides
from neurogames.sims.boards.checkers.board import BLACK, DRAWING_PLIES, Board
from neurogames.sims.boards.checkers.drawing import picture
from neurogames.sims.boards.checkers.squares import SQUARE_CELLS
from neurogames.sims.boards.contract import LOST, BoardGame, Rules, State
from neurogames.sims.boards.drawing import centre
from neurogames.sims.boards.hashing import hash_of
from neurogames.sims.contract import RUNNING
from neurogames.sims.geometry import Geometry, grid, planes
from neurogames.sims.input_keys import MoveInProgress

_FORTY_MOVES = 2
_PDN_GAME_TYPE = "21"


@dataclass(frozen=True)
class Checkers(BoardGame):
    """Black starts on the squares 1 to 12 and moves first.

    Jumps are forced, with a free choice among them. A whole chain is one move, and each distinct path is a move of
    its own. A king may pass through or end on its first square, no piece is jumped twice, and crowning ends the
    move. A side with no move has lost. Forty moves by each side with no capture and no man moved are a draw; there
    is no rule of repetition.
    """

    is_expert: bool = False  # whether players see threats, mobility and formations in place of the squares

    name: ClassVar[str] = "checkers"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "no_moves", "forty_moves", "move_cap")
    colours: ClassVar[tuple[str, str]] = fen.COLOURS
    deepest_perft: ClassVar[int] = 12
    watchers_colour: ClassVar[int] = 1 - BLACK
    instructions: ClassVar[str] = "Click a piece, and then each square that it lands on. If you can jump, you must."
    record_suffix: ClassVar[str] = ".pdn"
    piece_values: ClassVar[Mapping[str, float]] = {"man": 1.0, "king": 1.5}

    @property
    def feature_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return expert.NAMES if self.is_expert else features.NAMES

    def with_other_inputs(self) -> tuple["Checkers", ...]:
        return (Checkers(not self.is_expert),)

    def start(self) -> Board:
        board = jax.tree.map(jnp.asarray, host.uncounted_board(fen.START))
        return board.with_moves(slides.count(board), must_jump=jnp.bool_(False))

    def colour(self, board: Board) -> Array:
        return board.colour.astype(jnp.int32)

    def count(self, board: Board) -> Array:
        return board.moves.astype(jnp.int32)

    def captures(self, board: Board) -> Array:
        """Counts the captures, which are all the moves or none, and are not sorted by gain."""
        return self.count(board) * board.must_jump

    def after(self, board: Board, action: Array) -> Board:
        return rules.played(board, rules.nth_move(board, action))

    def verdict(self, board: Board) -> Array:
        draw_or_running = jnp.where(board.quiet_plies >= DRAWING_PLIES, _FORTY_MOVES, RUNNING)
        return jnp.where(board.moves == 0, jnp.int32(LOST), draw_or_running)

    def features(self, board: Board, colour: Array) -> Array:
        return (expert if self.is_expert else features).features(board, colour)

    def balances(self, board: Board, colour: Array) -> Array:
        return features.balances(board, colour)

    def hash(self, board: Board) -> Array:
        return hash_of(jnp.stack([board.own, board.other, board.kings, board.colour]))

    def move_id(self, board: Board, index: Array) -> Array:
        move = rules.nth_move(board, index)
        return 32 * bits.number(move.origin) + bits.number(move.target)

    def geometry(self, seat: int) -> Geometry | None:
        if self.is_expert:
            return None
        squares = tuple(grid(8, 8)[8 * row + column] for row, column in SQUARE_CELLS)
        return Geometry(planes(squares, squares, singles=len(self.piece_values)))

    def parse(self, text: str) -> Board:
        """Parses a position. A FEN has no count of quiet moves, so the forty start afresh."""
        return host.board_of(fen.read(text))

    def format(self, board: Board) -> str:
        return fen.write(host.position_of(board))

    def move_names(self, board: Board) -> list[str]:
        return host.move_names(board)

    def record_tags(self, names: Sequence[str]) -> dict[str, str]:
        return super().record_tags(names) | {"GameType": _PDN_GAME_TYPE}

    def clicks(self, move: str, colour: int) -> tuple[Point, ...]:
        return tuple(centre(*SQUARE_CELLS[int(number) - 1], colour == BLACK) for number in re.split("[-x]", move))

    def remark(self, board: Board, after: Board) -> str:
        taken = int(board.other).bit_count() - int(after.own).bit_count()
        is_crowned = int(after.other & after.kings).bit_count() > int(board.own & board.kings).bit_count()
        return ", ".join(filter(None, [f"takes {taken}" if taken else "", "is crowned" if is_crowned else ""]))

    def during_move(self, rules: Rules, state: State, seat: int, path: tuple[Point, ...]) -> MoveInProgress:
        """Shows a chain of jumps as far as it has been clicked."""
        if len(path) < 2:
            return MoveInProgress(prompt="You must jump." if state.board.must_jump else "")
        position = host.position_of(state.board)
        is_turned = position.colour == BLACK
        cells = {centre(*cell, is_turned): cell for cell in SQUARE_CELLS}
        numbers = {tuple(cell): number for number, cell in enumerate(SQUARE_CELLS, start=1)}
        stops = np.array([cells[place] for place in path])
        first, last = numbers[tuple(stops[0])], numbers[tuple(stops[-1])]
        taken = {numbers[tuple(middle)] for middle in (stops[1:] + stops[:-1]) // 2}
        pieces = tuple(own - {first} | {last} if first in own else own - taken for own in position.pieces)
        kings = (position.kings - {first} | {last} if first in position.kings else position.kings) - taken
        scene = picture(position._replace(pieces=pieces, kings=kings), "The jump goes on", is_turned)
        return MoveInProgress(scene, "Jump on.")

    def picture(self, board: Board) -> Scene:
        return self.picture_for(board, self.watchers_colour)

    def picture_for(self, board: Board, colour: int) -> Scene:
        position = host.position_of(board)
        if board.moves == 0:
            caption = f"{self.colours[1 - position.colour].capitalize()} wins"
        elif board.quiet_plies >= DRAWING_PLIES:
            caption = "Drawn by the forty-move rule"
        else:
            caption = f"{self.colours[position.colour].capitalize()} to move"
        return picture(position, caption, turned=colour == BLACK)
