"""Evolved tables and regions, each drawn as a board."""

import math

import numpy as np

from neurogames.encodings.contract import BoardMap, BoardsFigure
from neurogames.shapes import Rect, Scene, Shape, Text
from neurogames.viz.colours import FAINT, INK, MUTED, PAPER, signed
from neurogames.viz.drawn import HEADING_HEIGHT, LABEL_SIZE, MARGIN, NOTE_SIZE

_SQUARE = 32
_ACROSS = 3
_LEAST_WIDTH = 520
_TITLE_HEIGHT, _GAP = 22, 26


def draw_boards(figure: BoardsFigure, title: str) -> Scene:
    maps, note = figure
    rows, columns = maps[0].values.shape
    width, height = columns * _SQUARE + _GAP, rows * _SQUARE + _TITLE_HEIGHT + _GAP
    shapes: list[Shape] = [Text(MARGIN, MARGIN, title, 15, INK), Text(MARGIN, MARGIN + 20, note, 12, MUTED)]
    for index, board in enumerate(maps):
        shapes += _board(board, MARGIN + index % _ACROSS * width, HEADING_HEIGHT + index // _ACROSS * height)
    bottom = HEADING_HEIGHT + math.ceil(len(maps) / _ACROSS) * height - _GAP
    right = max(min(_ACROSS, len(maps)) * width - _GAP, _LEAST_WIDTH)
    return Scene(2 * MARGIN + right, bottom + MARGIN, PAPER, tuple(shapes))


def _board(board: BoardMap, left: float, top: float) -> list[Shape]:
    """Draws one board. Each board has its own unit and scale of colour."""
    rows, columns = board.values.shape
    largest = max(float(np.nanmax(np.abs(board.values))), 1e-9)
    unit = 10.0 ** (math.floor(math.log10(largest)) - 1)
    shapes: list[Shape] = [
        Text(left, top + _TITLE_HEIGHT / 2, board.title, LABEL_SIZE, INK),
        Text(left + columns * _SQUARE, top + _TITLE_HEIGHT / 2, f"x {unit:g}", NOTE_SIZE, MUTED, "end"),
    ]
    top += _TITLE_HEIGHT
    shapes.append(Rect(left - 1, top - 1, columns * _SQUARE + 1, rows * _SQUARE + 1, "#c9cfd8"))
    for (row, column), value in np.ndenumerate(board.values):
        x, y = left + column * _SQUARE, top + row * _SQUARE
        shapes.append(Rect(x, y, _SQUARE - 1, _SQUARE - 1, FAINT if np.isnan(value) else signed(value / largest)))
        if not np.isnan(value):
            ink = PAPER if abs(value) > 0.65 * largest else INK
            shapes.append(Text(x + _SQUARE / 2, y + _SQUARE / 2, str(round(value / unit)), 10, ink, "middle"))
    return shapes
