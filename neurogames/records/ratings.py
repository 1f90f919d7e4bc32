"""Elo ratings from a round robin: the Bradley-Terry model, with intervals from a Bayesian bootstrap."""

import math
from collections.abc import Mapping

import numpy as np

ELO_PER_LOGIT = 400 / math.log(10)
_RESAMPLES = 2000
_NEWTON_STEPS, _LONGEST_STEP = 100, 1.0


def _fit(won: np.ndarray) -> np.ndarray:
    """Fits the most likely ratings [..., player], with a mean of zero, to the points [..., player, opponent]."""
    played, identity = won + won.swapaxes(-1, -2), np.eye(won.shape[-1])
    strength = np.zeros(won.shape[:-1])
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(strength[..., None, :] - strength[..., None]))
        information = played * expected * (1 - expected)
        curvature = identity * information.sum(axis=-1, keepdims=True) - information + 1  # The 1 holds the mean.
        step = np.linalg.solve(curvature, (won - played * expected).sum(axis=-1, keepdims=True))[..., 0]
        strength += step / np.maximum(abs(step).max(axis=-1, keepdims=True) / _LONGEST_STEP, 1)
        if abs(step).max() < 1e-9:
            break
    return ELO_PER_LOGIT * strength


def ratings(players: int, results: Mapping[tuple[int, int], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Returns the ratings [players] and their 95% intervals [players, 2].

    A pair's results are the first's shares of independent trials, each in [0, 1]. Every pair gets half a win and half a
    loss more, so that a clean sweep has a finite rating.
    """
    rng = np.random.default_rng(0)
    won = np.zeros((1 + _RESAMPLES, players, players))
    for (first, second), shares in results.items():
        values, counts = np.unique(shares, return_counts=True)
        values, counts = np.append(values, [0, 1]), np.append(counts, [0.5, 0.5])
        weights = np.vstack([counts, rng.gamma(counts, size=(_RESAMPLES, len(counts)))])
        won[:, first, second] += weights @ values
        won[:, second, first] += weights @ (1 - values)
    estimate, *resampled = _fit(won)
    return estimate, np.percentile(resampled, [2.5, 97.5], axis=0).T
