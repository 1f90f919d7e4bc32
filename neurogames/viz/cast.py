"""An archive as a picture: a map of styles with a square for each elite, or a front with a dot for each member."""

import itertools
import string
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from neurogames.optimizers import Archive
from neurogames.shapes import Circle, Line, Rect, Scene, Shape, Text
from neurogames.viz.colours import FAINT, INK, MUTED, NEGATIVE, PAPER, POSITIVE, blend
from neurogames.viz.numbers import number_text

_LEFT, _TOP, _SIDE = 64, 62, 420
_KEY_LEFT, _KEY_STEPS = _LEFT + _SIDE + 28, 20


class Cast(NamedTuple):
    scene: Scene
    notes: Mapping[int, str]  # by the places of shapes in the scene
    marked: list[int]  # the places of the marks of the `chosen_members`


def is_map(archive: Archive) -> bool:
    return "cell_low" in archive.measures


def pick_of(archive: Archive, member: int) -> str:
    """Returns what follows the run's folder in this member's PLAYER."""
    return f"cell={archive.measures['cell'][member]}" if is_map(archive) else f"member={member}"


def describe(archive: Archive, member: int) -> str:
    names = dict.fromkeys([*archive.axes, "score"] if "score" in archive.measures else archive.axes)
    return ", ".join(f"{_plain(name)} {number_text(float(archive.measures[name][member]))}" for name in names)


def chosen_members(archive: Archive) -> dict[str, int]:
    """Returns a few that differ, by their letters: the fittest, then a map's corners or a front's ends and middle."""
    places = np.column_stack([_shares(archive.measures[name]) for name in archive.axes])
    if is_map(archive):
        corners = itertools.product((0, 1), repeat=min(len(archive.axes), 2))
        extremes = [np.linalg.norm(places[:, :2] - corner, axis=1).argmin() for corner in corners]
    else:
        middle = np.linalg.norm(places - 0.5, axis=1).argmin()
        extremes = [*places.argmax(axis=0)[:3], middle, *places.argmin(axis=0)[:3]]
    members = list(dict.fromkeys(map(int, [archive.fitness.argmax(), *extremes])))[:5]
    return dict(zip(string.ascii_uppercase, members, strict=False))


def draw_cast(archive: Archive) -> Cast:
    """Lays the members out by the first two axes. Of those that coincide, the fittest is on top."""
    values = {"fitness": archive.fitness, **archive.measures}
    across, up = (*archive.axes, "fitness")[:2]
    shaded_by = "fitness" if is_map(archive) or len(archive.axes) < 3 else archive.axes[2]
    low = high = np.column_stack([values[across], values[up]])
    has_squares = is_map(archive) and len(archive.axes) > 1
    if has_squares:
        low, high = values["cell_low"][:, :2], values["cell_high"][:, :2]
    spare = 0.04 * (high.max(axis=0) - low.min(axis=0)) + 1e-6
    least, most = low.min(axis=0) - spare, high.max(axis=0) + spare

    def placed(points: np.ndarray) -> list[list[float]]:
        return ([_LEFT, _TOP + _SIDE] + (points - least) / (most - least) * [_SIDE, -_SIDE]).tolist()

    title = f"{len(low):,} players, " + ("each the best of its style" if is_map(archive) else "each a different trade")
    shapes = [Text(20, 20, title, 15, INK), *_axes(least, most, across, up), *_key(values[shaded_by], shaded_by)]
    notes, shades, middles = {}, _shares(values[shaded_by]), placed((low + high) / 2)
    corners = list(zip(placed(low), placed(high), strict=True))
    for member in np.argsort(archive.fitness, kind="stable").tolist():
        (left, bottom), (right, top) = corners[member]
        notes[len(shapes)] = f"{pick_of(archive, member)}\n{describe(archive, member)}"
        colour = _shade(shades[member])
        shapes.append(
            Rect(left, top, right - left, bottom - top, colour) if has_squares else Circle(left, top, 5, colour)
        )
    marked = []
    for letter, member in chosen_members(archive).items():
        x, y = middles[member]
        marked.append(len(shapes))
        notes[len(shapes)] = f"{letter}, {pick_of(archive, member)}\n{describe(archive, member)}"
        shapes += [Circle(x, y, 12, PAPER), Circle(x, y, 10.5, NEGATIVE), Text(x, y + 0.5, letter, 13, PAPER, "middle")]
    return Cast(Scene(_KEY_LEFT + 150, _TOP + _SIDE + 56, PAPER, tuple(shapes)), notes, marked)


def _plain(name: str) -> str:
    return name.replace("_", " ")


def _shares(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / (np.ptp(values) or 1)


def _shade(share: float) -> str:
    return blend(PAPER, POSITIVE, 0.15 + 1.7 * share) if share < 0.5 else blend(POSITIVE, INK, 1.4 * (share - 0.5))


def _axes(least: np.ndarray, most: np.ndarray, across: str, up: str) -> list[Shape]:
    bottom, right = _TOP + _SIDE, _LEFT + _SIDE
    shapes: list[Shape] = [
        Text(_LEFT + _SIDE / 2, bottom + 38, _plain(across), 13, INK, "middle"),
        Text(20, _TOP - 14, _plain(up), 13, INK),
    ]
    for axis, (low, high) in enumerate(zip(least.tolist(), most.tolist(), strict=True)):
        for tick in (tick for tick in map(float, MaxNLocator(6).tick_values(low, high)) if low <= tick <= high):
            along = _SIDE * (tick - low) / (high - low)
            if axis == 0:
                ends, label = ((_LEFT + along, _TOP), (_LEFT + along, bottom)), (_LEFT + along, bottom + 14)
            else:
                ends, label = ((_LEFT, bottom - along), (right, bottom - along)), (_LEFT - 6, bottom - along)
            shapes += [Line(ends, 1, FAINT), Text(*label, f"{tick:g}", 11, MUTED, "end" if axis else "middle")]
    return [*shapes, Line(((_LEFT, _TOP), (_LEFT, bottom), (right, bottom)), 1, MUTED)]


def _key(values: np.ndarray, name: str) -> list[Shape]:
    steps = [
        Rect(_KEY_LEFT, _TOP + 8 * step, 14, 8.5, _shade(1 - step / (_KEY_STEPS - 1))) for step in range(_KEY_STEPS)
    ]
    return [
        Text(_KEY_LEFT, _TOP - 14, _plain(name)[:20], 13, INK),
        *steps,
        Text(_KEY_LEFT + 20, _TOP + 5, number_text(float(values.max())), 11, MUTED),
        Text(_KEY_LEFT + 20, _TOP + 8 * _KEY_STEPS - 5, number_text(float(values.min())), 11, MUTED),
    ]
