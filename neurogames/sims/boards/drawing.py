"""The chequered board of chess and checkers. A square is one unit wide."""

from collections.abc import Iterable

from neurogames.shapes import Rect, Scene, Shape, Text

BORDER = 0.45
BACKGROUND, LABEL = "#141826", "#aab2c8"
_LIGHT, _DARK = "#ecdab9", "#a9825d"
_SIDE = 8 + 2 * BORDER


def centre(row: int, column: int, turned: bool = False) -> tuple[float, float]:
    """Returns the middle of a square. Row 0 is at the top, unless the board is turned round."""
    if turned:
        row, column = 7 - row, 7 - column
    return BORDER + column + 0.5, BORDER + row + 0.5


def chequered(shapes: Iterable[Shape], caption: str) -> Scene:
    """Returns the shapes on a board, with a line of text above it."""
    squares = [
        Rect(BORDER + column, BORDER + row, 1, 1, _DARK if (row + column) % 2 else _LIGHT)
        for row in range(8)
        for column in range(8)
    ]
    heading = Text(_SIDE / 2, BORDER / 2, caption, 0.26, LABEL, "middle")
    return Scene(_SIDE, _SIDE, BACKGROUND, (*squares, *shapes, heading))
