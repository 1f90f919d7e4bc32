"""The board and its regions. Squares are numbered along the rows, from a1 at the top left to h8.

  a b c d e f g h
1 C n e e e e n C      C  corners
2 n n . . . . n n      n  near corners
3 e . . . . . . e      e  edges
4 e . . O X . . e      X  black's first discs
5 e . . X O . . e      O  white's
6 e . . . . . . e
7 n n . . . . n n
8 C n e e e e n C
"""

from typing import NamedTuple

from neurogames.sims.boards.squares import Squares, constant
from neurogames.types import Numeric

COLOUR_NAMES = ("black", "white")
SQUARE_NAMES = tuple(column + row for row in "12345678" for column in "abcdefgh")
PASS = len(SQUARE_NAMES)
"""The action after the squares."""


class Board(NamedTuple):
    mover: Squares  # the discs of the side to move
    other: Squares
    open: Squares  # where the side to move may play
    moves: Numeric  # int32; 1 with no open square is a pass, and 0 is the end of the game
    colour: Numeric  # int32, of the side to move


def region(columns: str = "abcdefgh", rows: str = "12345678") -> Squares:
    return constant(SQUARE_NAMES.index(column + row) for column in columns for row in rows)


CENTRE = region("de", "45")
CORNERS = region("ah", "18")
NEAR_CORNERS = region("abgh", "1278") & ~CORNERS
EDGES = region("cdef", "18") | region("ah", "3456")
