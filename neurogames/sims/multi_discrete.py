"""Actions of several parts, each of which is one of a few whole numbers."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from neurogames.sims.contract import Continuous


@dataclass(frozen=True)
class MultiDiscrete(Continuous):
    """A preference for each value of each part, named like `action[0]=2`. A part takes its most preferred value."""

    kind: ClassVar[str] = "multi_discrete"

    @cached_property
    def options(self) -> list[list[int]]:
        return options_of(self.names)


def options_of(names: Sequence[str]) -> list[list[int]]:
    """Returns the values that each part can take, from the names of the preferences."""
    parts = itertools.groupby((name.partition("=") for name in names), key=lambda pieces: pieces[0])
    return [[int(value) for _, _, value in own] for _, own in parts]


def chosen_options(preferences: np.ndarray, options: Sequence[Sequence[int]]) -> np.ndarray:
    """Returns each part's value, [..., parts]. Of equals the first is taken, and NaN counts as lowest."""
    ends = np.cumsum([len(values) for values in options])
    by_part = np.split(np.nan_to_num(preferences, nan=-np.inf), ends[:-1], axis=-1)
    return np.stack([values[0] + own.argmax(axis=-1) for values, own in zip(options, by_part, strict=True)], axis=-1)
