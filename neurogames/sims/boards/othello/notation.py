"""Positions as text, on the host: 64 of X, O and - from a1 along the rows, a space, and the side to move.

X is black.
"""

import numpy as np

from neurogames.errors import UserError, quote
from neurogames.sims.boards.othello.board import CENTRE, SQUARE_NAMES, Board
from neurogames.sims.boards.othello.lines import around, line_ends
from neurogames.sims.boards.squares import Squares, constant, members

MARKS, EMPTY = "XO", "-"
START = f"{EMPTY * 27}OX{EMPTY * 6}XO{EMPTY * 27} X"
LONGEST = 1000
"""In characters, spaces included."""


def read(text: str) -> Board:
    """Parses a position.

    Letter case, white space and a byte order mark make no difference, and a full stop is an empty square too.
    """
    if len(text) > LONGEST:
        raise UserError(f"the position is too long: {len(text):,} characters, and the limit is {LONGEST:,}.")
    letters = "".join(text.replace("\ufeff", "").replace(".", EMPTY).split())
    if letters.lower() == "startpos":
        return read(START)
    if reason := _why_malformed(letters):
        raise UserError(f"{quote(text)} is not an Othello position: {reason}.")
    marks, side = letters[:-1].upper(), letters[-1].upper()
    discs = [constant(number for number, cell in enumerate(marks) if cell == mark) for mark in MARKS]
    if reason := _why_impossible(discs[0] | discs[1]):
        raise UserError(f"{quote(text)} is impossible: {reason}.")
    colour = MARKS.index(side)
    return _set_up(discs[colour], discs[1 - colour], colour)


def write(board: Board) -> str:
    return f"{cells(board)} {MARKS[int(board.colour)]}"


def cells(board: Board) -> str:
    """Returns a letter for each square."""
    colour = int(board.colour)
    marks = dict.fromkeys(members(board.mover), MARKS[colour]) | dict.fromkeys(members(board.other), MARKS[1 - colour])
    return "".join(marks.get(number, EMPTY) for number in range(len(SQUARE_NAMES)))


def move_names(board: Board) -> list[str]:
    return [SQUARE_NAMES[number] for number in members(board.open)] or (["pass"] if board.moves else [])


def _why_malformed(letters: str) -> str | None:
    for letter in letters:
        if letter.upper() not in (*MARKS, EMPTY):
            return f"unknown letter {letter!r}; X is black, O is white and - is empty"
    if len(letters) == len(SQUARE_NAMES):
        return "it has only 64 letters, and the side to move, X or O, must follow the 64 squares"
    if len(letters) != len(SQUARE_NAMES) + 1:
        return f"its length is {len(letters)}, and it needs 64 squares and the side to move"
    if letters[-1] == EMPTY:
        return "the side to move must be X or O"
    return None


def _why_impossible(taken: Squares) -> str | None:
    if missing := members(CENTRE & ~taken):
        return f"the centre square {SQUARE_NAMES[missing[0]]} is empty"
    connected = CENTRE
    while (wider := around(connected) & taken) != connected:
        connected = wider
    if apart := members(taken & ~connected):
        return f"the disc on {SQUARE_NAMES[apart[0]]} is not connected to the centre"
    return None


def _set_up(mover: Squares, other: Squares, colour: int) -> Board:
    squares = _open_squares(mover, other)
    moves = len(members(squares)) or min(len(members(_open_squares(other, mover))), 1)
    return Board(mover, other, squares, np.int32(moves), np.int32(colour))


def _open_squares(own: Squares, their: Squares) -> Squares:
    return Squares(*map(np.bitwise_or.reduce, line_ends(own, their))) & ~(own | their)
