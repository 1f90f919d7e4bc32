"""A closed track as gates about 5 m apart. Lengths are in metres, y points north, and angles turn to the left.

left  o----o----o----o       The edges are the straight lines between the ends of the gates.
      |    |    |    |  ->
right o----o----o----o
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurogames.types import Numeric

SPACING = 5.0
WINDOW = 24
"""The gates on either side of a car that its sensors look at: 120 m of road for a beam of 100."""
_WIDEST_INSIDE = 0.85
"""As a share of a bend's radius. Beyond 1, the inner edge would fold over itself."""


class Track(NamedTuple):
    """Points are complex numbers, x + iy, one for each gate."""

    centre: np.ndarray
    left: np.ndarray
    right: np.ndarray
    curvature: np.ndarray  # 1 / radius, above zero in a left-hand bend

    @property
    def length(self) -> float:
        return float(abs(np.roll(self.centre, -1) - self.centre).sum())


class Gates(NamedTuple):
    """Tracks for the game: float32 [tracks, gates]. Each row starts `WINDOW` gates early, and wraps round."""

    left_x: Numeric
    left_y: Numeric
    right_x: Numeric
    right_y: Numeric
    centre_x: Numeric
    centre_y: Numeric
    curvature: Numeric


class Tracks(NamedTuple):
    gates: Gates
    count: Numeric  # int32 [tracks]: gates in a lap
    length: Numeric  # float32 [tracks]


def from_centre_line(points: np.ndarray, right_width: np.ndarray, left_width: np.ndarray) -> Track:
    """Builds a track. The points are distinct from their neighbours, and the last leads back to the first."""
    along = np.append(0, np.cumsum(abs(np.roll(points, -1) - points)))
    stations = np.linspace(0, along[-1], round(along[-1] / SPACING), endpoint=False)
    centre, right, left = (np.interp(stations, along, np.append(v, v[0])) for v in (points, right_width, left_width))
    ahead, behind = np.roll(centre, -1) - centre, centre - np.roll(centre, 1)
    curvature = 2 * np.angle(ahead * behind.conj()) / (abs(ahead) + abs(behind))
    leftwards = 1j * np.exp(1j * np.angle(ahead + behind))

    def narrowed(width: np.ndarray, side: int) -> np.ndarray:
        sharpest = np.max([np.roll(side * curvature, shift) for shift in (-1, 0, 1)], axis=0)
        return np.minimum(width, _WIDEST_INSIDE / np.maximum(sharpest, 1e-9))

    return Track(centre, centre + leftwards * narrowed(left, 1), centre - leftwards * narrowed(right, -1), curvature)


def stacked(tracks: Sequence[Track], least_gates: int = 0) -> Tracks:
    numbers = np.arange(-WINDOW, max(least_gates, *(len(track.centre) for track in tracks)) + WINDOW + 1)

    def rows(track: Track) -> np.ndarray:
        parts = [part for line in (track.left, track.right, track.centre) for part in (line.real, line.imag)]
        return np.stack([*parts, track.curvature])[:, numbers % len(track.centre)]

    return Tracks(
        Gates(*np.stack([rows(track) for track in tracks], axis=1).astype(np.float32)),
        np.array([len(track.centre) for track in tracks], np.int32),
        np.array([track.length for track in tracks], np.float32),
    )
