"""From a player's continuous action in [-1, 1] to the units of an outside game.

    both bounds     evenly from the lower to the upper
    a lower bound   low + (1 + a) / (1 - a)     which is low + 1 in the middle, and grows without limit
    an upper bound  high - (1 - a) / (1 + a)
    no bound        a / (1 - a * a)             which is a quarter of those two terms

Those suit outputs that saturate. One that does not, such as a linear one, is first eased into [-1, 1] by the inverse of
the last line, so that an action without a bound is the output itself.

Whole numbers are rounded, from a range that is half a unit wider at each end, so that all are equally easy to reach.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from neurogames.types import Numeric

NEAREST_TO_AN_OPEN_END = 0.9999
"""A saturated output stands for this, so an action reaches 20,000 from its bound, or 5,000 from zero."""
LARGEST_OUTPUT = 1e6


class ActionScale(NamedTuple):
    """Each array has an entry for each action. `above` and `below` weigh the two terms for open ends."""

    centre: np.ndarray
    slope: np.ndarray
    above: np.ndarray
    below: np.ndarray
    low: np.ndarray
    high: np.ndarray
    dtype: np.dtype

    @classmethod
    def of(cls, ranges: Sequence[Sequence[float | None]], dtype: str) -> Self:
        """Builds the scale from ranges, of which an open end is None."""
        low, high = np.array(ranges, float).reshape(-1, 2).T
        has_low, has_high = ~np.isnan(low), ~np.isnan(high)
        margin = 0.0 if np.dtype(dtype).kind == "f" else 0.5
        start, end = np.where(has_low, low - margin, 0), np.where(has_high, high + margin, 0)
        is_bounded = has_low & has_high
        weight = np.where(has_low | has_high, 1, 0.25)
        return cls(
            centre=np.where(is_bounded, (start + end) / 2, start + end),
            slope=np.where(is_bounded, (end - start) / 2, 0),
            above=np.where(has_high, 0, weight),
            below=np.where(has_low, 0, weight),
            low=np.where(has_low, low, -np.inf),
            high=np.where(has_high, high, np.inf),
            dtype=np.dtype(dtype),
        )

    @property
    def is_whole(self) -> bool:
        return self.dtype.kind != "f"

    @property
    def has_open_ends(self) -> bool:
        return bool(self.is_open.any())

    @property
    def is_open(self) -> np.ndarray:
        return (self.above > 0) | (self.below > 0)

    def eased(self, output: Numeric) -> Numeric:
        """Brings the outputs for open-ended actions within [-1, 1], and leaves the others as they are."""
        output = output.clip(-LARGEST_OUTPUT, LARGEST_OUTPUT)
        within = 2 * output / (1 + (1 + 4 * output * output) ** 0.5)
        return within * self.is_open + output * ~self.is_open

    def in_own_units(self, action: Numeric) -> Numeric:
        """Maps actions from [-1, 1] to the game's units.

        `action` is a NumPy or a JAX array [..., actions], and so is the result.
        """
        value = action * self.slope + self.centre
        if self.has_open_ends:
            rising, falling = action.clip(max=NEAREST_TO_AN_OPEN_END), action.clip(min=-NEAREST_TO_AN_OPEN_END)
            value += (1 + rising) / (1 - rising) * self.above - (1 - falling) / (1 + falling) * self.below
        if self.is_whole:
            value = value.round()
        return value.clip(self.low, self.high).astype(self.dtype)
