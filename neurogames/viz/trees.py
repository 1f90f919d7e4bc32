"""Expression trees, one under another, each with its root on top."""

from collections.abc import Sequence

from neurogames.encodings.gp.program import label
from neurogames.encodings.gp.trees import Tree, levels
from neurogames.shapes import Line, Rect, Scene, Shape, Text
from neurogames.viz.colours import FAINT, INK, MUTED, PAPER, POSITIVE, blend
from neurogames.viz.drawn import HEADING_HEIGHT, LABEL_SIZE, MARGIN, NOTE_SIZE, Names
from neurogames.viz.fonts import text_width

MOST_TREES = 12
_LEVEL, _BOX, _PADDING, _GAP = 36, 20, 5, 6


def draw_trees(trees: Sequence[Tree], names: Names, title: str) -> Scene:
    note = f"{sum(map(len, trees)):,} nodes"
    if len(trees) > MOST_TREES:
        note += f"; the first {MOST_TREES} of {len(trees)} trees"
    shapes: list[Shape] = [Text(MARGIN, MARGIN, title, 15, INK), Text(MARGIN, MARGIN + 20, note, 12, MUTED)]
    top, right = float(HEADING_HEIGHT), MARGIN + text_width(title, 15)
    inputs = names.labels()[: len(names.inputs)]
    for tree, output in zip(trees[:MOST_TREES], names.outputs, strict=False):
        depths, texts = levels(tree), [label(gene, inputs) for gene in tree]
        middles, width = _middles(depths, [text_width(text, NOTE_SIZE) + 2 * _PADDING for text in texts])
        spots = [(MARGIN + x, top + depth * _LEVEL) for x, depth in zip(middles, depths, strict=True)]
        shapes.append(Text(MARGIN, top + 10, output, LABEL_SIZE, INK))
        shapes += [Line((spots[parent], spots[child]), 1, MUTED) for child, parent in _parents(depths).items()]
        functions = set(_parents(depths).values())
        for node, (text, (x, y)) in enumerate(zip(texts, spots, strict=True)):
            half, colour = (
                text_width(text, NOTE_SIZE) / 2 + _PADDING,
                blend(PAPER, POSITIVE, 0.25) if node in functions else FAINT,
            )
            shapes += [Rect(x - half, y - _BOX / 2, 2 * half, _BOX, colour), Text(x, y, text, NOTE_SIZE, INK, "middle")]
        top += max(depths) * _LEVEL + _BOX
        right = max(right, MARGIN + width, MARGIN + text_width(output, LABEL_SIZE))
    return Scene(right + MARGIN, top + MARGIN / 2, PAPER, tuple(shapes))


def _parents(depths: list[int]) -> dict[int, int]:
    latest: dict[int, int] = {}
    parents = {}
    for node, depth in enumerate(depths):
        latest[depth] = node
        if depth > 1:
            parents[node] = latest[depth - 1]
    return parents


def _middles(depths: list[int], widths: list[float]) -> tuple[list[float], float]:
    """Returns each node's x, and the tree's width. A subtree gets a strip of its own, with its root in the middle."""
    parents, needed = _parents(depths), [0.0] * len(depths)
    for node in reversed(range(len(depths))):
        needed[node] = max(needed[node], widths[node] + _GAP)
        if node:
            needed[parents[node]] += needed[node]
    free, middles = [0.0] * len(depths), []
    for node in range(len(depths)):
        if node:
            free[node] = free[parents[node]]
            free[parents[node]] += needed[node]
        middles.append(free[node] + needed[node] / 2)
    return middles, needed[0]
