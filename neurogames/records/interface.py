"""What lies between a game's own numbers and a champion's network."""

from typing import Any, NamedTuple

import numpy as np


class Interface(NamedTuple):
    """`kind` says what an action is: "discrete", "buttons", "continuous", a position's "value", or the "outputs"."""

    features: list[str]
    scales: list[float]  # an observation times these is the network's input
    actions: list[str]
    kind: str
    ranges: list[list[float]]  # the low and the high end of each continuous action
    output_range: tuple[float, float]  # the outputs that stand for those ends

    @classmethod
    def of(cls, stored: dict[str, Any], output_range: tuple[float, float]) -> "Interface":
        """From a champion's file."""
        features, actions = stored["features"], stored["actions"]
        scales, ranges = stored.get("scales") or [1.0] * len(features), stored.get("ranges") or [[-1, 1]] * len(actions)
        kind = "value" if stored.get("judge") else "outputs" if stored.get("guide") else stored.get("kind") or "outputs"
        return cls(features, scales, actions, kind, ranges, output_range)

    @property
    def middle(self) -> float:
        """A button is pressed above this output, and a position of this value is level."""
        return sum(self.output_range) / 2

    def stretch(self) -> tuple[np.ndarray, np.ndarray]:
        """A continuous action is its output times the first plus the second, within its range."""
        low, high = np.array(self.ranges, float).T
        factor = (high - low) / (self.output_range[1] - self.output_range[0])
        return factor, (low + high) / 2 - factor * self.middle
