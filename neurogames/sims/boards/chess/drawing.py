"""The picture of a chess board. Pieces are outlined polygons, so they need no font and look the same everywhere."""

from math import cos, pi, sin

from neurogames.shapes import Circle, Line, Point, Polygon, Scene, Shape, Text
from neurogames.sims.boards.chess.board import BISHOP, COLOUR_NAMES, KING, KNIGHT, PAWN, QUEEN, ROOK, Board
from neurogames.sims.boards.chess.diagram import Piece, diagram_of
from neurogames.sims.boards.chess.rules import ENDINGS
from neurogames.sims.boards.drawing import BORDER, LABEL, centre, chequered
from neurogames.sims.contract import RUNNING

Outline = tuple[Point, ...]  # in hundredths of a square from its middle, y downwards

_FILLS, _DETAILS = ("#fbf8f0", "#33343f"), ("#1b1b22", "#d9d6cf")
_EDGE, _CHECK = "#1b1b22", "#e0574b"
_STROKE = 0.03
_LABEL_SIZE = 0.24


def _symmetric(*right_half: Point) -> Outline:
    return (*right_half, *((-x, y) for x, y in reversed(right_half) if x))


def _ball(x: float, y: float, radius: float) -> Outline:
    corners = 16
    return tuple(
        (x + radius * cos(2 * pi * n / corners), y + radius * sin(2 * pi * n / corners)) for n in range(corners)
    )


_FOOT = _symmetric((22, 28), (27, 30), (29, 34), (29, 39))
_HORSE = (
    *((-20, 28), (-18, 20), (-12, 13), (-5, 7), (-2, 0), (-3, -4), (-9, 0), (-16, 2), (-22, 9), (-27, 10)),
    *((-33, 6), (-34, 0), (-27, -11), (-21, -22), (-15, -27), (-15, -38), (-7, -31), (-2, -38), (3, -30)),
    *((12, -27), (20, -19), (25, -7), (27, 8), (25, 28)),
)
_PARTS: dict[int, tuple[Outline, ...]] = {
    PAWN: (
        _symmetric((6, -3), (7, 8), (11, 19), (17, 28)),
        _ball(0, -18, 12),
        _symmetric((10, -8), (15, -4), (14, -1)),
        _symmetric((17, 28), (22, 30), (24, 34), (24, 39)),
    ),
    KNIGHT: (_HORSE, _FOOT),
    BISHOP: (
        _symmetric((8, 12), (11, 21), (19, 28)),
        _symmetric((0, -32), (8, -25), (15, -16), (18, -7), (17, 1), (11, 9)),
        _ball(0, -35, 5),
        _symmetric((14, 8), (17, 11), (14, 15)),
        _FOOT,
    ),
    ROOK: (
        _symmetric((15, -12), (17, 20), (22, 28)),
        _symmetric((5, -33), (5, -25), (13, -25), (13, -33), (24, -33), (24, -18), (16, -11)),
        _FOOT,
    ),
    QUEEN: (
        _symmetric((0, -32), (7, -4), (18, -28), (18, -1), (33, -19), (23, 13), (19, 19), (22, 28)),
        *(_ball(x, y, 5) for x, y in ((-33, -21), (-18, -30), (0, -35), (18, -30), (33, -21))),
        _FOOT,
    ),
    KING: (
        _symmetric((3.5, -43), (3.5, -36), (10, -36), (10, -29), (3.5, -29), (3.5, -18)),
        _symmetric((0, -8), (10, -15), (20, -17), (29, -13), (33, -5), (30, 5), (20, 18), (22, 28)),
        _symmetric((0, -23), (6, -20), (9, -13), (6, -2), (0, 12)),
        _FOOT,
    ),
}
_MARKS: dict[int, tuple[Outline, ...]] = {
    KNIGHT: (((-16, -16), (-11, -18)), ((6, -23), (14, -16), (19, -5), (20, 10))),
    BISHOP: (((0, -17), (0, -1)), ((-7, -10), (7, -10))),
    ROOK: (((-13, -13), (13, -13)), ((-14, 20), (14, 20))),
    QUEEN: (((-16, 18), (16, 18)),),
    KING: (((-17, 18), (17, 18)), ((-6, -7), (0, 11), (6, -7))),
}


def piece_shapes(kind: int, colour: int, x: float, y: float) -> list[Shape]:
    """Draws a piece centred on x, y in a square one unit wide. `kind` is 0 to 5 for P N B R Q K; colour 0 is white."""

    def placed(outline: Outline) -> tuple[Point, ...]:
        return tuple((x + across / 100, y + down / 100) for across, down in outline)

    shapes: list[Shape] = []
    for part in map(placed, _PARTS[kind]):
        shapes += [Polygon(part, _FILLS[colour]), Line((*part, *part[:2]), _STROKE, _EDGE)]
    return shapes + [Line(placed(mark), _STROKE, _DETAILS[colour]) for mark in _MARKS.get(kind, ())]


def picture(board: Board, turned: bool = False) -> Scene:
    """Draws the board. White is at the bottom unless the board is turned. A king in check stands on a red disc."""
    mover = int(board.position.colour)
    shapes = _labels(turned)
    for square, piece in sorted(diagram_of(board.pieces, mover).items()):
        x, y = centre(7 - square // 8, square % 8, turned)
        if board.in_check and piece == Piece(mover, KING):
            shapes.append(Circle(x, y, 0.48, _CHECK))
        shapes += piece_shapes(piece.kind, piece.colour, x, y)
    return chequered(shapes, _caption(board, mover))


def _labels(turned: bool) -> list[Shape]:
    shapes: list[Shape] = []
    for place, file in enumerate("abcdefgh"):
        x, y = centre(7 - place, place, turned)
        shapes.append(Text(x, 8 + 1.5 * BORDER, file, _LABEL_SIZE, LABEL, "middle"))
        shapes.append(Text(BORDER / 2, y, str(place + 1), _LABEL_SIZE, LABEL, "middle"))
    return shapes


def _caption(board: Board, mover: int) -> str:
    if board.verdict == RUNNING:
        return f"Move {board.position.move_number}, {COLOUR_NAMES[mover]} to play"
    ending = ENDINGS[board.verdict]
    if ending == "checkmate":
        return f"Checkmate: {COLOUR_NAMES[1 - mover]} wins"
    return f"Draw by {ending.replace('_', ' ')}"
