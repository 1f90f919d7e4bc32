"""Draws scenes: as images, as SVG, as an animated GIF, and as data for the report's canvas."""

import base64
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

from PIL import Image, ImageDraw

from neurogames.shapes import Bitmap, Circle, Line, Point, Polygon, Rect, Scene, Shape, Text
from neurogames.viz.fonts import FAMILY, font, printable

_OVERSAMPLING = 2
_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}
_LAST_FRAME_MS = 1500


def to_image(scene: Scene, scale: float) -> Image.Image:
    """Renders the scene. `scale` is pixels to a unit of the scene."""
    size = round(scene.width * scale), round(scene.height * scale)
    image = Image.new("RGB", (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING), scene.background)
    pen = ImageDraw.Draw(image)
    zoom = scale * _OVERSAMPLING
    for shape in scene.shapes:
        match shape:
            case Rect(x, y, width, height, colour):
                left, top = round(x * zoom), round(y * zoom)
                right, bottom = round((x + width) * zoom) - 1, round((y + height) * zoom) - 1
                pen.rectangle((left, top, max(right, left), max(bottom, top)), colour)
            case Circle(x, y, radius, colour):
                pen.circle((round(x * zoom), round(y * zoom)), round(radius * zoom), colour)
            case Polygon(points, colour):
                pen.polygon([(x * zoom, y * zoom) for x, y in points], colour)
            case Line(points, width, colour):
                pen.line([(x * zoom, y * zoom) for x, y in points], colour, max(round(width * zoom), 1))
            case Text(x, y, text, height, colour, anchor):
                pen.text((x * zoom, y * zoom), printable(text), colour, font(height * zoom), _ANCHORS[anchor])
            case Bitmap(x, y, width, height, png):
                pixels = Image.open(io.BytesIO(png))
                is_coarse = pixels.width < width * scale / 2  # Its pixels are then the cells of a grid.
                smoothing = Image.Resampling.NEAREST if is_coarse else Image.Resampling.BILINEAR
                stretched = pixels.resize((round(width * zoom), round(height * zoom)), smoothing)
                image.paste(stretched, (round(x * zoom), round(y * zoom)))
    return image.reduce(_OVERSAMPLING)


def to_png(scene: Scene, scale: float) -> bytes:
    buffer = io.BytesIO()
    to_image(scene, scale).save(buffer, "PNG")
    return buffer.getvalue()


def to_gif(draw: Callable[[int], Image.Image], count: int, frames_per_second: float) -> bytes:
    """Renders an animation. All frames share one palette, so that still parts neither flicker nor take space.

    Each is drawn when it is written, since a few hundred in full colour would take most of a gigabyte.
    """
    samples = [draw(index) for index in range(0, count, max(count // 4, 1))]
    strip = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, frame in enumerate(samples):
        strip.paste(frame, (0, index * frame.height))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    frames = (draw(index).quantize(palette=palette, dither=Image.Dither.NONE) for index in range(count))
    durations = [round(1000 / frames_per_second)] * (count - 1) + [_LAST_FRAME_MS]
    buffer = io.BytesIO()
    next(frames).save(buffer, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return buffer.getvalue()


def to_svg(scene: Scene) -> str:
    width, height = f"{scene.width:.0f}", f"{scene.height:.0f}"
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FAMILY}">'
    )
    shapes = [Rect(0, 0, scene.width, scene.height, scene.background), *scene.shapes]
    return "\n".join([opening, *map(_svg_element, shapes), "</svg>", ""])


def _svg_element(shape: Shape) -> str:
    if isinstance(shape, Bitmap):
        place = f'x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" height="{shape.height:.1f}"'
        return f'<image {place} preserveAspectRatio="none" href="{_data_url(shape.png)}"/>'
    colour = escape(shape.colour)
    match shape:
        case Rect(x, y, width, height):
            return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'
        case Circle(x, y, radius):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{colour}"/>'
        case Polygon(points):
            return f'<polygon points="{_svg_points(points)}" fill="{colour}"/>'
        case Line(points, width):
            return (
                f'<polyline points="{_svg_points(points)}" fill="none" stroke="{colour}" stroke-width="{width:.2f}"/>'
            )
        case Text(x, y, text, size, _, anchor):
            style = f'font-size="{size:g}" fill="{colour}" text-anchor="{escape(anchor)}" dominant-baseline="central"'
            return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(printable(text))}</text>'


def _data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _svg_points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def to_data(scenes: Sequence[Scene], notes: Sequence[Mapping[int, str]] = ()) -> dict[str, Any]:
    """Returns JSON for a series of scenes. A shape that several of them share is stored once.

    `notes` has, for each scene, what some of its shapes say under the pointer.
    """
    numbers: dict[tuple[type, Shape], int] = {}
    frames = []
    for scene in scenes:
        indices = [numbers.setdefault((type(shape), shape), len(numbers)) for shape in scene.shapes]
        frames.append(dict(zip(Scene._fields, [*_rounded(scene[:3]), indices], strict=True)))
    for frame, own in zip(frames, notes, strict=False):
        frame["notes"] = [[place, printable(text)] for place, text in own.items()]
    return {"shapes": [[kind.__name__, *_rounded(shape)] for kind, shape in numbers], "frames": frames}


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_rounded(item) for item in value]
    if isinstance(value, bytes):
        return _data_url(value)
    return printable(value) if isinstance(value, str) else round(float(value), 2)


def placed(scene: Scene, left: float, top: float, scale: float = 1.0) -> list[Shape]:
    """Returns the scene's background and shapes, scaled and moved for a larger scene."""

    def at(x: float, y: float) -> Point:
        return left + x * scale, top + y * scale

    def move(shape: Shape) -> Shape:
        match shape:
            case Rect(x, y, width, height, colour):
                return Rect(*at(x, y), width * scale, height * scale, colour)
            case Circle(x, y, radius, colour):
                return Circle(*at(x, y), radius * scale, colour)
            case Polygon(points, colour):
                return Polygon(tuple(at(*point) for point in points), colour)
            case Line(points, width, colour):
                return Line(tuple(at(*point) for point in points), width * scale, colour)
            case Text(x, y, text, size, colour, anchor):
                return Text(*at(x, y), text, size * scale, colour, anchor)
            case Bitmap(x, y, width, height, png):
                return Bitmap(*at(x, y), width * scale, height * scale, png)

    return [move(shape) for shape in (Rect(0, 0, scene.width, scene.height, scene.background), *scene.shapes)]
