"""Intervals and tests for scores, over episodes and over seeds."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

Z_95 = 1.959963984540054
SIGNIFICANCE = 0.05
RESAMPLES = 20_000
MOST_EXACT_SPLITS = 200_000

Sample = Sequence[float] | np.ndarray


def mean_interval(scores: Sample, may_be_shares: bool = True) -> tuple[float, float]:
    """Returns a 95% interval for the mean over episodes: Wilson's for wins and losses, otherwise Student's."""
    from scipy.special import stdtrit

    values = np.asarray(scores, float)
    count, mean = len(values), float(values.mean())
    if may_be_shares and np.isin(values, (0, 1)).all():
        pull = Z_95**2 / count
        centre = (mean + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
        return max(min(centre - reach, mean), 0.0), min(max(centre + reach, mean), 1.0)
    reach = 0.0
    if count > 1:
        deviation = math.hypot(*(values - mean)) / math.sqrt(count - 1)  # Squares of huge scores would overflow.
        reach = float(stdtrit(count - 1, 1 - SIGNIFICANCE / 2)) * deviation / math.sqrt(count)
    are_shares = may_be_shares and ((values >= 0) & (values <= 1)).all()
    return (max(mean - reach, 0.0), min(mean + reach, 1.0)) if are_shares else (mean - reach, mean + reach)


def iqm(scores: Sample) -> np.ndarray:
    """Returns the interquartile mean over the last axis: a quarter is dropped at each end, rounded down."""
    ordered = np.sort(np.asarray(scores, float), axis=-1)
    cut = ordered.shape[-1] // 4
    return ordered[..., cut : ordered.shape[-1] - cut].mean(axis=-1)


def iqm_interval(scores: Sample, resamples: int = RESAMPLES) -> np.ndarray:
    """Returns the 95% percentile bootstrap interval of `iqm`, [2, ...]. The same scores give the same interval."""
    values = np.sort(np.asarray(scores, float), axis=-1)
    picks = np.random.default_rng(0).integers(values.shape[-1], size=(resamples, values.shape[-1]))
    return np.percentile(iqm(values[..., picks]), [2.5, 97.5], axis=-1)


def probability_of_beating(first: Sample, second: Sample) -> float:
    """Returns the chance that a run of the first method outscores a run of the second; a tie counts half."""
    return float((np.sign(np.subtract.outer(first, second)).mean() + 1) / 2)


def permutation_p(first: Sample, second: Sample) -> float:
    """Returns the two-sided p-value for a difference in means: exact up to 10 seeds a side, sampled beyond."""
    pooled = np.concatenate([first, second]).astype(float)
    count = len(first)
    if math.comb(len(pooled), count) <= MOST_EXACT_SPLITS:
        splits = np.array(list(itertools.combinations(range(len(pooled)), count)))
    else:
        shuffled = np.random.default_rng(0).permuted(np.tile(np.arange(len(pooled)), (RESAMPLES, 1)), axis=1)
        splits = np.vstack([np.arange(count), shuffled[:, :count]])
    sums = pooled[splits].sum(axis=1)
    observed, slack = sums[0], 1e-12 * np.abs(pooled).sum()
    return float(min(1.0, 2 * min((sums <= observed + slack).mean(), (sums >= observed - slack).mean())))


def holm(p_values: Sample) -> list[float]:
    """Returns the p-values adjusted so that the chance of any false finding among them stays at the level."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
