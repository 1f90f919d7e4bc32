"""Where a painted network's nodes are: from the game, from a user's file, or else on a line."""

import math
from typing import NamedTuple

import numpy as np

from neurogames.errors import UserError, quote
from neurogames.sims.geometry import Geometry, Place, grid

Sheet = tuple[Place, ...]
MAX_PLANES = 64
_SECTIONS = ("inputs", "hidden", "outputs")


class Substrate(NamedTuple):
    """Only the inputs have planes."""

    inputs: Sheet
    hidden: tuple[Sheet, ...]
    outputs: Sheet

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        return self.inputs, *self.hidden, self.outputs

    @property
    def planes(self) -> list[int]:
        return sorted({place.plane for place in self.inputs})


def make_substrate(inputs: int, outputs: int, geometry: Geometry | None, sides: list[int], text: str) -> Substrate:
    """Lays out the substrate. A user's `text` comes first, then the game's geometry."""
    given = parse(text)
    game = geometry or Geometry((), ())
    substrate = Substrate(
        given.inputs or game.features or _line(inputs, -1.0),
        given.hidden or tuple(grid(side, side) for side in sides),
        given.outputs or (game.actions if len(game.actions) == outputs else _line(outputs, 1.0 * (outputs > 1))),
    )
    for what, sheet, wanted in (("inputs", substrate.inputs, inputs), ("outputs", substrate.outputs, outputs)):
        if len(sheet) != wanted:
            raise UserError(f"encoding.substrate places {len(sheet):,} {what}, but this task has {wanted:,}.")
    return substrate


def _line(count: int, y: float) -> Sheet:
    return tuple(Place(x, y) for x in (np.linspace(-1, 1, count).tolist() if count > 1 else [0.0]))


def parse(text: str) -> Substrate:
    """Parses a substrate file: a section's name on a line, then a line for each of its nodes.

    Sections that are left out are empty.
    """
    sections: list[tuple[str, list[Place]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].lower().replace(",", " ").split()
        name = " ".join(words).strip("[]: ")
        if name in _SECTIONS:
            if name != "hidden" and name in dict(sections):
                raise UserError(f"the substrate has a second section of {name} in line {number}.")
            sections.append((name, []))
        elif words and not sections:
            raise UserError(f"the substrate must begin with inputs, hidden or outputs, not {quote(line.strip())}.")
        elif words:
            sections[-1][1].append(_place(words, sections[-1][0] == "inputs", number))
    if empty := [name for name, places in sections if not places]:
        raise UserError(f"the substrate's section {empty[0]} has no nodes.")
    inputs, outputs = (tuple(dict(sections).get(name, ())) for name in ("inputs", "outputs"))
    return Substrate(inputs, tuple(tuple(places) for name, places in sections if name == "hidden"), outputs)


def _place(words: list[str], has_planes: bool, line: int) -> Place:
    try:
        x, y, plane = map(float, words if has_planes and len(words) == 3 else [*words, "0"])
    except ValueError:
        x = y = plane = math.nan
    if not (abs(x) <= 1 and abs(y) <= 1 and plane in range(MAX_PLANES)):
        wanted = "x and y between -1 and 1"
        if has_planes:
            wanted += f", and optionally a plane from 0 to {MAX_PLANES - 1}"
        raise UserError(f"line {line} of the substrate must be {wanted}, not {quote(' '.join(words))}.")
    return Place(x, y, int(plane))
