"""Makes circuits: polygons whose corners are rounded into bends, from hairpins to sweepers, with chicanes."""

from functools import cache

import numpy as np
from scipy.spatial import KDTree

from neurogames.keys import Stream
from neurogames.sims.racing.track import SPACING, Track, from_centre_line

TIGHTEST, WIDEST = 10.0, 150.0  # radii of bends
LONGEST = 3000.0
MOST_GATES = round(LONGEST / SPACING)
_SHORTEST = 1200.0
_WIDTHS, _WIDTH_SPREAD = (9.0, 19.0), 0.18  # a track's usual width, and the share by which a bend's may differ
_VERGE = 3.0  # at least this lies between two stretches of road
_CHICANE_SHARE, _CHICANE_ROOM = 0.35, 220.0
_ARC_POINTS = 40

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
def generated(stream: Stream, number: int) -> Track:
    """Generates a track. The tracks of different streams are unrelated."""
    rng = np.random.default_rng([stream, number])
    while True:
        corners = _with_chicanes(_outline(rng), rng)
        radii = np.minimum(np.exp(rng.uniform(np.log(TIGHTEST), np.log(WIDEST), len(corners))), _room(corners))
        if radii.min() >= TIGHTEST:
            widths = rng.uniform(*_WIDTHS) * (1 + rng.uniform(-_WIDTH_SPREAD, _WIDTH_SPREAD, len(corners)))
            track = _rounded(corners, radii, widths)
            if _SHORTEST <= track.length <= LONGEST - SPACING and _keeps_apart(track, widths.max() + _VERGE):
                return track


def _outline(rng: np.random.Generator) -> np.ndarray:
    count = rng.integers(6, 14)
    bearings = (np.arange(count) + rng.uniform(-0.4, 0.4, count)) * 2 * np.pi / count
    corners, stretch = rng.uniform(70, 400, count) * np.exp(1j * bearings), rng.uniform(1, 1.6)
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


def _keeps_apart(track: Track, distance: float) -> bool:
    """Returns whether gates that are close on the map are also close along the road."""
    first, second = KDTree(np.c_[track.centre.real, track.centre.imag]).query_pairs(distance, output_type="ndarray").T
    gates_between = np.minimum(second - first, len(track.centre) - second + first)
    return bool((gates_between * SPACING <= 2 * distance).all())
