import numpy as np
import pytest
from scipy import stats

from neurogames.records import statistics


def samples(*sizes, digits=6):
    rng = np.random.default_rng(sum(sizes))
    return [rng.normal(index, 1, size).round(digits) for index, size in enumerate(sizes)]


@pytest.mark.parametrize("size", [1, 3, 4, 5, 10, 23])
def test_iqm_is_scipys_trimmed_mean(size):
    (scores,) = samples(size)
    assert statistics.iqm(scores) == pytest.approx(stats.trim_mean(scores, 0.25))


@pytest.mark.parametrize("size", [5, 10, 30])
def test_the_interval_is_scipys_percentile_bootstrap(size):
    (scores,) = samples(size)
    theirs = stats.bootstrap(
        (scores,), lambda x, axis: stats.trim_mean(x, 0.25, axis=axis), n_resamples=50_000, method="percentile", rng=1
    )
    assert statistics.iqm_interval(scores) == pytest.approx(tuple(theirs.confidence_interval), abs=0.04)


@pytest.mark.parametrize("sizes", [(5, 5), (3, 7), (8, 8)])
@pytest.mark.parametrize("digits", [6, 0])
def test_tests_agree_with_scipy_with_and_without_ties(sizes, digits):
    first, second = samples(*sizes, digits=digits)
    theirs = stats.permutation_test((first, second), lambda a, b, axis: a.mean(axis) - b.mean(axis), n_resamples=np.inf)
    assert statistics.permutation_p(first, second) == pytest.approx(theirs.pvalue)
    wins = stats.mannwhitneyu(first, second).statistic
    assert statistics.probability_of_beating(first, second) == pytest.approx(wins / np.prod(sizes))


def test_many_seeds_are_sampled_to_nearly_the_t_tests_value():
    first, second = samples(30, 31)
    assert statistics.permutation_p(first + 0.8, second) == pytest.approx(
        stats.ttest_ind(first + 0.8, second).pvalue, abs=0.02
    )


@pytest.mark.parametrize(("gap", "low", "high"), [(0, 0, 0.06), (2.5, 0.7, 1)])
def test_how_often_five_seeds_call_methods_different(gap, low, high):
    draws = np.random.default_rng(0).normal(size=(4000, 2, 5))
    assert low <= np.mean([statistics.permutation_p(a + gap, b) <= statistics.SIGNIFICANCE for a, b in draws]) <= high


def test_holm():
    assert statistics.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("wins", [0, 1, 37, 100])
def test_wins_get_wilsons_interval(wins):
    theirs = stats.binomtest(wins, 100).proportion_ci(method="wilson")
    assert statistics.mean_interval(np.arange(100) < wins) == pytest.approx(tuple(theirs))


def test_other_scores_get_students_interval():
    (scores,) = samples(200)
    assert statistics.mean_interval(scores) == pytest.approx(
        stats.t.interval(0.95, len(scores) - 1, scores.mean(), stats.sem(scores))
    )
