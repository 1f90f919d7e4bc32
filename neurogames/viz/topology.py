"""A network as nodes and links, from inputs on the left to outputs on the right."""

import itertools
import math

import numpy as np

from neurogames.encodings import Diagram
from neurogames.encodings.contract import Node
from neurogames.shapes import Circle, Line, Point, Polygon, Scene, Shape, Text
from neurogames.viz.colours import INK, MUTED, PAPER, SERIES, blend, signed
from neurogames.viz.drawn import HEADING_HEIGHT, LABEL_SIZE, MARGIN, NOTE_SIZE, DrawnNetwork, Names, framed
from neurogames.viz.fonts import text_width
from neurogames.viz.layering import Layering, lay_out
from neurogames.viz.render import placed
from neurogames.viz.weight_maps import MOST_CELLS, draw_weight_maps, suits_weight_maps

MOST_INPUTS, SHOWN_INPUTS = 64, 20
RADIUS = 9
NODE_ROOM, LOOPED_NODE_ROOM, BEND_ROOM = 32, 50, 6
_CURVE = np.linspace(0, 1, 19)
_KEY_ROW = 18


def draw_network(diagram: Diagram, names: Names, title: str) -> DrawnNetwork:
    """Draws a network. A wide network is drawn with just the inputs that it heeds most."""
    kept = _shown_nodes(diagram, len(names.inputs))
    if len(kept) == len(diagram.nodes) or (len(names.inputs) <= MOST_CELLS and suits_weight_maps(diagram)):
        return _draw_whole(diagram, names, title)
    inputs = [names.inputs[node] for node in kept if node < len(names.inputs)]
    links = np.isin(diagram.source, kept)
    ends = np.searchsorted(kept, diagram.source[links]), np.searchsorted(kept, diagram.target[links])
    part = Diagram(tuple(diagram.nodes[node] for node in kept), *ends, diagram.weight[links], diagram.delayed[links])
    heading = f"{title}: the {len(inputs)} most heeded of {len(names.inputs)} inputs"
    scene, lamps, notes = _draw_whole(part, Names(inputs, names.outputs), heading)
    return DrawnNetwork(scene, {int(kept[node]): lamp for node, lamp in lamps.items()}, notes)


def _shown_nodes(diagram: Diagram, inputs: int) -> np.ndarray:
    nodes = np.arange(len(diagram.nodes))
    if inputs <= MOST_INPUTS:
        return nodes
    heed = np.bincount(diagram.source, np.abs(diagram.weight), minlength=inputs)[:inputs]
    ranked = np.argsort(-heed, kind="stable")[: np.clip(np.count_nonzero(heed), 1, SHOWN_INPUTS)]
    return np.append(np.sort(ranked), nodes[inputs:])


def _draw_whole(diagram: Diagram, names: Names, title: str) -> DrawnNetwork:
    if suits_weight_maps(diagram):
        return draw_weight_maps(diagram, names, title)
    labels = names.labels()
    widths = [text_width(label, LABEL_SIZE) for label in labels]
    left = MARGIN + max(widths[: len(names.inputs)]) + 2 * RADIUS
    layering = lay_out(diagram)
    spots, right, bottom = _spots(layering, diagram, left)

    largest = float(np.abs(diagram.weight).max(initial=1e-9))
    shapes: list[Shape] = []
    notes: dict[int, str] = {}
    titles = [*labels, *(f"hidden node {number}" for number in range(1, diagram.hidden + 1))]
    for edge in np.argsort(np.abs(diagram.weight)).tolist():
        path = [spots[vertex] for vertex in layering.routes[edge]]
        link = _link(path, float(diagram.weight[edge]) / largest, bool(diagram.delayed[edge]))
        notes |= dict.fromkeys(range(len(shapes), len(shapes) + len(link)), _link_note(diagram, edge, titles))
        shapes += link

    rings = _ring_colours(diagram)
    for index, node in enumerate(diagram.nodes):
        x, y = spots[index]
        notes[len(shapes)] = _node_note(node, titles[index])
        shapes += _node(x, y, rings.get(node.activation, MUTED))
        if node.role == "input":
            shapes.append(Text(x - RADIUS - 6, y, labels[index], LABEL_SIZE, INK, "end"))
        elif node.role == "output":
            gap = 28 if diagram.delayed.any() else 6
            shapes.append(Text(x + RADIUS + gap, y, labels[index], LABEL_SIZE, INK))
    key, bottom = _key(diagram, largest, rings, bottom + _KEY_ROW, right)
    lamps = {index: Circle(*spots[index], RADIUS - 2.5, PAPER) for index in range(len(diagram.nodes))}
    return DrawnNetwork(framed(diagram, title, shapes + key, right + MARGIN, bottom + MARGIN), lamps, notes)


def _link_note(diagram: Diagram, edge: int, titles: list[str]) -> str:
    delay = ", from the last step" if diagram.delayed[edge] else ""
    return (
        f"{titles[diagram.source[edge]]} to {titles[diagram.target[edge]]}: weight {diagram.weight[edge]:+.3g}{delay}"
    )


def _node_note(node: Node, title: str) -> str:
    if node.role == "input":
        return f"Input {title}"
    title = f"Output {title}" if node.role == "output" else title.capitalize()
    function = "" if node.activation == "identity" else f"{node.activation} of "
    response = "" if node.response == 1 else f"{node.response:.3g} times "
    return f"{title}: {function}{response}the {node.aggregation} of its links, with bias {node.bias:+.3g}"


def _spots(layering: Layering, diagram: Diagram, left: float) -> tuple[dict[int, Point], float, float]:
    """Returns where each vertex goes, and the right and bottom edges of them all."""
    node_room = LOOPED_NODE_ROOM if (diagram.source == diagram.target).any() else NODE_ROOM
    rooms = [np.where(np.array(members) < len(diagram.nodes), node_room, BEND_ROOM) for members in layering.columns]
    height = max(100, *(room.sum() for room in rooms))
    gaps = len(rooms) - 1
    gap = float(np.clip(max(1.1 * height, 300) / gaps, np.clip(1600 / gaps, 34, 85), 300))
    widths = np.full(gaps, gap)
    widths[[0, -1]] = max(gap, min(height / 5, 160))  # Most links fan out of the inputs or into the outputs.
    across = (left + np.concatenate([[0], np.cumsum(widths)])).tolist()
    spots: dict[int, Point] = {}
    for place, (members, room) in enumerate(zip(layering.columns, rooms, strict=True)):
        middles = (np.cumsum(room) - room / 2) * height / room.sum()
        spots |= {
            vertex: (across[place], HEADING_HEIGHT + 12 + y)
            for vertex, y in zip(members, middles.tolist(), strict=True)
        }
    return spots, across[-1], HEADING_HEIGHT + 12 + height


def _node(x: float, y: float, ring: str, radius: float = RADIUS) -> list[Shape]:
    return [Circle(x, y, radius, ring), Circle(x, y, radius - 2.5, PAPER)]


def _ring_colours(diagram: Diagram) -> dict[str, str]:
    """Returns a colour for each activation, where there are several."""
    used = sorted({node.activation for node in diagram.nodes if node.activation})
    palette = (INK, *SERIES[2:], *SERIES[:2])
    shades = [blend(colour, PAPER, share) for share in (0, 0.55) for colour in palette]
    return dict(zip(used, itertools.cycle(shades)))


def _link(path: list[Point], weight: float, delayed: bool) -> list[Shape]:
    """Draws one link.

    `weight` is between -1 and 1. A delayed link is dashed and has an arrow, since it may run backwards.
    """
    colour, width = signed(weight, floor=0.25), 0.6 + 2.6 * abs(weight)
    points = _trace(path, bowed=delayed)
    if not delayed:
        return [Line(tuple(map(tuple, points.tolist())), width, colour)]
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])

    def at(distance: float) -> Point:
        return float(np.interp(distance, along, points[:, 0])), float(np.interp(distance, along, points[:, 1]))

    tip_distance = along[-1] - RADIUS
    dashes = [
        Line((at(start), at(start + 3), at(start + 6)), width, colour)
        for start in np.arange(RADIUS, tip_distance - 10, 9)
    ]
    tip, (x, y) = at(tip_distance), at(tip_distance - 9)
    across = 0.45 * (y - tip[1]), 0.45 * (tip[0] - x)
    return [*dashes, Polygon((tip, (x + across[0], y + across[1]), (x - across[0], y - across[1])), colour)]


def _trace(path: list[Point], bowed: bool) -> np.ndarray:
    (x, y), (end_x, end_y) = path[0], path[-1]
    if (x, y) == (end_x, end_y):  # A self-loop: a circle at the node's upper right.
        angles = np.linspace(0.75 * math.pi, 2.75 * math.pi, 25)
        return np.column_stack([x + 9 + 12.7 * np.cos(angles), y - 9 + 12.7 * np.sin(angles)])
    if x == end_x:  # Within a column: downwards on the right, upwards on the left.
        reach = math.copysign(min(14 + abs(end_y - y) / 4, 60), end_y - y)
        return np.column_stack([x + reach * np.sin(math.pi * _CURVE), y + (end_y - y) * _CURVE])
    ease = _CURVE * _CURVE * (3 - 2 * _CURVE)
    bow = 12 * np.sin(math.pi * _CURVE) ** 2 * (bowed and end_x < x)
    hops = [
        np.column_stack([a[0] + (b[0] - a[0]) * _CURVE, a[1] + (b[1] - a[1]) * ease + bow])
        for a, b in itertools.pairwise(path)
    ]
    return np.concatenate(hops).round(1)


def _key(diagram: Diagram, largest: float, rings: dict[str, str], y: float, right: float) -> tuple[list[Shape], float]:
    entries: list[tuple[list[Shape], str]] = []
    if len(diagram.weight):
        entries += [(_link([(0, 0), (20, 0)], sign, False), f"weight {sign * largest:+.2g}") for sign in (1, -1)]
    if diagram.delayed.any():
        entries.append(([Line(((x, 0), (x + 5, 0)), 1.5, MUTED) for x in (0, 8, 16)], "from the last step"))
    if len(rings) > 1:
        entries += [(_node(12, 0, colour, 6), name) for name, colour in rings.items()]
    shapes: list[Shape] = []
    x: float = MARGIN
    for sample, text in entries:
        width = 26 + text_width(text, NOTE_SIZE) + 16
        if x + width > max(right, 420):
            x, y = MARGIN, y + _KEY_ROW
        shapes += [
            *placed(Scene(0, 0, PAPER, tuple(sample)), x, y)[1:],
            Text(x + 26, y, text, NOTE_SIZE, MUTED),
        ]
        x += width
    return shapes, y


def contact_sheet(scenes: list[Scene], per_row: int = 3) -> Scene:
    """Arranges the scenes in a grid, at their own size."""
    width = max(scene.width for scene in scenes)
    shapes: list[Shape] = []
    top = 0.0
    for first in range(0, len(scenes), per_row):
        row = scenes[first : first + per_row]
        shapes += [shape for place, scene in enumerate(row) for shape in placed(scene, place * width, top)]
        top += max(scene.height for scene in row)
    return Scene(width * min(per_row, len(scenes)), top, PAPER, tuple(shapes))
