"""Pictures of games that do not draw themselves: their features as bars, or as a grid of cells."""

from collections.abc import Sequence

import numpy as np

from neurogames.shapes import Circle, Line, Rect, Scene, Shape, Text

_BACKGROUND, _TROUGH, _LABEL = "#141826", "#262c42", "#c9cfe0"
_COLOURS = ("#5aa9ff", "#ffb347", "#7be06a", "#ff6b81", "#b98cff", "#3fe0e6", "#f1eee4", "#c98a5a")
_MOST_BARS, _LONGEST_LABEL = 24, 18
_WIDTH, _ZERO, _REACH = 16.0, 9.5, 3.5


def gauges(names: Sequence[str], values: np.ndarray, caption: str) -> Scene:
    """Draws each value as a bar. A bar is full at plus or minus one."""
    shapes: list[Shape] = [Text(0.5, 0.8, caption, 0.55, _LABEL)]
    shown = list(zip(names, np.nan_to_num(values).tolist(), strict=True))[:_MOST_BARS]
    for y, (name, value) in enumerate(shown, start=2):
        length = _REACH * min(abs(value), 1)
        shapes += [
            Text(_ZERO - _REACH - 0.3, y, name[:_LONGEST_LABEL], 0.48, _LABEL, "end"),
            Rect(_ZERO - _REACH, y - 0.3, 2 * _REACH, 0.6, _TROUGH),
            Rect(_ZERO - length * (value < 0), y - 0.3, length, 0.6, _COLOURS[value < 0]),
            Line(((_ZERO, y - 0.4), (_ZERO, y + 0.4)), 0.04, _LABEL),
            Text(_WIDTH - 0.5, y, f"{value:.2f}" if abs(value) < 1e4 else f"{value:.0e}", 0.48, _LABEL, "end"),
        ]
    if len(names) > len(shown):
        shapes.append(Text(0.5, len(shown) + 2, f"and {len(names) - len(shown):,} more", 0.48, _LABEL))
    return Scene(_WIDTH, len(shown) + 3, _BACKGROUND, tuple(shapes))


def cells(planes: np.ndarray, caption: str) -> Scene:
    """Draws [rows, columns, planes]: a disc in the colour of a cell's first plane, of those that are not all alike."""
    rows, columns, _ = planes.shape
    marks = (planes != 0) & (planes != planes[:1, :1]).any(axis=(0, 1))
    shapes: list[Shape] = [Text(0.5, 0.5, caption, columns / 22, _LABEL)]
    for row, column in np.ndindex(rows, columns):
        colour = _COLOURS[marks[row, column].argmax() % len(_COLOURS)] if marks[row, column].any() else _TROUGH
        shapes.append(Circle(column + 1, row + 1.5, 0.42, colour))
    return Scene(columns + 1, rows + 1.5, _BACKGROUND, tuple(shapes))


def observation_picture(names: Sequence[str], observation: np.ndarray, caption: str) -> Scene:
    is_grid = observation.ndim == 3 and max(observation.shape[:2]) <= 32
    return cells(observation, caption) if is_grid else gauges(names, observation.ravel().astype(float), caption)
