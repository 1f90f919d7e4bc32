"""Users' tracks: centre lines as CSV."""

import math
import re

import numpy as np

from neurogames.errors import UserError, quote, unknown
from neurogames.files.text import is_file, read_text
from neurogames.sims.racing import generator
from neurogames.sims.racing.centre_lines import checked_track, drivable
from neurogames.sims.racing.track import Track

_FURTHEST = 1e8
_COLUMNS = ("x", "y", "right", "left")
_LAYOUT = "x and y, or x, y and the widths to the right and the left"
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])|(?<![^,;\t])#{3,}(?=[,;\t])")
_WIDTH = re.compile(r"width|(?<![a-z])[wlr]{1,2}(?![a-z])", re.IGNORECASE)
_PROSE = {"and", "in", "of", "the", "then"}
"""A comment with one of these words for a heading is a sentence."""


def track_text(source: str) -> str:
    """Returns a built-in track's name, or a track's checked text. `source` may be either, or a file."""
    if source.lower() in generator.NAMED:
        return source.lower()
    if "\n" not in source and not is_file(source) and source.replace("_", "").isalnum():
        raise UserError(f"{unknown('track', source, generator.NAMED)} A track can also be a CSV file.")
    text, name = (source, "the track") if "\n" in source else (read_text(source, "track"), f"the track {source}")
    table = drivable(*_table(text, name), name)
    return "".join(",".join(map(repr, row)) + "\n" for row in table.tolist())


def load_track(source: str) -> Track:
    text = track_text(source)
    return (
        generator.named(text) if text in generator.NAMED else checked_track(_table(text, "the track")[0], "the track")
    )


def _cells(line: str) -> list[str]:
    """Splits a line. Where semicolons or tabs alone part the cells, a comma is a decimal point."""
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
    """Returns what each column holds; None for one that is left unread, which must not look like a width."""
    found = [_column_of(heading) for heading in headings]
    has_other_width = any(not column and _WIDTH.search(one) for one, column in zip(headings, found, strict=True))
    if has_other_width or sorted(filter(None, found)) not in (sorted(_COLUMNS[:2]), sorted(_COLUMNS)):
        raise UserError(f"{name} has the headings {quote(', '.join(headings))}; they must name {_LAYOUT}.")
    return found


def _named_columns(captions: list[list[str]], remarks: list[list[str]], count: int, name: str) -> list[str | None]:
    """Returns what each column holds, by the lines of words above the first point, or else by the comments there.

    Beside the headings, those lines may hold a title or units. Data sets often write their headings as a comment.
    """
    if captions:
        return _columns(max(captions, key=lambda headings: len({*map(_column_of, headings)} - {None})), name)
    for headings in reversed(remarks):
        found = [_column_of(heading) for heading in headings]
        if len(headings) in (2, 4) and all(found):
            return _columns(headings, name)
        has_usual_widths = count == 4 and found[:2] == ["x", "y"] and any(map(_WIDTH.search, headings[2:]))
        if len(headings) == count and {"x", "y"} <= set(found) and not has_usual_widths:
            return _columns(headings, name)
    return list(_COLUMNS[: 2 if count <= 2 else 4])


def _table(text: str, name: str) -> tuple[np.ndarray, list[int]]:
    """Returns a row for each point, with x, y and any widths to the right and the left; and each row's line."""
    rows: dict[int, list[float]] = {}
    columns: list[str | None] = []
    remarks, captions = [], []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if failed := _SPREADSHEET_ERROR.search(line):
            raise UserError(f"{name}, on line {number}, has the spreadsheet error {failed[0]}.")
        content, _, remark = line.partition("#")
        cells = _cells(content.strip())
        if not cells:
            headings = _cells(remark.strip())
            if not _PROSE & {heading.lower() for heading in headings}:
                remarks.append(headings)
        elif not rows and all(_number(cell) is None for cell in cells):
            if not content.lower().startswith("sep="):
                captions.append(cells)
        else:
            columns = columns or _named_columns(captions, remarks, len(cells), name)
            rows[number] = _row(cells, columns, f"{name}, on line {number},")
    if not rows:
        raise UserError(f"{name} has no points.")
    return np.array(list(rows.values())), list(rows)


def _row(cells: list[str], columns: list[str | None], where: str) -> list[float]:
    order = [columns.index(column) for column in _COLUMNS if column in columns]
    if not max(order) < len(cells) <= len(columns):
        raise UserError(f"{where} has {len(cells)} values. All lines must alike have {_LAYOUT}.")
    values = []
    for cell in (cells[index] for index in order):
        if (value := _number(cell)) is None or not math.isfinite(value) or abs(value) > _FURTHEST:
            raise UserError(f"{where} has {quote(cell)}, which is not a number of metres.")
        values.append(value)
    return values
