"""Pac-Man's picture, one unit to a cell."""

import math

import numpy as np

from neurogames.shapes import Circle, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.pacman.state import Rules, State

WALL, FLOOR, PELLET, PACMAN, FRIGHTENED = "#27347f", "#0b0d1a", "#f3d9b1", "#ffd83b", "#5b7bff"
GHOST_COLOURS = ("#ff4b4b", "#ff9fe0", "#3fe0e6", "#ffa63d", "#7be06a", "#b98cff", "#c9c9c9", "#c98a5a")
BORDER = 0.6
CAPTION_HEIGHT = 1.2
_HEADING_ANGLES = (-math.pi / 2, math.pi / 2, math.pi, 0.0)


def draw(rules: Rules, state: State, pills: bool) -> Scene:
    height, width = state.pellets.shape
    shapes: list[Shape] = [*_corridors(np.asarray(rules.reach))]
    for y, x in np.argwhere(state.pellets).tolist():
        shapes.append(Circle(*_centre(x, y), 0.3 if pills and rules.pills[y, x] else 0.12, PELLET))
    shapes.append(_pacman(state))
    for colour, x, y in zip(GHOST_COLOURS, state.ghosts.x.tolist(), state.ghosts.y.tolist(), strict=False):
        shapes += _ghost(*_centre(x, y), FRIGHTENED if state.fright > 0 else colour)
    caption = f"tick {state.tick}   pellets {state.eaten}/{rules.pellet_count}"
    if state.caught:
        caption += "   caught"
    size = min(0.8, (width + BORDER) / 20)
    shapes.append(Text(BORDER, height + BORDER + (BORDER + CAPTION_HEIGHT) / 2, caption, size, "#ffffff"))
    return Scene(width + 2 * BORDER, height + 2 * BORDER + CAPTION_HEIGHT, WALL, tuple(shapes))


def _centre(x: int, y: int) -> tuple[float, float]:
    return BORDER + x + 0.5, BORDER + y + 0.5


def _corridors(reach: np.ndarray) -> list[Rect]:
    up, down, left, right = np.moveaxis(reach, -1, 0)
    rows = [(x, y, int(right[y, x]) + 1, 1) for y, x in np.argwhere((left == 0) & (right > 0)).tolist()]
    columns = [(x, y, 1, int(down[y, x]) + 1) for y, x in np.argwhere((up == 0) & (down > 0)).tolist()]
    return [Rect(BORDER + x, BORDER + y, width, height, FLOOR) for x, y, width, height in rows + columns]


def _pacman(state: State) -> Polygon:
    x, y = _centre(int(state.pacman.x), int(state.pacman.y))
    mouth = 0.3 if state.tick % 2 else 0.75
    angles = _HEADING_ANGLES[int(state.heading)] + np.linspace(mouth, 2 * math.pi - mouth, 14)
    return Polygon(((x, y), *((x + 0.55 * math.cos(a), y + 0.55 * math.sin(a)) for a in angles)), PACMAN)


def _ghost(x: float, y: float, colour: str) -> list[Shape]:
    dome = [(x + 0.5 * math.cos(a), y - 0.5 * math.sin(a)) for a in np.linspace(0, math.pi, 7)]
    hem = [(x - 0.5 + tooth / 4, y + (0.3 if tooth % 2 else 0.52)) for tooth in range(5)]
    eyes = [Circle(x + side, y - 0.08, 0.13, "#ffffff") for side in (-0.2, 0.2)]
    return [Polygon((*dome, *hem), colour), *eyes]
