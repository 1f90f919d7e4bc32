"""The picture of tactics. The first seat is on the left, and a square is one unit wide."""

import numpy as np

from neurogames.shapes import Circle, Point, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.input_keys import Choice
from neurogames.sims.tactics import board, options
from neurogames.sims.tactics import state as game
from neurogames.sims.tactics.state import OWN, State

SIDES, COLOURS, TINTS = ("yellow", "blue"), ("#ffd23b", "#3fb6f0"), ("#4a4328", "#1d405c")
TABLE, TILE, TROUGH, LABEL, FAINT = "#141826", "#262c42", "#3a415c", "#f1eee4", "#aab2c8"
_SPECIAL = {
    **dict.fromkeys(board.POWER, ("power", "#52303a")),
    board.DEFENCE: ("defence", "#24483c"),
    board.ASSAULT: ("assault", "#43325c"),
}
_GEAR_MARKS = {game.SWORD: "S", game.ARMOUR: "A", game.HELM: "H", game.SCROLL: "x3"}
_LEFT, _TOP = 0.4, 0.65
_WIDTH, _BOTTOM = board.WIDTH + 2 * _LEFT, _TOP + board.HEIGHT + 0.35
_DECK, _END = ((_LEFT + column + 0.5, _BOTTOM + 0.85) for column in (board.WIDTH - 2, board.WIDTH - 1))


def _seen(square: int, mover: int) -> int:
    """Returns the square as the picture has it."""
    row, column = divmod(square, board.WIDTH)
    return row * board.WIDTH + (board.WIDTH - 1 - column if mover else column)


def _centre(square: int) -> Point:
    return _LEFT + square % board.WIDTH + 0.5, _TOP + square // board.WIDTH + 0.5


def is_on_the_board(place: Point) -> bool:
    return place[1] < _BOTTOM


def _card_places(hand: np.ndarray) -> dict[int, Point]:
    return {card: (_LEFT + slot + 0.5, _DECK[1]) for slot, card in enumerate(np.flatnonzero(hand).tolist())}


def choice(state: State, mover: int, action: int) -> Choice:
    (source, target), cards = divmod(action, board.SQUARES), _card_places(state.hand[OWN])
    if action == options.END_TURN:
        return Choice(action, "End turn", (_END,))
    if action >= options.PUT_BACK:
        return Choice(action, f"Put back {game.CARDS[target]}", (cards[target], _DECK))
    target = _seen(target, mover)
    if (card := source - game.UNITS) >= 0:
        return Choice(action, f"Play {game.CARDS[card]} on {board.NAMES[target]}", (cards[card], _centre(target)))
    origin = _seen(int(state.square[OWN, source]), mover)
    name = f"{game.CARDS[game.KIND[source]].title()} {board.NAMES[origin]} to {board.NAMES[target]}"
    return Choice(action, name, (_centre(origin), _centre(target)))


def draw(state: State, mover: int, holder: int | None = None) -> Scene:
    """Draws the board, with the cards of the seat `holder`."""
    status = f"Turn {state.turn + 1}: {SIDES[mover]}, {state.points} left"
    shapes: list[Shape] = [Text(_WIDTH / 2, 0.33, "" if state.ending else status, 0.24, LABEL, "middle"), *_board()]
    for seat, x in enumerate((_LEFT, _WIDTH - _LEFT)):
        side, anchor = seat ^ mover, "end" if seat else "start"
        waiting = f"Yet to deploy: {game.reserves(state)[side].sum()}"
        shapes.append(Text(x, 0.33, waiting, 0.22, COLOURS[seat], anchor))  # type: ignore[arg-type]
        for piece in np.flatnonzero(state.square[side] != board.NOWHERE).tolist():
            shapes += _piece(state, side, piece, _centre(_seen(int(state.square[side, piece]), mover)), seat)
    if holder is None:
        return Scene(_WIDTH, _BOTTOM, TABLE, tuple(shapes))
    return Scene(_WIDTH, _BOTTOM + 1.5, TABLE, (*shapes, *_hand(state, holder ^ mover, holder)))


def _board() -> list[Shape]:
    homes = {_seen(square, seat): ("", TINTS[seat]) for seat in (0, 1) for square in board.HOMES}
    shapes: list[Shape] = []
    for square, (column, row) in enumerate(map(tuple, board.NAMES)):
        (x, y), (name, colour) = _centre(square), (_SPECIAL | homes).get(square, ("", TILE))
        shapes.append(Rect(x - 0.48, y - 0.48, 0.96, 0.96, colour))
        if name:
            shapes.append(Text(x, y, name, 0.19, FAINT, "middle"))
        if int(row) == board.HEIGHT:
            shapes.append(Text(x, y + 0.67, column, 0.19, FAINT, "middle"))
        if column == "a":
            shapes.append(Text(x - 0.68, y, row, 0.19, FAINT, "middle"))
    return shapes


def _piece(state: State, side: int, piece: int, place: Point, seat: int) -> list[Shape]:
    (x, y), colour, health = place, COLOURS[seat], int(state.health[side, piece])
    share = health / int(game.full_health(state)[side, piece])
    shapes: list[Shape] = [Rect(x - 0.42, y + 0.33, 0.84, 0.1, TABLE)]
    if health > 0:
        shapes.append(Rect(x - 0.42, y + 0.33, 0.84 * share, 0.1, colour))
    if not game.IS_UNIT[piece]:
        outline = (x, y - 0.44), (x + 0.36, y - 0.07), (x, y + 0.3), (x - 0.36, y - 0.07)
        return [*shapes, Polygon(outline, colour), Text(x, y - 0.07, str(health), 0.18, TABLE, "middle")]
    marks = " ".join(mark for card, mark in _GEAR_MARKS.items() if game.carries(state, card)[side, piece])
    ink = TABLE if health else colour
    shapes.append(Circle(x, y - 0.07, 0.38, colour))
    if health == 0:
        shapes.append(Circle(x, y - 0.07, 0.35, TABLE))
    lines = [(game.CARDS[game.KIND[piece]], 0.19), (str(health or "down"), 0.16)]
    if marks:
        lines.append((marks, 0.12))
    top = y - 0.07 - 0.085 * (len(lines) - 1)
    return shapes + [Text(x, top + 0.18 * line, text, size, ink, "middle") for line, (text, size) in enumerate(lines)]


def _hand(state: State, side: int, seat: int) -> list[Shape]:
    hand, hint = state.hand[side], "Click a unit or a card, then its target. A card may go back to the deck."
    tiles = {
        place: (TINTS[seat], game.CARDS[card], f"{hand[card]} cards" if hand[card] > 1 else "")
        for card, place in _card_places(hand).items()
    }
    tiles |= {_DECK: (TROUGH, "deck", str(state.deck[side].sum())), _END: (TROUGH, "end", "turn")}
    shapes: list[Shape] = [Text(_WIDTH / 2, _BOTTOM + 0.12, hint, 0.2, FAINT, "middle")]
    for (x, y), (colour, name, note) in tiles.items():
        shapes += [
            Rect(x - 0.48, y - 0.48, 0.96, 0.96, colour),
            Text(x, y - 0.12 if note else y, name, 0.21, LABEL, "middle"),
        ]
        if note:
            shapes.append(Text(x, y + 0.16, note, 0.19, FAINT, "middle"))
    return shapes
