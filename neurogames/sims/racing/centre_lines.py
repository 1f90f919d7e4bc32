"""Makes a track that a car can drive from a user's centre line, or says why there is none."""

import math
import warnings

import numpy as np

from neurogames.errors import Notice, UserError
from neurogames.sims.racing.track import Track, from_centre_line

LENGTHS, HALF_WIDTHS, USUAL_HALF_WIDTH = (300, 30_000), (2, 15), 6.0
SHARPEST_RADIUS = 5.0
_LONGEST_CLOSURE = 0.25
"""The share of a lap that may lie between the last point and the first."""
_MODEL_SCALE, _LONGEST_MODEL = 10, 750
"""Most model circuits are built at 1:10, which makes the longest of them about this many metres round."""
_ROUNDED_RADIUS, _ARC_POINTS = 12.0, 12
_ROUNDED_TURNS = math.radians(45), math.radians(150)
"""A smaller turn can be driven as it is, and at a larger one the road would run back over itself."""


def drivable(table: np.ndarray, line_numbers: list[int], name: str) -> np.ndarray:
    """Returns the points [points, 4] at full size, and with rounded corners if they are too sharp as they are."""
    errors = []
    for scale in _scales(table):
        widths = scale * table[:, 2:] if table.shape[1] > 2 else np.full((len(table), 2), USUAL_HALF_WIDTH)
        full_size = np.column_stack([scale * table[:, :2], widths])
        if (outside := ((widths < HALF_WIDTHS[0]) | (widths > HALF_WIDTHS[1])).any(axis=1)).any():
            limits = "{} to {} m on each side".format(*HALF_WIDTHS)
            line = line_numbers[outside.argmax()]
            errors.append(UserError(f"{name}, on line {line}, has a width outside the limits of {limits}."))
            continue
        for points in (full_size, _with_rounded_corners(_distinct(full_size))):
            try:
                checked_track(points, name)
            except UserError as error:
                errors.append(error)
                continue
            if scale != 1:
                warnings.warn(f"{name} is taken for a model, and made {scale:.3g} times as large.", Notice, 2)
            return points
    raise errors[0]


def _scales(table: np.ndarray) -> list[float]:
    """Returns the factors to try in turn. A model's road is too narrow for a car, or its lap is short."""
    if table.shape[1] == 2:
        lap = np.hypot(*(np.roll(table, -1, axis=0) - table).T).sum()
        return [1, _MODEL_SCALE] if lap < _LONGEST_MODEL else [1]
    half_width = float(np.median(table[:, 2:]))
    return [1, _MODEL_SCALE, USUAL_HALF_WIDTH / half_width] if 0.01 < half_width < HALF_WIDTHS[0] else [1]


def _with_rounded_corners(table: np.ndarray) -> np.ndarray:
    """Replaces each sharp corner with an arc, where its two sides are long enough for one."""
    points = table[:, 0] + 1j * table[:, 1]
    behind, ahead = points - np.roll(points, 1), np.roll(points, -1) - points
    turns = np.angle(ahead * behind.conj())
    cuts = _ROUNDED_RADIUS * np.tan(abs(turns) / 2)  # from a corner to each end of its arc
    is_rounded = (_ROUNDED_TURNS[0] < abs(turns)) & (abs(turns) < _ROUNDED_TURNS[1])
    is_rounded &= 2 * cuts < np.minimum(abs(behind), abs(ahead))
    is_rounded &= not _is_open(abs(ahead))
    pieces = list(table[:, None])
    for corner in np.flatnonzero(is_rounded):
        heading = behind[corner] / abs(behind[corner])
        inwards = 1j * heading * np.sign(turns[corner]) * _ROUNDED_RADIUS
        centre = points[corner] - cuts[corner] * heading + inwards
        arc = centre - inwards * np.exp(1j * np.linspace(0, turns[corner], _ARC_POINTS))
        pieces[corner] = np.column_stack([arc.real, arc.imag, np.tile(table[corner, 2:], (_ARC_POINTS, 1))])
    # The lap starts where the first corner ends.
    return np.roll(np.concatenate(pieces), 1 - len(pieces[0]), axis=0)


def _distinct(table: np.ndarray) -> np.ndarray:
    """Drops each point that repeats the one before it, and a last one that repeats the first."""
    points = table[:, 0] + 1j * table[:, 1]
    is_distinct = points != np.roll(points, 1)
    is_distinct[-1] &= points[-1] != points[0]
    is_distinct[0] = True
    return table[is_distinct]


def _is_open(sides: np.ndarray) -> bool:
    return bool(sides[-1] > _LONGEST_CLOSURE * sides.sum() and sides[-1] > 2 * sides[:-1].max(initial=0))


def checked_track(table: np.ndarray, name: str) -> Track:
    table = _distinct(table)
    points = table[:, 0] + 1j * table[:, 1]
    sides = abs(np.roll(points, -1) - points)
    if len(points) < 3:
        raise UserError(f"{name} needs at least three different points.")
    if not LENGTHS[0] <= sides.sum() <= LENGTHS[1]:
        limits = "{:,} to {:,}".format(*LENGTHS)
        raise UserError(f"{name} is {sides.sum():,.0f} m round; the limits are {limits}. Give x and y in metres.")
    if _is_open(sides):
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
