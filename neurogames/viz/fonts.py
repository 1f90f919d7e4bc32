"""The one typeface of all pictures: DejaVu Sans, which comes with matplotlib."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import ImageFont

from neurogames.shapes import Text

FAMILY = "DejaVu Sans, Verdana, sans-serif"
_MEASURING_SIZE = 100


@cache
def font(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), max(size, 1))


def text_width(text: str, size: float) -> float:
    return font(_MEASURING_SIZE).getlength(printable(text)) * size / _MEASURING_SIZE


def text_box(label: Text) -> tuple[float, float, float, float]:
    """Returns the label's left, top, right and bottom."""
    width = text_width(label.text, label.size)
    left = label.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    return left, label.y - label.size / 2, left + width, label.y + label.size / 2


def printable(text: str) -> str:
    """Puts the text on one line, without the control characters that XML forbids."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)
