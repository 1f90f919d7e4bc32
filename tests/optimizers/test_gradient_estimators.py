"""OpenAI-ES, PGPE and separable NES, whose populations are windows of one table of noise."""

import jax
import numpy as np
import optax
import pytest
from evosax import algorithms

from neurogames.arena import AcceleratorExecutor, CpuExecutor, play, using
from neurogames.encodings import sampled
from neurogames.encodings.contract import DeferredParams
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.optimizers import Outcome
from neurogames.optimizers.evosax_adapter import Evosax
from neurogames.registry import OPTIMIZERS
from tests.helpers import generational, some_agent

KEY = jax.random.key(0)
NAMES = "open_es", "pgpe", "snes"


def space_of(size):
    return RealSpace((Leaf("x", (size,)),))


def build(name, size, population):
    return OPTIMIZERS.load(name)(sigma=0.5).build(space_of(size), population)


def sphere(genomes):
    return -((genomes.leaves["x"] - 2.0) ** 2).sum(axis=1)


@pytest.mark.parametrize("name", NAMES)
def test_given_the_same_samples_evosax_makes_the_same_updates(name):
    options = {"optimizer": optax.adam(0.3)} if name != "snes" else {}
    options |= {"std_schedule": optax.constant_schedule(0.5)} if name == "open_es" else {}
    oracle = {"open_es": algorithms.Open_ES, "pgpe": algorithms.PGPE, "snes": algorithms.SNES}[name]
    oracle = oracle(12, np.zeros(7, np.float32), **options)
    params = oracle.default_params if name == "open_es" else oracle.default_params.replace(std_init=0.5)
    optimizer = build(name, 7, 12)
    ours, theirs = optimizer.init(KEY), oracle.init(KEY, np.zeros(7, np.float32), params)
    for key in jax.random.split(KEY, 10):
        genomes, ours = optimizer.ask(ours, key)
        ours = optimizer.tell(ours, genomes, Outcome(sphere(genomes)), key)
        theirs, _ = oracle.tell(key, genomes.leaves["x"], -sphere(genomes), theirs, params)
    np.testing.assert_allclose(ours.mean, theirs.mean, rtol=1e-3, atol=1e-4)
    np.testing.assert_allclose(ours.spread, theirs.std, rtol=1e-3)
    assert ours.mean.mean() > 1


@pytest.mark.parametrize(("name", "rate"), [("open_es", 0.3), ("pgpe", 0.3), ("snes", None)])
def test_a_checkpoint_of_evosaxs_state_goes_on_from_the_same_distribution(name, rate):
    old = Evosax(name, space_of(7), 12, 0.5, rate)
    genomes, state = old.ask(old.init(KEY), KEY)
    state = old.tell(state, genomes, Outcome(sphere(genomes)), KEY)
    ours = build(name, 7, 12).unpack(old.pack(state))
    assert np.array_equal(ours.mean, state.inner.mean)
    assert (ours.spread == state.inner.std).all()
    if rate:
        assert all(map(np.array_equal, ours[2:], state.inner.opt_state[0]))


def test_overlapping_windows_give_uncorrelated_gaussian_genomes():
    optimizer = build("snes", 20_000, 64)
    genomes, _ = optimizer.ask(optimizer.init(KEY), KEY)
    assert len(genomes.gaussian.noise) < 2 * 20_000
    points = genomes.leaves["x"]
    assert (points.mean(), points.std()) == pytest.approx((0, 0.5), abs=0.01)
    assert abs(np.corrcoef(points) - np.eye(64)).max() < 0.035


@pytest.mark.parametrize("executor", [CpuExecutor(), AcceleratorExecutor()], ids=["cpu", "accelerator"])
@pytest.mark.parametrize(
    "game", [{"task": "cartpole"}, {"task": "pacman_ghosts", "encoding.weight_limit": 0.4}], ids=["lanes", "one by one"]
)
def test_a_deferred_population_plays_as_one_that_is_written_out(game, executor, monkeypatch):
    monkeypatch.setattr(sampled, "_FEWEST_DEFERRED", 0)
    experiment = generational(game | {"encoding": "mlp", "optimizer": "pgpe", "population": 20})
    optimizer, encoding = experiment.learner.optimizer, experiment.encoding
    genomes, _ = optimizer.ask(optimizer.init(KEY), KEY)
    arguments = experiment.task.training.match, some_agent(experiment).player
    with using(executor):
        deferred = play(*arguments, encoding.deferred(genomes), KEY, 3)
        assert "leaves" not in vars(genomes)
        written_out = play(*arguments, encoding.decode(genomes), KEY, 3)
    assert np.array_equal(deferred.steps, written_out.steps)
    assert len(np.unique(deferred.steps)) > 2


def test_a_wide_generation_writes_out_only_its_finalists(monkeypatch):
    written, on_host = [], sampled.Gaussian.on_host
    monkeypatch.setattr(
        sampled.Gaussian, "on_host", lambda self, draws: written.append(len(draws.sign)) or on_host(self, draws)
    )
    wide = {"encoding": "mlp", "encoding.hidden": "[128,128]", "optimizer": "open_es", "population": 64}
    experiment = generational({"task": "tictactoe", "task.depth": 0, "task.opponent": "[random,peers]"} | wide)
    learner = experiment.learner
    state, result = learner.advance(learner.init(None), 0)
    assert result.evaluations == 64
    assert max(written) == 3
    assert isinstance(learner.evaluator.for_arena(learner.ask(state, KEY)[0]), DeferredParams)
