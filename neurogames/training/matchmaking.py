"""Shares a generation's games among opponents, with more for those that the population does not yet beat.

This is prioritized fictitious self-play (Vinyals and others, 2019), with weights that fall linearly with the score.
"""

import numpy as np

UNKNOWN = 0.5
"""The mastery that is assumed of an opponent before any game."""
_LEAST_WEIGHT = 0.05
"""An opponent that is always beaten is still met now and then, so that the population cannot forget it unseen."""
_LEARNING_RATE = 0.4


def updated(mastery: float, seen: float) -> float:
    """Returns the running estimate of the population's score, from 0 to 1, after a generation that scored `seen`."""
    return mastery + _LEARNING_RATE * (seen - mastery) if np.isfinite(seen) else mastery


def weights(mastery: np.ndarray) -> np.ndarray:
    return 1 - mastery + _LEAST_WEIGHT


def as_one_opponent(group: np.ndarray) -> np.ndarray:
    """Scales the weights of a group so that together they weigh as much as the one that a draw among them gives."""
    return group * (group**2).sum() / group.sum() ** 2 if len(group) else group


def draw(weights: np.ndarray, rounds: int, rng: np.random.Generator) -> np.ndarray:
    """Returns how many of the rounds each opponent gets: its exact share, rounded up or down at random."""
    ends = np.cumsum(weights) / weights.sum()
    points = (rng.random() + np.arange(rounds)) / rounds
    return np.bincount(np.searchsorted(ends[:-1], points, side="right"), minlength=len(weights))


def partners(count: int, rng: np.random.Generator) -> np.ndarray:
    """Pairs the genomes in a random ring, so that all play equally often."""
    ring = rng.permutation(count)
    partner_of = np.empty(count, int)
    partner_of[ring] = np.roll(ring, 1)
    return partner_of
