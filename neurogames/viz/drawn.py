"""A drawn network, and its heading and key."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from neurogames.encodings import Diagram
from neurogames.shapes import Circle, Scene, Shape, Text
from neurogames.viz.colours import INK, MUTED, PAPER, signed
from neurogames.viz.fonts import text_box

MARGIN = 20
HEADING_HEIGHT = 58
LABEL_SIZE = 13
NOTE_SIZE = 11
_LONGEST_NAME = 40


class Names(NamedTuple):
    inputs: Sequence[str]
    outputs: Sequence[str]

    def labels(self) -> list[str]:
        """Returns the labels in a diagram's order, cut to a length that leaves room for the network."""
        names = (*self.inputs, *self.outputs)
        return [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..." for name in names]


class DrawnNetwork(NamedTuple):
    scene: Scene
    lamps: dict[int, Circle]  # where each node shows its value
    notes: Mapping[int, str] = MappingProxyType({})  # what a shape says under the pointer, by its place in the scene

    def lit(self, values: np.ndarray) -> tuple[Circle, ...]:
        """Returns shapes to draw over the scene, for values in the diagram's order."""
        return tuple(lamp._replace(colour=signed(float(values[node]))) for node, lamp in self.lamps.items())


def describe(diagram: Diagram) -> str:
    """Returns a caption such as "3 hidden nodes, 41 links (2 recurrent); tanh"."""
    hidden, links, delayed = diagram.hidden, len(diagram.weight), int(diagram.delayed.sum())
    text = "1 hidden node" if hidden == 1 else f"{hidden or 'no'} hidden nodes"
    text += ", 1 link" if links == 1 else f", {links:,} links"
    if delayed:
        text += f" ({delayed:,} recurrent)"
    used = {role: {node.activation for node in diagram.nodes if node.role == role} for role in ("hidden", "output")}
    if len(everywhere := used["hidden"] | used["output"]) == 1:
        return f"{text}; {min(everywhere)}"
    if all(len(names) == 1 for names in used.values()):
        return f"{text}; {min(used['hidden'])}, {min(used['output'])} outputs"
    return text


def framed(diagram: Diagram, title: str, shapes: list[Shape], width: float, height: float) -> Scene:
    """Returns the scene with its heading, widened where text needs it."""
    heading = [Text(MARGIN, MARGIN, title, 15, INK), Text(MARGIN, MARGIN + 20, describe(diagram), 12, MUTED)]
    labels = [shape for shape in (*heading, *shapes) if isinstance(shape, Text)]
    return Scene(max(width, *(text_box(label)[2] + MARGIN for label in labels)), height, PAPER, (*shapes, *heading))
