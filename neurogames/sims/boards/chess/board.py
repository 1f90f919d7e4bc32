"""The records of a chess position. All squares are as the side to move sees them: black's ranks are mirrored."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from neurogames.sims.boards.squares import Squares
from neurogames.types import Numeric

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
KINDS = 6
KIND_NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")
KIND_LETTERS = "PNBRQK"
WHITE, BLACK = range(2)
COLOUR_NAMES = ("white", "black")
OWN, THEIR = range(2)

SHORT, LONG = 1, 2
"""The bits of the mover's castling rights. The opponent's are the next two."""
NO_SQUARE = 64
MIRROR = 56
"""A square's number, exclusive-ored with this, is its number from the other side."""
A1, B1, C1, D1, E1, F1, G1, H1 = range(8)


class Position(NamedTuple):
    """What a FEN says."""

    pieces: Numeric  # uint32 [own or their, kinds, words]
    colour: Numeric
    castling: Numeric
    en_passant: Numeric  # the square that a pawn has just passed, or NO_SQUARE
    clock: Numeric  # plies since the last capture or pawn move
    move_number: Numeric


class Board(NamedTuple):
    """A position with its legal moves and its past. A search copies it at every node, so it has few arrays."""

    pieces: Numeric  # uint32 [own or their, kinds, words]
    targets: Numeric  # uint32 [words, lanes]: the legal moves; see `directions`
    ends: Numeric  # int32 [prizes]: where the moves that win each prize end in the move list
    numbers: Numeric  # int32 [7]: the rest of the `Position`, then the verdict, and whether the mover is in check
    history: Numeric  # uint32: the hashes of the positions since the last capture or pawn move; see `repetition`

    @property
    def position(self) -> Position:
        """The position, which has an en passant square only if the capture is legal."""
        return Position(self.pieces, *(self.numbers[index] for index in range(5)))

    @property
    def verdict(self) -> Numeric:
        return self.numbers[5]

    @property
    def in_check(self) -> Numeric:
        return self.numbers[6] != 0


class Army(NamedTuple):
    """One side's pieces."""

    pawns: Squares
    knights: Squares
    bishops: Squares
    rooks: Squares
    queens: Squares
    king: Squares

    @property
    def everyone(self) -> Squares:
        return reduce(or_, self)


def armies(pieces: Numeric) -> tuple[Army, Army]:
    """Returns the mover's army and the opponent's."""
    own, their = (
        Army(*(Squares(pieces[side, kind, 0], pieces[side, kind, 1]) for kind in range(KINDS))) for side in (OWN, THEIR)
    )
    return own, their


def square_name(square: int) -> str:
    return f"{'abcdefgh'[square % 8]}{square // 8 + 1}"
