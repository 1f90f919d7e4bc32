"""A picture as plain shapes. Games and topologies describe themselves so; `viz` draws the result.

The origin is at the top left, y grows downwards, and colours are `#rrggbb`.
"""

from typing import Literal, NamedTuple, get_args

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    colour: str


class Line(NamedTuple):
    points: tuple[Point, ...]
    width: float
    colour: str


class Text(NamedTuple):
    """One line of text, centred vertically on `y`."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: Anchor = "start"


class Bitmap(NamedTuple):
    """A picture that is stretched over a rectangle."""

    x: float
    y: float
    width: float
    height: float
    png: bytes


Shape = Rect | Circle | Polygon | Line | Text | Bitmap


class Scene(NamedTuple):
    """Shapes, back to front, on a canvas."""

    width: float
    height: float
    background: str
    shapes: tuple[Shape, ...]


def check_scene(scene: Scene) -> None:
    """Raises a ValueError that says what is wrong with a scene, if it cannot be drawn."""
    for shape in scene.shapes:
        if not isinstance(shape, Shape):
            raise ValueError(f"its shapes must be those of neurogames.shapes, and one is a {type(shape).__name__}")
        if isinstance(shape, Text) and shape.anchor not in get_args(Anchor):
            raise ValueError(f"a text's anchor is start, middle or end, not {shape.anchor!r}")
