"""A cart with its poles, in metres."""

import math

from neurogames.shapes import Circle, Line, Rect, Scene, Shape, Text

_WIDTH, _HEIGHT, _TRACK_Y = 5.8, 2.3, 1.7
_POLE_COLOURS = ("#d9822b", "#c2352f")


def draw(x: float, limit: float, poles: list[tuple[float, float]], steps: int) -> Scene:
    """Draws the cart. `poles` holds each one's length and its angle clockwise from upright."""
    middle, hinge = _WIDTH / 2, _TRACK_Y - 0.28
    shapes: list[Shape] = [Rect(middle - limit - 0.3, _TRACK_Y, 2 * limit + 0.6, 0.04, "#55606e")]
    shapes += [Rect(middle + side * (limit + 0.33) - 0.03, _TRACK_Y - 0.2, 0.06, 0.24, "#55606e") for side in (-1, 1)]
    shapes.append(Rect(middle + x - 0.3, hinge, 0.6, 0.2, "#2b5c9e"))
    shapes += [Circle(middle + x + side * 0.18, _TRACK_Y - 0.06, 0.06, "#1d2733") for side in (-1, 1)]
    for index, (length, angle) in enumerate(poles):
        foot = middle + x + 0.3 * (index - (len(poles) - 1) / 2)
        tip = foot + length * math.sin(angle), hinge - length * math.cos(angle)
        shapes.append(Line(((foot, hinge), tip), 0.05, _POLE_COLOURS[index]))
    shapes.append(Text(0.2, _HEIGHT - 0.25, f"step {steps}", 0.17, "#1d2733"))
    return Scene(_WIDTH, _HEIGHT, "#eef2f7", tuple(shapes))
