"""MENACE's matchboxes: each a small board, with the beads of each move on its square."""

import math

import numpy as np

from neurogames.encodings.matchboxes import BeadTable, code, matchboxes
from neurogames.shapes import Circle, Line, Rect, Scene, Shape, Text
from neurogames.types import OwnGenomes
from neurogames.viz.colours import FAINT, INK, MUTED, PAPER, SERIES, blend
from neurogames.viz.drawn import HEADING_HEIGHT, LABEL_SIZE, MARGIN

_SQUARE, _GAP, _ACROSS, _TITLE_HEIGHT = 28, 14, 8, 24
_MOST_OF_A_MOVE = 2 * _ACROSS
_NOTE = "The boxes whose beads have changed most. A disc's area is the chance of that colour, and its number the beads."


def draw_beads(table: BeadTable, genome: OwnGenomes, title: str) -> Scene:
    positions, colours = matchboxes()
    beads, first = (table.decode(one)[0] for one in (genome, table.space.genomes(np.zeros((1, table.space.size)))))
    colours, marks = colours[code(positions)], np.count_nonzero(positions, axis=1)
    change = (np.abs(beads - first)[colours] * (positions == 0)).sum(axis=1)
    shapes: list[Shape] = [Text(MARGIN, MARGIN, title, 15, INK), Text(MARGIN, MARGIN + 20, _NOTE, 12, MUTED)]
    top, pitch = HEADING_HEIGHT, 3 * _SQUARE + _GAP
    for move in np.unique(marks[change > 0]).tolist() or [0]:
        boxes = np.flatnonzero(marks == move)
        shown = boxes[np.argsort(-change[boxes], kind="stable")[:_MOST_OF_A_MOVE]]
        heading = f"Move {move + 1} of the game: {len(shown)} of {len(boxes)} box{'es' if len(boxes) > 1 else ''}"
        shapes.append(Text(MARGIN, top + _TITLE_HEIGHT / 2, heading, LABEL_SIZE, INK))
        for index, box in enumerate(shown):
            corner = MARGIN + index % _ACROSS * pitch, top + _TITLE_HEIGHT + index // _ACROSS * pitch
            shapes += _box(positions[box] * (-1) ** move, colours[box], beads, *corner)
        top += _TITLE_HEIGHT + math.ceil(len(shown) / _ACROSS) * pitch
    return Scene(2 * MARGIN + _ACROSS * pitch - _GAP, top - _GAP + MARGIN, PAPER, tuple(shapes))


def _box(crosses: np.ndarray, colours: np.ndarray, beads: np.ndarray, left: float, top: float) -> list[Shape]:
    """Draws one matchbox.

    `crosses` is 1 for a cross and -1 for a nought. A colour is shown on the first of its squares.
    """
    total, reach = max(beads[np.unique(colours[crosses == 0])].sum(), 1e-9), _SQUARE / 4
    shapes: list[Shape] = []
    for square, (mark, colour) in enumerate(zip(crosses, colours, strict=True)):
        x, y = left + (square % 3 + 0.5) * _SQUARE, top + (square // 3 + 0.5) * _SQUARE
        shapes.append(Rect(x - _SQUARE / 2, y - _SQUARE / 2, _SQUARE - 1, _SQUARE - 1, FAINT))
        if mark > 0:
            shapes += [Line(((x - reach, y - tilt), (x + reach, y + tilt)), 2, INK) for tilt in (reach, -reach)]
        elif mark < 0:
            shapes += [Circle(x, y, reach + 1.5, INK), Circle(x, y, reach - 0.5, FAINT)]
        elif colour not in colours[:square]:
            shapes.append(
                Circle(x, y, (_SQUARE / 2 - 1) * math.sqrt(beads[colour] / total), blend(SERIES[1], PAPER, 0.4))
            )
            count = round(float(beads[colour]))
            shapes.append(Text(x, y, f"{count / 1000:.0f}k" if count > 9999 else str(count), 10, INK, "middle"))
    return shapes
