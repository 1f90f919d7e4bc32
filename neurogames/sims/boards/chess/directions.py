"""The ways in which pieces travel, always as seen by the side to move, whose pawns go north.

The legal moves are kept as one set of target squares for each of 32 lanes. Two pieces never reach the same square
by the same lane, so a lane and a target make a move: its piece is the first one met on the way back.

     0-11  promotions to a queen, knight, rook and bishop: by capture to the left, to the right, and straight on
    12-15  other pawn moves: captures to the left and to the right, the double step, the single step
    16-23  knight jumps
    24-31  diagonal, then straight moves of bishops, rooks, queens and the king; castling goes east or west
"""

from collections.abc import Sequence
from math import gcd

import numpy as np

from neurogames.sims.boards.chess.board import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from neurogames.sims.boards.squares import Squares, constant, table

Step = tuple[int, int]  # files to the east, ranks to the north

NORTH, SOUTH, EAST, WEST = (0, 1), (0, -1), (1, 0), (-1, 0)
NORTH_WEST, NORTH_EAST = (-1, 1), (1, 1)
DIAGONAL_STEPS = (NORTH_WEST, NORTH_EAST, (-1, -1), (1, -1))
STRAIGHT_STEPS = (NORTH, EAST, WEST, SOUTH)
KNIGHT_STEPS = ((-1, 2), (1, 2), (-2, 1), (2, 1), (-2, -1), (2, -1), (-1, -2), (1, -2))
_DOUBLE_STEP = (0, 2)
_PROMOTIONS = (QUEEN, KNIGHT, ROOK, BISHOP)


def ray(square: int, step: Step) -> list[int]:
    """Returns the squares reached by repeating the step, up to the edge."""
    places = ((square % 8 + step[0] * times, square // 8 + step[1] * times) for times in range(1, 8))
    return [8 * rank + file for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]


def opposite(step: Step) -> Step:
    return -step[0], -step[1]


class Directions:
    """Several steps, taken side by side: what the methods return has one set of squares for each."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = tuple(steps)
        self.places = np.array([files + 8 * ranks for files, ranks in steps], np.int32)
        # The squares that a step can end on without having gone round an edge.
        self._landings = table([constant(s for s in range(64) if ray(s, opposite(step))) for step in steps])

    def among(self, *steps: Step) -> np.ndarray:
        return np.array([step in steps for step in self.steps])

    def step(self, pieces: Squares) -> Squares:
        return pieces.turned(self.places) & self._landings

    def slide(self, pieces: Squares, empty: Squares) -> Squares:
        """Returns the squares up to and including the first piece in the way, by a Kogge-Stone fill."""
        passable = empty & self._landings
        for reach in (1, 2, 4):
            pieces |= pieces.turned(reach * self.places) & passable
            passable &= passable.turned(reach * self.places)
        return self.step(pieces)

    def lines(self) -> Squares:
        """Returns, for each square, the whole line through it in each direction; [64, directions]."""
        units = [(files // gcd(files, ranks), ranks // gcd(files, ranks)) for files, ranks in self.steps]
        return table([table([constant(ray(s, unit) + ray(s, opposite(unit))) for unit in units]) for s in range(64)])


RAYS = Directions(DIAGONAL_STEPS + STRAIGHT_STEPS)
RAYS_BACK = Directions([opposite(step) for step in RAYS.steps])
JUMPS = Directions(KNIGHT_STEPS)
PAWN_MOVES = Directions((NORTH_WEST, NORTH_EAST, NORTH) * 4 + (NORTH_WEST, NORTH_EAST, _DOUBLE_STEP, NORTH))

IS_DIAGONAL = RAYS.among(*DIAGONAL_STEPS)
IS_PAWN_CAPTURE = PAWN_MOVES.among(NORTH_WEST, NORTH_EAST)
IS_DOUBLE_STEP = PAWN_MOVES.among(_DOUBLE_STEP)

LANES = 32
PAWN_LANES = len(PAWN_MOVES.steps)
LANE_PLACES = np.concatenate([PAWN_MOVES.places, JUMPS.places, RAYS.places])
"""What one step in each lane adds to a square's number."""
LANE_PROMOTIONS = np.array([kind for kind in _PROMOTIONS for _ in range(3)] + [PAWN] * 20, np.int32)
"""What a pawn becomes in each lane."""

NO_PRIZE = KING  # No king is ever taken, so its number is free to stand for a quiet move.
PRIZES = (QUEEN, ROOK, BISHOP, KNIGHT, PAWN, NO_PRIZE)
"""What moves win, in the order of the move list."""
LANE_PRIZES = np.full(LANES, NO_PRIZE, np.int32)
"""What a move to an empty square wins in each lane: a pawn en passant, or a queen by promotion."""
LANE_PRIZES[:PAWN_LANES][IS_PAWN_CAPTURE] = PAWN
LANE_PRIZES[LANE_PROMOTIONS == QUEEN] = QUEEN
