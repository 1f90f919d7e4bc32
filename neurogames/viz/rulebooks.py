"""Fuzzy controllers and utility AIs, as what they say."""

import textwrap

from neurogames.encodings.fuzzy import FuzzySystem
from neurogames.encodings.fuzzy.controller import SELECTOR
from neurogames.encodings.utility import UtilityAi
from neurogames.encodings.utility.wording import sentence
from neurogames.shapes import Circle, Scene, Shape, Text
from neurogames.types import OwnGenomes
from neurogames.viz.colours import INK, MUTED, PAPER
from neurogames.viz.drawn import HEADING_HEIGHT, LABEL_SIZE, MARGIN, DrawnNetwork
from neurogames.viz.fonts import text_box

_LINE, _LAMP, _INDENT = 18, 10, 32
_MOST_LINES, _LONGEST = 8, 72


def draw_fuzzy(system: FuzzySystem, genome: OwnGenomes, title: str) -> DrawnNetwork:
    """Draws each behaviour with its lamp and the selector's rules for it, or a lone behaviour with its own rules.

    With only one, its own rules.
    """
    controller = system.controller(genome)
    selector = controller.table(SELECTOR)
    blocks = {}
    for name in controller.behaviours:
        rules = [rule for rule in selector if rule.conclusion.name == name] if selector else controller.table(name)
        blocks[name] = [
            line for rule in rules if rule.weight for line in str(rule).replace(" and ", "\n    and ").split("\n")
        ]
    note = "{} rules with {} conditions. The behaviour in charge is lit.".format(*system.size(genome))
    return _drawn(title, note, blocks, first_lamp=system.inputs + system.outputs)


def draw_scorers(ai: UtilityAi, genome: OwnGenomes, title: str) -> DrawnNetwork:
    blocks = {task: [*map(sentence, slots)] for task, slots in ai.space.scorers(genome).items() if slots}
    return _drawn(title, "{} scorers with {} considerations".format(*ai.size(genome)), blocks)


def _drawn(title: str, note: str, blocks: dict[str, list[str]], first_lamp: int | None = None) -> DrawnNetwork:
    shapes: list[Shape] = [Text(MARGIN, MARGIN, title, 15, INK), Text(MARGIN, MARGIN + 20, note, 12, MUTED)]
    lamps, y, left = {}, HEADING_HEIGHT + _LINE, MARGIN + _INDENT * (first_lamp is not None)
    for index, (name, lines) in enumerate(blocks.items()):
        if first_lamp is not None:
            lamps[first_lamp + index] = lamp = Circle(MARGIN + _LAMP, y, _LAMP, PAPER)
            shapes += [lamp._replace(radius=_LAMP + 1.5, colour=MUTED), lamp]
        shapes.append(Text(left, y, name, 16, INK))
        if len(lines) > _MOST_LINES:
            lines = [*lines[: _MOST_LINES - 1], f"and {len(lines) - _MOST_LINES + 1} more lines"]
        for line in lines:
            for part in textwrap.wrap(line, _LONGEST, subsequent_indent="    ", max_lines=3, placeholder=" ..."):
                y += _LINE
                shapes.append(
                    Text(left + 4 * (len(part) - len(part.lstrip())), y + 2, part.lstrip(), LABEL_SIZE, MUTED)
                )
        y += _LINE + 12
    width = max(text_box(shape)[2] for shape in shapes if isinstance(shape, Text)) + MARGIN
    return DrawnNetwork(Scene(width, y, PAPER, tuple(shapes)), lamps)
