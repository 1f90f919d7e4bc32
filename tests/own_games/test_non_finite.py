"""NaN and infinity never win and never crash a run, and long sums are right."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames import testing
from neurogames.cli import main
from neurogames.records.statistics import mean_interval
from neurogames.sims import Continuous
from neurogames.viz.numbers import number_text

TINY = {"population": 12, "plots": False, "task.validation_episodes": 10, "task.test_episodes": 10}
SIZE = {"task.inputs": 1, "task.outputs": 1}


def strict(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def judged(function, **settings):
    return neurogames.evolve(task=function, **SIZE, **TINY | settings)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("encoding", ["neat", "mlp"])
def test_a_champion_that_is_not_finite_loses_to_any_cost(bad, encoding):
    calls = []

    def cost(network):
        calls.append(1)
        return bad if len(calls) <= 12 + 40 else -1 - abs(network.activate([1])[0])

    run = judged(cost, encoding=encoding, generations=5)
    first, *_, last = map(strict, run.folder.metrics.read_text().splitlines())
    assert [first[key] for key in ("best", "mean", "validation", "champion", "non_finite")] == [None] * 4 + [12]
    assert last["champion"] <= -1 and run.summary["champion"]["generation"] == 5


def test_the_champion_improves_in_a_game_that_now_and_then_fails_for_all():
    def flaky(network, seed):
        return math.nan if seed % 3 == 0 else -abs(network.activate([1])[0] - 0.3)

    summary = judged(flaky, generations=30).summary
    assert summary["score"] is None and summary["ci95"] is None and 0 < summary["non_finite_episodes"] < 10
    assert summary["champion"]["generation"] > 1 and summary["score_of_the_rest"] > -0.05


@pytest.mark.parametrize("optimizer", ["neat", "sep_cma_es", "snes", "pgpe"])
@pytest.mark.parametrize(("scale", "offset"), [(1e200, 0), (1e-60, 0), (1, 1e9)])
def test_the_scale_of_a_fitness_does_not_matter(optimizer, scale, offset):
    method = {"encoding": "neat" if optimizer == "neat" else "mlp", "optimizer": optimizer, "validate_every": 1}
    run = judged(lambda net: offset - scale * abs(net.activate([1])[0] - 0.3), **method, generations=40)
    assert run([1])[0] == pytest.approx(0.3, abs=0.02)


def test_a_cost_is_minimized_and_reported_as_it_is():
    def error(network):
        return 1 + abs(network.activate([1])[0] - 0.3)

    run = judged(error, generations=60, **{"task.minimize": True, "task.solved_at": 1.01})
    assert run.summary["solved"] and 1 <= run.summary["score"] <= 1.01
    worse = judged(error, generations=1, seed=1, encoding="mlp", **{"task.minimize": True, "population": 4})
    assert neurogames.compare(worse, run)["pairs"][0]["first"] == "neat"
    with pytest.warns(neurogames.Notice, match="takes no more budget"):
        assert neurogames.evolve(resume=run, generations=99).config.run.generations == 60


def test_infinity_solves_nothing():
    run = judged(lambda network: math.inf, generations=2, until_solved=True, **{"task.solved_at": 1})
    assert not run.summary["solved"]


SHOTS = """
import jax.numpy as jnp

class Shots:
    actions, max_steps = ("wait", "shoot"), 30
    def init(self, key): return 0.0
    def step(self, shots, action, key): return shots + action, -1.0 * action, False
    def observe(self, shots): return [1.0]
    def metrics(self, shots): return {"per_shot": 1 / shots}

class Blown(Shots):
    def step(self, shots, action, key): return shots, jnp.where(action, jnp.nan, -1.0), False
    def metrics(self, shots): return {}
"""


@pytest.mark.parametrize("game", ["Shots", "Blown"])
def test_every_command_gives_valid_json_and_the_pictures_are_drawn(game, capsys):
    Path("shots.py").write_text(SHOTS)
    task = f"task=shots.py:{game}"
    assert main(["train", task, "encoding=neat", "population=8", "generations=2", "out=run", "--json"]) == 0
    summary = strict(capsys.readouterr().out)
    assert summary == strict(Path("run/summary.json").read_text())
    assert summary["metrics"]["per_shot"] is None if game == "Shots" else summary["baselines"]["random"] is None
    assert "not finite" in Path("run/report.html").read_text()
    for words in (["evaluate", "run"], ["evaluate", "random"], ["compare", "run"]):
        assert main([*words, task, "--json"]) == 0
        strict(capsys.readouterr().out)
    with pytest.raises(AssertionError, match="not finite"):
        testing.check_game(f"shots.py:{game}")


def test_a_method_gains_nothing_by_losing_seeds_to_nan():
    runs = [judged(lambda network: 1, generations=1, seed=seed) for seed in range(2)]
    runs[1].folder.summary.write_text(json.dumps(runs[1].summary | {"score": None}))
    result = neurogames.compare(*runs)
    assert not result["comparable"] and "not finite" in result["failures"][0]["cause"]


@dataclass(frozen=True)
class Steady:
    pay: float = 0.1
    actions = Continuous(("unused",))

    def init(self, key):
        return jax.random.uniform(key)

    def step(self, luck, action, key):
        return luck, self.pay, False

    def observe(self, luck):
        return {"luck": luck}


@pytest.mark.parametrize(("pay", "steps"), [(0.1, 10**6), (0.01, 10**7), (1, 2 * 10**7), (-0.3, 1025)])
def test_long_sums_of_rewards_are_right(pay, steps):
    task = {"name": Steady, "pay": pay, "max_steps": steps}
    assert neurogames.evaluate("random", task=task, episodes=2)["score"] == pytest.approx(pay * steps, rel=1e-4)


def test_a_rare_failure_is_found_by_check_game():
    class Rare(Steady):
        max_steps = 5

        def step(self, luck, action, key):
            return luck, jnp.where(luck < 0.003, jnp.nan, 0), False

    with pytest.raises(AssertionError, match="total reward is not finite"):
        testing.check_game(Rare)
    with pytest.raises(AssertionError, match="fitness is not finite"):
        testing.check_game(lambda network, seed: -math.inf if seed % 10 == 0 else 0, inputs=1, outputs=1)
    testing.check_game(lambda network: 0, inputs=1, outputs=1)


@pytest.mark.parametrize("far", [math.inf, math.nan])
def test_a_feature_that_is_not_finite_is_refused_at_the_start(far):
    class Blind(Steady):
        def observe(self, luck):
            return {"luck": luck, "distance": jnp.where(luck < 0.5, far, 1)}

    with pytest.raises(neurogames.UserError, match="the feature distance of Blind is not finite"):
        neurogames.evolve(task=Blind)


@pytest.mark.parametrize("episodes", [2, 5, 30])
def test_an_interval_over_few_episodes_covers_as_it_says(episodes):
    samples = np.random.default_rng(0).normal(10, 1, (4000, episodes))
    assert np.mean([low < 10 < high for low, high in map(mean_interval, samples)]) == pytest.approx(0.95, abs=0.012)


def test_scores_of_any_size_can_be_read():
    texts = map(number_text, (0, 0.5, 1.234e-9, -1234.5, 3e200, None))
    assert list(texts) == ["0.000", "0.500", "1.23e-09", "-1234.500", "3e+200", "not finite"]
