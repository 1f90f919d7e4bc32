"""The board as books print it, with black at the top; or turned round."""

from neurogames.shapes import Circle, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.boards import drawing
from neurogames.sims.boards.checkers.fen import Position
from neurogames.sims.boards.checkers.squares import NUMBERS, SQUARE_CELLS

_RIMS = ("#0d0e13", "#b5ab94")
_FACES = ("#2c2f3b", "#fbf7ec")
_GROOVES = ("#4b5063", "#d8cfb9")
_GOLDS = ("#f2c14e", "#c4861a")
_SHADOW, _NUMBER = "#806142", "#fbf1dc"
_CROWN = ((-0.14, 0.07), (-0.18, -0.1), (-0.08, -0.02), (0, -0.15), (0.08, -0.02), (0.18, -0.1), (0.14, 0.07))
_JEWELS = _CROWN[1::2]


def picture(position: Position, caption: str, turned: bool = False) -> Scene:
    shapes: list[Shape] = []
    for number, cell in zip(NUMBERS, SQUARE_CELLS, strict=True):
        x, y = drawing.centre(*cell, turned)
        for colour, pieces in enumerate(position.pieces):
            if number in pieces:
                shapes += _disc(x, y, colour)
                if number in position.kings:
                    shapes += _crown(x, y, colour)
        shapes.append(Text(x - 0.47, y - 0.39, str(number), 0.16, _NUMBER))
    return drawing.chequered(shapes, caption)


def _disc(x: float, y: float, colour: int) -> list[Shape]:
    return [
        Circle(x + 0.02, y + 0.06, 0.38, _SHADOW),
        Circle(x, y + 0.035, 0.37, _RIMS[colour]),
        Circle(x, y, 0.36, _FACES[colour]),
        Circle(x, y, 0.29, _GROOVES[colour]),
        Circle(x, y, 0.265, _FACES[colour]),
    ]


def _crown(x: float, y: float, colour: int) -> list[Shape]:
    gold = _GOLDS[colour]
    return [
        Polygon(tuple((x + right, y + down) for right, down in _CROWN), gold),
        Rect(x - 0.14, y + 0.095, 0.28, 0.045, gold),
        *(Circle(x + right, y + down, 0.03, gold) for right, down in _JEWELS),
    ]
