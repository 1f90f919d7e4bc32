"""A painted network in space: where its nodes are, and the patterns of its weights."""

import math

import numpy as np

from neurogames.encodings.substrate.layout import Sheet
from neurogames.encodings.substrate.network import SubstrateNetwork
from neurogames.shapes import Circle, Rect, Scene, Shape, Text
from neurogames.viz.colours import FAINT, INK, MUTED, PAPER, signed
from neurogames.viz.drawn import HEADING_HEIGHT, MARGIN, NOTE_SIZE
from neurogames.viz.render import placed

MOST_PATTERNS = 16
_SIDE, _GAP, _CAPTION, _ACROSS = 170, 24, 20, 4
_PATTERN_NOTE = "The weights into the node at the dot, shown where they come from: blue positive, orange negative."

Panel = tuple[str, list[Shape]]
"""A caption, and shapes within a square of `_SIDE` at the origin."""


def draw_substrate(network: SubstrateNetwork) -> Scene:
    sheets = {patch.name.partition(" to ")[0]: patch.sources for patch in network.patches if " to " in patch.name}
    sheets["outputs"] = network.substrate.outputs
    panels = [(f"{name}: {len(sheet):,}", _cells(sheet, [MUTED] * len(sheet), 0.6)) for name, sheet in sheets.items()]
    return _sheet(
        panels,
        "Substrate",
        "Each layer's nodes in the square from -1 to 1. Every node can link to all of the next layer.",
    )


def draw_patterns(network: SubstrateNetwork, weights: dict[str, np.ndarray]) -> Scene:
    """Draws the weight patterns. `weights` are one genome's."""
    patches = [patch for patch in network.patches if not patch.leaf.startswith("biases")][:MOST_PATTERNS]
    panels = []
    for patch in patches:
        shown = min(max(2 * _ACROSS // len(patches), 1), len(patch.targets))
        for target in np.linspace(0, len(patch.targets), 2 * shown + 1)[1::2].astype(int):
            column = weights[patch.leaf][patch.rows, target] / network.largest_weight
            x, y = _spot(*patch.targets[target][:2], _cell(patch.sources))
            dot = [Circle(x, y, 4.5, PAPER), Circle(x, y, 3, INK)]
            panels.append(
                (patch.name, [*_cells(patch.sources, [signed(weight) for weight in column.tolist()], 1), *dot])
            )
    return _sheet(panels, "Weight patterns", _PATTERN_NOTE)


def _cell(sheet: Sheet) -> float:
    distinct = max(len({round(place[axis], 6) for place in sheet}) for axis in (0, 1))
    return _SIDE / max(distinct, 3)


def _spot(x: float, y: float, cell: float) -> tuple[float, float]:
    """Cells at the very edge are moved in, so that they stay inside the panel."""
    low, high = cell / 2, _SIDE - cell / 2
    return min(max((x + 1) * _SIDE / 2, low), high), min(max((y + 1) * _SIDE / 2, low), high)


def _cells(sheet: Sheet, colours: list[str], fill: float) -> list[Shape]:
    cell = _cell(sheet)
    side = min(fill * cell, cell - 0.5) if fill == 1 else min(fill * cell, 12)
    spots = (_spot(place.x, place.y, cell) for place in sheet)
    return [Rect(x - side / 2, y - side / 2, side, side, colour) for (x, y), colour in zip(spots, colours, strict=True)]


def _sheet(panels: list[Panel], title: str, note: str) -> Scene:
    shapes: list[Shape] = [Text(MARGIN, MARGIN, title, 15, INK), Text(MARGIN, MARGIN + 20, note, 12, MUTED)]
    step = _SIDE + _GAP
    for index, (caption, content) in enumerate(panels):
        left, top = MARGIN + index % _ACROSS * step, HEADING_HEIGHT + _CAPTION + index // _ACROSS * (step + 8)
        shapes += [Text(left, top - _CAPTION / 2, caption, NOTE_SIZE, INK)]
        shapes += placed(Scene(_SIDE, _SIDE, FAINT, tuple(content)), left, top)
    height = HEADING_HEIGHT + math.ceil(len(panels) / _ACROSS) * (step + 8) + 8
    return Scene(2 * MARGIN + _ACROSS * step - _GAP, height, PAPER, tuple(shapes))
