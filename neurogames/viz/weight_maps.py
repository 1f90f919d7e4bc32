"""A dense network as a map of weights for each pair of layers: a row a source, and a column a target."""

import numpy as np

from neurogames.encodings import Diagram
from neurogames.shapes import Circle, Rect, Shape, Text
from neurogames.viz.colours import FAINT, INK, MUTED, PAPER, signed
from neurogames.viz.drawn import HEADING_HEIGHT, MARGIN, NOTE_SIZE, DrawnNetwork, Names, framed
from neurogames.viz.fonts import text_width
from neurogames.viz.layering import columns_of

MOST_DRAWN_LINKS, MOST_DRAWN_DELAYED_LINKS = 300, 30
MOST_CELLS = 128
"""Along one side of a map. A wider layer shows its first nodes."""
_LEAST_DENSITY = 0.4
_NAMED_CELL = 14
_GAP = 36


def suits_weight_maps(diagram: Diagram) -> bool:
    """Returns whether there are too many links to follow, and they fill their blocks."""
    if len(diagram.weight) <= MOST_DRAWN_LINKS and diagram.delayed.sum() <= MOST_DRAWN_DELAYED_LINKS:
        return False
    column = np.array(columns_of(diagram))
    sizes = np.bincount(column)
    blocks = np.unique(np.column_stack([column[diagram.source], column[diagram.target]]), axis=0)
    return bool(len(diagram.weight) >= _LEAST_DENSITY * sizes[blocks].prod(axis=1).sum())


def draw_weight_maps(diagram: Diagram, names: Names, title: str, one_hidden_layer: bool = False) -> DrawnNetwork:
    roles = ("input", "hidden", "output")
    column = np.array([roles.index(node.role) for node in diagram.nodes] if one_hidden_layer else columns_of(diagram))
    last = int(column.max())
    layer_names = ["inputs", *(f"hidden {layer}" for layer in range(1, last)), "outputs"]
    largest = float(np.abs(diagram.weight).max(initial=1e-9))
    labels = names.labels()
    shapes: list[Shape] = []
    lamps: dict[int, Circle] = {}
    left, top, bottom = float(MARGIN), HEADING_HEIGHT + 36.0, 0.0
    for start, end in sorted(set(zip(column[diagram.source].tolist(), column[diagram.target].tolist(), strict=True))):
        in_block = (column[diagram.source] == start) & (column[diagram.target] == end)
        sources, targets = np.flatnonzero(column == start), np.flatnonzero(column == end)
        weights = np.zeros((len(sources), len(targets)))
        cells = (
            np.searchsorted(sources, diagram.source[in_block]),
            np.searchsorted(targets, diagram.target[in_block]),
        )
        weights[cells] = diagram.weight[in_block]
        size = f"{len(sources)} x {len(targets)}"
        if max(weights.shape) > MOST_CELLS:
            size += f", first {MOST_CELLS}"
        rows, shown = sources, weights
        if end == last and start != 0:  # Turned, so that the outputs' names can be written level.
            rows, shown = targets, weights.T
        rows, shown = rows[:MOST_CELLS], shown[:MOST_CELLS, :MOST_CELLS]
        is_named = bool(rows[0] < len(labels))
        row_height = _NAMED_CELL if is_named else _cell(len(rows))
        cell_width = _cell(shown.shape[1])

        heading = f"{layer_names[start]} to {layer_names[end]}"
        if diagram.delayed[in_block].all():
            heading += ", last step"
        shapes += [Text(left, top - 28, heading, 12, INK), Text(left, top - 13, size, NOTE_SIZE, MUTED)]
        x = left + (max(text_width(labels[node], NOTE_SIZE) for node in rows) + 6 if is_named else 0)
        for row, node in enumerate(rows.tolist()):
            y = top + (row + 0.5) * row_height
            if is_named:
                shapes.append(Text(x - 6, y, labels[node], NOTE_SIZE, INK, "end"))
            radius = min(row_height / 2 - 0.5, 5)
            shapes.append(Circle(x + 5, y, radius, FAINT))
            lamps.setdefault(node, Circle(x + 5, y, radius, PAPER))
        x += 14
        for (row, place), weight in np.ndenumerate(shown):
            colour = signed(weight / largest)
            shapes.append(Rect(x + place * cell_width, top + row * row_height, cell_width, row_height, colour))
        bottom = max(bottom, top + len(rows) * row_height)
        left = (
            max(
                x + shown.shape[1] * cell_width,
                left + text_width(heading, 12),
                left + text_width(size, NOTE_SIZE),
            )
            + _GAP
        )
    shapes += _colour_bar(largest, bottom + 24)
    return DrawnNetwork(framed(diagram, title, shapes, left - _GAP + MARGIN, bottom + 24 + MARGIN), lamps)


def _cell(count: int) -> int:
    return int(np.clip(320 // count, 3, _NAMED_CELL))


def _colour_bar(largest: float, y: float) -> list[Shape]:
    low = Text(MARGIN, y, f"weight {-largest:+.2g}", NOTE_SIZE, MUTED)
    left = MARGIN + text_width(low.text, NOTE_SIZE) + 6
    steps = [Rect(left + 5 * step, y - 5, 5, 10, signed(step / 12 - 1)) for step in range(25)]
    return [low, *steps, Text(left + 131, y, f"{largest:+.2g}", NOTE_SIZE, MUTED)]
