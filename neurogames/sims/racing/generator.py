"""Makes circuits in five styles, which between them have the bends and the widths of real ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from neurogames.keys import Stream
from neurogames.sims.racing.track import SPACING, Track, from_centre_line

TIGHTEST, LONGEST = 7.0, 5000.0  # the least radius of a bend, and the greatest length of a lap
MOST_GATES = round(LONGEST / SPACING)
_VERGE = 3.0  # at least this lies between two stretches of road
_CHICANE_SHARE, _CHICANE_ROOM = 0.35, 220.0
_ARC_POINTS = 40
_WIDEST_ROAD = 30.0


@dataclass(frozen=True)
class _Polygons:
    """Circuits whose corners are rounded into bends. Each pair is a range, in metres."""

    corners: tuple[int, int]
    reach: tuple[float, float]  # from the middle to a corner
    radii: tuple[float, float]
    widths: tuple[float, float]  # a track's usual one
    width_spread: float  # the share by which a bend's width may differ from that
    lengths: tuple[float, float]
    blur: float = 0.0  # Up to this much smoothing makes a bend tighten gradually.

    def __call__(self, rng: np.random.Generator) -> Track | None:
        corners = _with_chicanes(_outline(self, rng), rng)
        least, most = np.log(self.radii)
        radii = np.minimum(np.exp(rng.uniform(least, most, len(corners))), _room(corners))
        if radii.min() < self.radii[0]:
            return None
        widths = rng.uniform(*self.widths) * (1 + rng.uniform(-self.width_spread, self.width_spread, len(corners)))
        widths = np.minimum(widths, _WIDEST_ROAD)
        track = _rounded(corners, radii, widths)
        if self.blur:
            track = _blurred(track, rng.uniform(0.1, 1) ** 2 * self.blur)
        fits = self.lengths[0] <= track.length <= self.lengths[1] - SPACING
        return track if fits and _keeps_apart(track, widths.max() + _VERGE) else None


def _flowing(rng: np.random.Generator) -> Track | None:
    """Returns an ellipse with waves on it, whose curvature never stops changing. One in five has no waves."""
    bearings, waves = np.linspace(0, 2 * np.pi, 1500, endpoint=False), np.arange(2, 12)[:, None]
    heights = rng.uniform(0.2, 1.6) * (rng.random() > 0.2) * rng.normal(size=waves.shape) / waves ** rng.uniform(1, 1.8)
    radius = np.exp((heights * np.sin(waves * bearings + rng.uniform(0, 2 * np.pi, waves.shape))).sum(axis=0))
    points = radius * (rng.uniform(1, 4) * np.cos(bearings) + 1j * rng.choice([-1, 1]) * np.sin(bearings))
    points *= rng.uniform(1200, 4000) / abs(np.roll(points, -1) - points).sum()
    halves = rng.uniform(4, 9) * (1 + 0.2 * np.sin(rng.integers(1, 6) * bearings))
    track = from_centre_line(points, halves, halves)
    return track if _keeps_apart(track, 2 * halves.max() + _VERGE) else None


STYLES: dict[str, Callable[[np.random.Generator], Track | None]] = {
    "technical": _Polygons((6, 14), (70, 400), (10, 150), (9, 19), 0.18, (1200, 3000)),
    "fast": _Polygons((6, 14), (150, 800), (8, 700), (8, 16), 0.25, (2500, LONGEST), blur=40),
    "hairpins": _Polygons((3, 7), (60, 500), (8, 60), (10, 26), 0.35, (1000, 3000), blur=10),
    "flowing": _flowing,
    "winding": _Polygons((10, 20), (60, 520), (8, 600), (7.5, 12), 0.12, (2000, LONGEST), blur=8),
}
"""Each makes one attempt at a track."""

NAMED = {
    "oval": (14.0, [(0, 0, 70), (500, 0, 70), (500, 160, 70), (0, 160, 70)]),
    "paperclip": (12.0, [(0, 0, 18), (650, 0, 14), (650, 30, 14), (330, 30, 120), (200, 110, 60), (0, 110, 30)]),
    "grand_prix": (
        11.0,
        [
            *((0, 0, 40), (420, 0, 14), (435, 28, 14), (760, 28, 110), (760, 330, 25), (600, 330, 60)),
            *((520, 180, 45), (380, 260, 80), (300, 460, 16), (190, 420, 70), (170, 200, 35), (0, 240, 50)),
        ],
    ),
}
"""Each is a width, and corners as x, y and radius."""


def named(name: str) -> Track:
    width, corners = NAMED[name]
    x, y, radii = np.array(corners, float).T
    return _rounded(x + 1j * y, radii, np.full(len(radii), width))


@cache
def generated(stream: Stream, number: int, style: str) -> Track:
    """Generates a track. The tracks of different streams are unrelated."""
    rng = np.random.default_rng([stream, number])
    while True:
        track = STYLES[style](rng)
        if track is not None and abs(track.curvature).max() <= 1 / TIGHTEST:
            return track


def _outline(style: _Polygons, rng: np.random.Generator) -> np.ndarray:
    count = rng.integers(*style.corners)
    bearings = (np.arange(count) + rng.uniform(-0.4, 0.4, count)) * 2 * np.pi / count
    corners, stretch = rng.uniform(*style.reach, count) * np.exp(1j * bearings), rng.uniform(1, 1.6)
    return corners.real * stretch + 1j * corners.imag / stretch * rng.choice([-1, 1])


def _with_chicanes(corners: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    points = []
    for corner, side in zip(corners, np.roll(corners, -1) - corners, strict=True):
        points.append(corner)
        if abs(side) > _CHICANE_ROOM and rng.random() < _CHICANE_SHARE:
            kink = side / abs(side) * complex(rng.uniform(2, 20), rng.uniform(10, 20) * rng.choice([-1, 1]))
            middle = corner + side * rng.uniform(0.35, 0.65)
            points += [middle - kink, middle + kink]
    return np.array(points)


def _turns(corners: np.ndarray) -> np.ndarray:
    return np.angle((np.roll(corners, -1) - corners) / (corners - np.roll(corners, 1)))


def _room(corners: np.ndarray) -> np.ndarray:
    """Returns the radius at which each bend takes up half of its shorter side."""
    sides = abs(np.roll(corners, -1) - corners)
    return np.minimum(sides, np.roll(sides, 1)) / 2 / np.maximum(np.tan(abs(_turns(corners)) / 2), 1e-9)


def _rounded(corners: np.ndarray, radii: np.ndarray, widths: np.ndarray) -> Track:
    turns, arrivals = _turns(corners), np.exp(1j * np.angle(corners - np.roll(corners, 1)))
    entries = corners - arrivals * radii * np.tan(abs(turns) / 2)
    inwards = 1j * arrivals * radii * np.sign(turns)
    arcs = entries[:, None] + inwards[:, None] * (1 - np.exp(1j * turns[:, None] * np.linspace(0, 1, _ARC_POINTS)))
    # The start is where the first bend ends.
    points, halves = (np.roll(line, 1 - _ARC_POINTS) for line in (arcs.ravel(), np.repeat(widths / 2, _ARC_POINTS)))
    return from_centre_line(points, halves, halves)


def _blurred(track: Track, metres: float) -> Track:
    x, y = (gaussian_filter1d(part, metres / SPACING, mode="wrap") for part in (track.centre.real, track.centre.imag))
    return from_centre_line(x + 1j * y, abs(track.right - track.centre), abs(track.left - track.centre))


def _keeps_apart(track: Track, distance: float) -> bool:
    """Returns whether gates that are close on the map are also close along the road."""
    first, second = KDTree(np.c_[track.centre.real, track.centre.imag]).query_pairs(distance, output_type="ndarray").T
    gates_between = np.minimum(second - first, len(track.centre) - second + first)
    return bool((gates_between * SPACING <= 2 * distance).all())
