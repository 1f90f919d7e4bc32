"""A marker-based ring, cut open at its first start marker and wrapped into rows."""

import itertools
import math

import numpy as np

from neurogames.encodings.marker.chromosome import Role
from neurogames.shapes import Rect, Scene, Shape, Text
from neurogames.viz.colours import FAINT, INK, MUTED, PAPER, SERIES
from neurogames.viz.drawn import HEADING_HEIGHT, MARGIN, NOTE_SIZE

_WIDTH, _ROW, _KEY_ROW = 400, 14, 18
_LOOKS = {
    Role.START: (INK, "start marker"),
    Role.HEADER: (SERIES[4], "label and initial state"),
    Role.INPUT_LINK: (SERIES[5], "links from inputs"),
    Role.INNER_LINK: (SERIES[6], "links from neurons"),
    Role.OUTPUT_LINK: (SERIES[2], "links to outputs"),
    Role.END: (SERIES[1], "end marker"),
    Role.UNUSED: (FAINT, "not read"),
}


def draw_chromosome(roles: np.ndarray) -> Scene:
    across = 50 if len(roles) <= 2000 else 100
    cell, note = _WIDTH / across, f"{len(roles):,} genes, {np.mean(roles != Role.UNUSED):.0%} of them read"
    shapes: list[Shape] = [Text(MARGIN, MARGIN, "Chromosome", 15, INK), Text(MARGIN, MARGIN + 20, note, 12, MUTED)]
    for (row, role), run in itertools.groupby(range(len(roles)), lambda gene: (gene // across, Role(roles[gene]))):
        genes = list(run)
        x, y = MARGIN + genes[0] % across * cell, HEADING_HEIGHT + row * _ROW
        shapes.append(Rect(x, y, len(genes) * cell, _ROW - 3, _LOOKS[role][0]))
    top = HEADING_HEIGHT + math.ceil(len(roles) / across) * _ROW + _KEY_ROW
    for index, (colour, meaning) in enumerate(_LOOKS.values()):
        x, y = MARGIN + index // 4 * _WIDTH / 2, top + index % 4 * _KEY_ROW
        shapes += [Rect(x, y - 5, 10, 10, colour), Text(x + 16, y, meaning, NOTE_SIZE, MUTED)]
    return Scene(_WIDTH + 2 * MARGIN, top + 3 * _KEY_ROW + MARGIN, PAPER, tuple(shapes))
