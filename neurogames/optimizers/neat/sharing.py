"""How many species there may be, and how they share the offspring. Both sets of classes use this."""

from collections.abc import Callable
from functools import cache

import numpy as np
from neat.config import ConfigParameter, DefaultClassConfig

from neurogames.optimizers.neat.settings import StockSettings
from neurogames.types import NeatConfig

MOST_SPECIES = 200
_THRESHOLD_STEP = 1.2
_BISECTIONS = 10
_STEP_BY_FACTOR = -1.0
"""Stands for an unset `threshold_adjust_rate`, since neat-python's parameters cannot default to None."""


def parse_species_config(values: dict[str, str], section: str) -> NeatConfig:
    parameters = [
        ConfigParameter("compatibility_threshold", float),
        ConfigParameter("target_species", int, 0),
        ConfigParameter("threshold_adjust_rate", float, _STEP_BY_FACTOR),
        ConfigParameter("threshold_min", float, StockSettings.threshold_min),
        ConfigParameter("threshold_max", float, StockSettings.threshold_max),
    ]
    return DefaultClassConfig(values, parameters, section)


def most_species(config: NeatConfig, population: int) -> int:
    """Returns as many species as leave each its elites and one child, and no more than three times the target."""
    reproduction = config.reproduction_config
    room = population // max(reproduction.min_species_size, reproduction.elitism + 1)
    return max(1, min(room, 3 * config.species_set_config.target_species or MOST_SPECIES))


def fit_first_threshold(config: NeatConfig, distances_to: Callable[[int], np.ndarray]) -> None:
    """Sets the threshold at which a population without species has the target count, unless it moves by fixed steps.

    `distances_to` gives every genome's distance to the one at an index.
    """
    if config.target_species < 2 or config.threshold_adjust_rate != _STEP_BY_FACTOR:
        return
    distances_to = cache(distances_to)

    def has_enough_species(threshold: float) -> bool:
        nearest = distances_to(0)
        for _ in range(config.target_species - 1):
            if nearest.max() < threshold:
                return False
            nearest = np.minimum(nearest, distances_to(int(np.argmax(nearest >= threshold))))
        return True

    low, high = 0.0, float(distances_to(0).max())
    if high == 0:
        return
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if has_enough_species(middle) else (low, middle)
    config.compatibility_threshold = float(np.clip(low, config.threshold_min, config.threshold_max))


def steer_threshold(config: NeatConfig, species: int) -> None:
    """Moves the threshold towards the target count: by a fixed step, or the faster the further off the count is."""
    if not config.target_species:
        return
    error = np.clip(np.log2(species / config.target_species), -1, 1)
    if config.threshold_adjust_rate == _STEP_BY_FACTOR:
        threshold = config.compatibility_threshold * _THRESHOLD_STEP**error
    else:
        threshold = config.compatibility_threshold + config.threshold_adjust_rate * np.sign(error)
    config.compatibility_threshold = float(np.clip(threshold, config.threshold_min, config.threshold_max))


def apportion(shares: np.ndarray, total: int, minimum: int) -> np.ndarray:
    """Returns whole numbers of at least `minimum` that add up to `total`, as near as can be in proportion."""
    shares = np.asarray(shares, float) if np.sum(shares) > 0 else np.ones(len(shares))
    above_minimum = np.maximum(shares / shares.sum() * total - minimum, 0)
    spare = total - minimum * len(shares)
    exact = above_minimum * spare / max(above_minimum.sum(), 1e-12)
    counts = np.floor(exact).astype(int)
    counts[np.argsort(counts - exact, kind="stable")[: spare - counts.sum()]] += 1
    return counts + minimum
