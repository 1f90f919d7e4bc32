"""The board from one colour's side, with its home at the bottom right. A checker is one unit wide."""

from collections.abc import Sequence

from neurogames.shapes import Circle, Point, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.boards.backgammon.board import BAR, CHECKERS, COLOUR_NAMES, OFF, Board
from neurogames.sims.boards.backgammon.notation import counts_of, dice_of
from neurogames.sims.boards.drawing import BACKGROUND, LABEL
from neurogames.sims.input_keys import Area

_LEFT, _TOP, _ROWS, _TALLEST = 0.3, 1.2, 11.4, 5
_WIDTH, _HEIGHT = 14.9, _TOP + _ROWS + 0.6
_FELT, _WOOD, _TRIANGLES = "#2f5d50", "#4a3626", ("#c9b083", "#9c4a3c")
_CHECKERS, _RIMS = ("#f4efe4", "#23262f"), ("#6b6557", "#b8bfd0")
_PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
"""In a grid of three by three."""


def spot(place: int, height: int = 0, is_own: bool = True) -> Point:
    """Returns the middle of a checker that has `height` others under it. Places are numbered by the checker's owner."""
    column = {BAR: 6, OFF: 13.3}.get(place) or (along := abs(place - 12.5) - 0.5) + (along >= 6)
    from_edge, is_low = (4 - height, False) if place == BAR else (height, place <= 12)
    return _LEFT + column + 0.5, _TOP + (_ROWS - from_edge - 0.5 if is_low == is_own else from_edge + 0.5)


def area(place: int, is_own: bool = True) -> Area:
    """Returns all of a point, from its foot to the tip of its triangle; or a side's half of the bar or the tray."""
    x, y = spot(place, is_own=is_own)
    return Area(x - 0.5, _TOP if y < _TOP + _ROWS / 2 else _TOP + _ROWS - _TALLEST, 1, _TALLEST)


def picture(board: Board, viewer: int = 0, dice: Sequence[int] | None = None) -> Scene:
    """`dice` are those that are left to play, if not all are."""
    mover, shapes = int(board.colour), _empty_board()
    counts = {mover: counts_of(board.mover), 1 - mover: counts_of(board.other)}
    for colour in (0, 1):
        shapes += _checkers(counts[colour], colour, colour == viewer)
    pips = (f"{name} {sum(p * n for p, n in enumerate(counts[colour]))}" for colour, name in enumerate(COLOUR_NAMES))
    if counts[1 - mover][OFF] == CHECKERS:
        caption = f"{COLOUR_NAMES[1 - mover].capitalize()} has won"
    else:
        caption = f"{COLOUR_NAMES[mover].capitalize()} to move. Pips: {', '.join(pips)}"
        middle = _LEFT + (10 if mover == viewer else 3)
        dice = dice_of(board) if dice is None else dice
        for place, die in enumerate(dice):
            shapes += _die(middle + 1.1 * (place - (len(dice) - 1) / 2), die, mover)
    return Scene(_WIDTH, _HEIGHT, BACKGROUND, (*shapes, Text(_WIDTH / 2, 0.38, caption, 0.4, LABEL, "middle")))


def _empty_board() -> list[Shape]:
    shapes: list[Shape] = [Rect(_LEFT, _TOP, 13, _ROWS, _FELT)]
    shapes += [Rect(spot(place)[0] - 0.5, _TOP, 1, _ROWS, _WOOD) for place in (BAR, OFF)]
    for point in range(1, BAR):
        (x, y), inward = spot(point), -1 if point <= 12 else 1
        edge = y - inward * 0.5
        shapes.append(Polygon(((x - 0.48, edge), (x + 0.48, edge), (x, edge + inward * 4.8)), _TRIANGLES[point % 2]))
        shapes.append(Text(x, edge - inward * 0.28, str(point), 0.32, LABEL, "middle"))
    return shapes


def _checkers(counts: list[int], colour: int, is_own: bool) -> list[Shape]:
    shapes: list[Shape] = []
    for place, count in enumerate(counts):
        for height in range(min(count, _TALLEST)):
            x, y = spot(place, height, is_own)
            shapes += [Circle(x, y, 0.47, _RIMS[colour]), Circle(x, y, 0.42, _CHECKERS[colour])]
        if count > _TALLEST:
            shapes.append(Text(x, y, str(count), 0.45, _CHECKERS[1 - colour], "middle"))
    return shapes


def _die(x: float, number: int, colour: int) -> list[Shape]:
    y = _TOP + _ROWS / 2
    pips = (Circle(x + (n % 3 - 1) * 0.24, y + (n // 3 - 1) * 0.24, 0.08, _CHECKERS[1 - colour]) for n in _PIPS[number])
    return [
        Rect(x - 0.45, y - 0.45, 0.9, 0.9, _RIMS[colour]),
        Rect(x - 0.41, y - 0.41, 0.82, 0.82, _CHECKERS[colour]),
        *pips,
    ]
