"""The green board, with a1 at the top left. A square is one unit wide."""

from neurogames.shapes import Circle, Rect, Scene, Shape, Text
from neurogames.sims.boards.drawing import BACKGROUND, BORDER, LABEL, centre
from neurogames.sims.boards.othello import notation
from neurogames.sims.boards.othello.board import COLOUR_NAMES, Board
from neurogames.sims.boards.squares import members

_SIDE = 8 + 2 * BORDER
_CLOTH, _GRID, _SHADOW, _HINT = "#1f8a55", "#0f4d30", "#16673f", "#5cb886"
_RIMS = ("#050609", "#b9b5a8")
_FACES = ("#1b1d25", "#f1eee4")
_SHEENS = ("#252833", "#fcfaf4")
_HALF_LINE = 0.018


def picture(board: Board) -> Scene:
    """Dots mark the legal squares."""
    cells = notation.cells(board)
    shapes = _empty_board()
    for number, cell in enumerate(cells):
        if cell != notation.EMPTY:
            shapes += _disc(*centre(*divmod(number, 8)), notation.MARKS.index(cell))
    shapes += [Circle(*centre(*divmod(number, 8)), 0.09, _HINT) for number in members(board.open)]
    black, white = map(cells.count, notation.MARKS)
    caption = f"Black {black}, white {white}: {_status(board, black - white)}"
    return Scene(_SIDE, _SIDE, BACKGROUND, (*shapes, Text(_SIDE / 2, BORDER / 2, caption, 0.26, LABEL, "middle")))


def _status(board: Board, blacks_lead: int) -> str:
    if int(board.moves):
        return f"{COLOUR_NAMES[int(board.colour)]} {'to move' if members(board.open) else 'must pass'}"
    return f"{COLOUR_NAMES[blacks_lead < 0]} wins" if blacks_lead else "a draw"


def _empty_board() -> list[Shape]:
    frame, inside = 8 + 4 * _HALF_LINE, 1 - 2 * _HALF_LINE
    shapes: list[Shape] = [Rect(BORDER - 2 * _HALF_LINE, BORDER - 2 * _HALF_LINE, frame, frame, _GRID)]
    corners = [BORDER + place + _HALF_LINE for place in range(8)]
    shapes += [Rect(x, y, inside, inside, _CLOTH) for x in corners for y in corners]
    shapes += [Circle(BORDER + x, BORDER + y, 0.07, _GRID) for x in (2, 6) for y in (2, 6)]
    for place, letter in enumerate("abcdefgh"):
        x, y = centre(place, place)
        shapes.append(Text(x, _SIDE - BORDER / 2, letter, 0.24, LABEL, "middle"))
        shapes.append(Text(BORDER / 2, y, str(place + 1), 0.24, LABEL, "middle"))
    return shapes


def _disc(x: float, y: float, colour: int) -> list[Shape]:
    return [
        Circle(x + 0.02, y + 0.045, 0.41, _SHADOW),
        Circle(x, y + 0.015, 0.4, _RIMS[colour]),
        Circle(x, y - 0.015, 0.39, _FACES[colour]),
        Circle(x, y - 0.015, 0.3, _SHEENS[colour]),
    ]
