"""Users' tracks: centre lines as CSV."""

import math
import re

import numpy as np

from neurogames.errors import UserError, quote, unknown
from neurogames.sims.racing import generator
from neurogames.sims.racing.track import Track, from_centre_line
from neurogames.textfiles import is_file, read_text

LENGTHS, HALF_WIDTHS, USUAL_HALF_WIDTH = (300, 30_000), (2, 15), 6.0
SHARPEST_RADIUS = 5.0
_FURTHEST = 1e8
_COLUMNS = ("x", "y", "right", "left")
_LAYOUT = "x and y, or x, y and the widths to the right and the left"
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])|(?<![^,;\t])#{3,}(?=[,;\t])")
_WIDTH = re.compile(r"width|(?<![a-z])[wlr]{1,2}(?![a-z])", re.IGNORECASE)
_LONGEST_CLOSURE = 0.25
"""The share of a lap that may lie between the last point and the first."""


def track_text(source: str) -> str:
    """A built-in track's name, or a track's checked text. `source` may be either, or a file."""
    if source.lower() in generator.NAMED:
        return source.lower()
    if "\n" not in source and not is_file(source) and source.replace("_", "").isalnum():
        raise UserError(f"{unknown('track', source, generator.NAMED)} A track can also be a CSV file.")
    text, name = (source, "the track") if "\n" in source else (read_text(source, "track"), f"the track {source}")
    table = _table(text, name)
    _track(table, name)
    return "".join(",".join(map(repr, row)) + "\n" for row in table.tolist())


def load_track(source: str) -> Track:
    text = track_text(source)
    return generator.named(text) if text in generator.NAMED else _track(_table(text, "the track"), "the track")


def _cells(line: str) -> list[str]:
    """Where semicolons or tabs alone part the cells, a comma is a decimal point."""
    if ";" in line or ("\t" in line and not re.search(r",\s|\s,", line)):
        cells = re.split("[;\t]", line.replace(",", "."))
    else:
        cells = line.split(",") if "," in line else line.split()
    cells = [cell.strip().strip("\"'").strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace("\u2212", "-"))
    except ValueError:
        return None


def _column_of(heading: str) -> str | None:
    words = set(re.split(r"[^a-z]+", heading.lower()))
    return next((column for column in ("right", "left", "x", "y") if column in words), None)


def _columns(headings: list[str], name: str) -> list[str | None]:
    """What each column holds; None for one that is left unread, which must not look like a width."""
    found = [_column_of(heading) for heading in headings]
    has_other_width = any(not column and _WIDTH.search(one) for one, column in zip(headings, found, strict=True))
    if has_other_width or sorted(filter(None, found)) not in (sorted(_COLUMNS[:2]), sorted(_COLUMNS)):
        raise UserError(f"{name} has the headings {quote(', '.join(headings))}; they must name {_LAYOUT}.")
    return found


def _table(text: str, name: str) -> np.ndarray:
    """[points, 4]: x, y, and the widths to the right and the left."""
    rows: list[list[float]] = []
    columns: list[str | None] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if failed := _SPREADSHEET_ERROR.search(line):
            raise UserError(f"{name}, on line {number}, has the spreadsheet error {failed[0]}.")
        content, _, remark = line.partition("#")
        cells = _cells(content.strip())
        if not cells:
            headings = _cells(remark.strip())  # Data sets often write them as a comment.
            if not rows and len(headings) in (2, 4) and all(map(_column_of, headings)):
                columns = _columns(headings, name)
        elif not rows and all(_number(cell) is None for cell in cells):
            columns = columns if content.lower().startswith("sep=") else _columns(cells, name)
        else:
            columns = columns or list(_COLUMNS[: 2 if len(cells) <= 2 else 4])
            rows.append(_row(cells, columns, f"{name}, on line {number},"))
    if not rows:
        raise UserError(f"{name} has no points.")
    return np.array(rows)


def _row(cells: list[str], columns: list[str | None], where: str) -> list[float]:
    order = [columns.index(column) for column in _COLUMNS if column in columns]
    if not max(order) < len(cells) <= len(columns):
        raise UserError(f"{where} has {len(cells)} values. All lines must alike have {_LAYOUT}.")
    values = []
    for cell in (cells[index] for index in order):
        if (value := _number(cell)) is None or not math.isfinite(value) or abs(value) > _FURTHEST:
            raise UserError(f"{where} has {quote(cell)}, which is not a number of metres.")
        values.append(value)
    x, y, *widths = values
    if not all(HALF_WIDTHS[0] <= width <= HALF_WIDTHS[1] for width in widths):
        raise UserError("{} has a width outside the limits of {} to {} m on each side.".format(where, *HALF_WIDTHS))
    return [x, y, *(widths or [USUAL_HALF_WIDTH] * 2)]


def _track(table: np.ndarray, name: str) -> Track:
    points = table[:, 0] + 1j * table[:, 1]
    is_distinct = points != np.roll(points, 1)
    is_distinct[0], is_distinct[-1] = True, is_distinct[-1] and points[-1] != points[0]
    points, table = points[is_distinct], table[is_distinct]
    sides = abs(np.roll(points, -1) - points)
    if len(points) < 3:
        raise UserError(f"{name} needs at least three different points.")
    if not LENGTHS[0] <= sides.sum() <= LENGTHS[1]:
        limits = "{:,} to {:,}".format(*LENGTHS)
        raise UserError(f"{name} is {sides.sum():,.0f} m round; the limits are {limits}. Give x and y in metres.")
    if sides[-1] > _LONGEST_CLOSURE * sides.sum() and sides[-1] > 2 * sides[:-1].max():
        raise UserError(f"{name} is not closed: its last point is {sides[-1]:,.0f} m from its first.")
    origin = points[0] if abs(points[0]) > LENGTHS[1] else 0  # Map coordinates are too large for float32.
    track = from_centre_line(points - origin, table[:, 2], table[:, 3])
    if abs(track.curvature).max() > 1 / SHARPEST_RADIUS:
        place = track.centre[abs(track.curvature).argmax()] + origin
        raise UserError(
            f"{name} has a bend tighter than a radius of {SHARPEST_RADIUS:g} m, near x={place.real:.0f}, "
            f"y={place.imag:.0f}. Round it off with more points."
        )
    return track
