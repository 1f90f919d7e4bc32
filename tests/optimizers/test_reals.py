from pathlib import Path

import numpy as np
import pytest
from evosax import algorithms

import neurogames
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.errors import UserError
from neurogames.optimizers import Outcome
from neurogames.registry import OPTIMIZERS
from tests.helpers import generations

SPACE = RealSpace((Leaf("x", (10,)),))
TUNED = ["cma_es", "sep_cma_es", "open_es", "pgpe", "snes", "ga", "mu_plus_lambda"]


def build(name, population=32, space=SPACE, **settings):
    return OPTIMIZERS.load(name)(**settings).build(space, population)


def sphere(genomes):
    return -((genomes.leaves["x"] - 2) ** 2).sum(axis=1)


@pytest.mark.parametrize("name", TUNED)
def test_defaults_climb_a_sphere_from_minus_forty(name):
    optimizer = build(name)
    *_, (genomes, state) = generations(optimizer, 120, sphere)
    assert sphere(optimizer.candidates(state, genomes.take([])) or genomes).max() > -2


@pytest.mark.parametrize("name", ["cma_es", "sep_cma_es", "snes", "simplees"])
def test_tied_fitness_neither_collapses_nor_explodes_the_step_size(name):
    *_, (genomes, _) = generations(build(name), 100, lambda genomes: np.ones(32))
    assert 0.02 < genomes.leaves["x"].std(axis=0).mean() < 20


def test_non_finite_fitness_ranks_last():
    outcome = Outcome(np.array([np.nan, -5, np.inf, 3, -np.inf]))
    assert outcome.ranking(np.random.default_rng(0))[:2].tolist() == [3, 1]
    assert np.isfinite(outcome.fitness).all()
    assert outcome.failures == 3


@pytest.mark.parametrize("name", ["open_es", "pgpe", "ars", "esmc", "sv_cma_es"])
def test_an_odd_population_is_refused_where_it_cannot_work(name):
    with pytest.raises(UserError, match="population=7"):
        build(name, 7)


def test_oversized_cma_es_is_refused_with_the_alternative():
    with pytest.raises(UserError, match="sep_cma_es"):
        build("cma_es", space=RealSpace((Leaf("x", (50_000,)),)))


def test_every_evosax_algorithm_has_a_name():
    assert {name.lower() for name in algorithms.algorithms} <= set(OPTIMIZERS.names())


def test_the_papers_ga_keeps_a_tenth_and_redraws_one_weight_in_a_hundred():
    space = RealSpace((Leaf("x", (500,), scale=0.5, low=-5, high=5),))
    optimizer = build("ga", 80, space, survival=0.1, mutation="uniform", mutation_rate=0.01, crossover_rate=0)
    first, second = (genomes.leaves["x"] for genomes, _ in generations(optimizer, 2, lambda _: -np.arange(80.0)))
    assert (first.min(), first.max(), first.std()) == pytest.approx((-5, 5, 10 / 12**0.5), abs=0.05)
    assert (second[:8] == first[:8]).all()
    assert (second[8:] != np.tile(first[:8], (9, 1))).mean() == pytest.approx(0.01, abs=0.003)


def test_random_search_keeps_nothing():
    first, second = (genomes.leaves["x"] for genomes, _ in generations(build("random_search"), 2, sphere))
    assert not np.isin(second, first).any()


@pytest.mark.parametrize("name", ["gradientlessdescent", "hillclimbing", "simulatedannealing", "simplega"])
def test_sigma_scales_every_generation_and_no_search_starts_from_zeros(name):
    def samples(sigma):
        tied = generations(build(name, sigma=sigma), 3, lambda genomes: np.ones(32))
        return np.array([genomes.leaves["x"] for genomes, _ in tied])

    narrow, wide = samples(0.25), samples(2.0)
    np.testing.assert_allclose(wide, 8 * narrow, atol=1e-5)
    assert wide[0].std() == pytest.approx(2, rel=0.15)
    assert np.sqrt((wide**2).mean(axis=2)).min() > 0.5


def test_random_search_refuses_a_sigma_that_trees_have_no_use_for():
    with pytest.raises(UserError, match="initial_sigma is for encodings of real numbers"):
        neurogames.evolve(task="xor", encoding="gp", optimizer={"name": "random_search", "initial_sigma": 3}, out="run")
    assert not Path("run").exists()
