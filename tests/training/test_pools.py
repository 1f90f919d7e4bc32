"""Pools of opponents and levels, on games of one step whose right answers can be worked out by hand."""

import json
from dataclasses import dataclass
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames.cli import main
from neurogames.config.resolve import resolve
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.errors import UserError
from neurogames.experiment.build import Experiment
from neurogames.shapes import Scene
from neurogames.sims import Continuous, Seat, Sim
from neurogames.training import matchmaking
from neurogames.training.champion import ChampionTracker
from neurogames.training.past import PastChampion, with_newest
from tests.helpers import assert_same_run


@dataclass(frozen=True)
class Bids(Sim):
    """Each bids a number from -1 to 1. The higher bid wins, after the first seat's has been shaken by up to `noise`."""

    noise: float = 0.0
    name, version, endings = "bids", 1, ("running", "over")

    @property
    def seats(self):
        return (Seat("bidder", Continuous(("bid",)), ("one",)),) * 2

    def init(self, rules, key):
        return jnp.zeros(3)

    def advance(self, rules, state, actions, key):
        (first,), (second,) = actions
        lead = first - second + self.noise * jax.random.uniform(key, minval=-1)
        return jnp.stack([1, first, second]), (lead, -lead)

    def ending(self, rules, state):
        return state[0].astype(jnp.int32)

    def observe(self, rules, state, seat):
        return jnp.ones(1)

    def facts(self, rules, state):
        return {"bid": state[1:]}

    def scene(self, rules, state):
        return Scene(1, 1, "#000000", ())


def low(observation):
    return jnp.array([-0.9])


def high(observation):
    return jnp.array([0.9])


LINEAR = {"task": Bids, "encoding": "mlp", "encoding.hidden": [], "optimizer": "mu_plus_lambda", "population": 8}
SMALL = LINEAR | {"generations": 6, "validate_every": 2, "plots": False, "task.held_out": ["idle"]}
SMALL |= {"task.validation_episodes": 16, "task.test_episodes": 16}


def bidders(*bids):
    weights = np.zeros((len(bids), 1, 1), np.float32)
    return FixedShapeGenomes({"weights_0": weights, "biases_0": np.array(bids, np.float32)[:, None]})


def evaluator_of(**task):
    settings = SMALL | {f"task.{name}": value for name, value in task.items()}
    return Experiment(resolve(neurogames.config.overrides.as_given(settings))).learner.evaluator


def title_after(evaluator, *bids):
    """Each bid is the one candidate of a validation."""
    tracker = ChampionTracker(evaluator, space=None)
    for generation, bid in enumerate(bids, start=1):
        evaluator.remember(tracker.consider(bidders(bid), generation).genome, generation)
    return round(float(tracker.champion.genome.arrays()["biases_0"][0, 0]), 3)


def scores(result):
    return {entry["name"]: (entry["score"], entry["met"]) for entry in result["against"]}


def test_each_opponent_gets_its_exact_share_of_the_rounds_rounded_either_way():
    rng, weights = np.random.default_rng(0), np.array([0.05, 0.5, 1.05, 0.4])
    draws = np.array([matchmaking.draw(weights, 8, rng) for _ in range(2000)])
    assert (draws.sum(axis=1) == 8).all()
    assert (abs(draws - 4 * weights) < 1).all()
    np.testing.assert_allclose(draws.mean(axis=0), 4 * weights, atol=0.04)


def test_the_past_weighs_as_one_opponent_however_many_champions_it_has():
    assert matchmaking.as_one_opponent(np.full(8, 0.55)).sum() == pytest.approx(0.55)
    assert 0.8 < matchmaking.as_one_opponent(np.array([1.05, 0.05, 0.05, 0.05])).sum() < 1.05


def test_past_champions_stay_spread_over_the_run_with_the_newest_among_them():
    past = []
    for generation in range(5, 1001, 5):
        past = with_newest(past, PastChampion(None, generation), most=8)
    generations = [champion.generation for champion in past]
    assert (len(generations), generations[-1]) == (8, 1000)
    assert max(np.diff([0, *generations])) <= 250


def test_training_leans_towards_the_opponent_that_is_not_beaten():
    evaluator, met = evaluator_of(opponent=[low, high]), []
    for generation in range(40):
        rounds = evaluator.train(bidders(0.0, 0.1), jax.random.key(generation), generation)
        met.append({task.training.opponents[0]: games.steps.shape[1] for task, games in rounds})
    assert met[0] == {"python:low": 8, "python:high": 8}
    assert all(sum(games.values()) == 16 for games in met)
    assert 0 < sum(games.get("python:low", 0) for games in met[10:]) < 0.1 * 16 * 30
    assert evaluator.report() == {"pool": {"python:low": pytest.approx(1, abs=0.01), "python:high": 0.0}}


def test_fitness_is_the_mean_over_all_of_a_generations_games():
    evaluation = evaluator_of(opponent=[low, high]).evaluate(bidders(-1, 0, 1), jax.random.key(0))
    assert evaluation.outcome.fitness.tolist() == [0, 0.5, 1]
    assert evaluation.steps == 3 * 16


def test_peers_and_past_champions_are_met_in_the_same_generation_as_scripts():
    evaluator = evaluator_of(opponent=[low, "past", "peers"], episodes=12)
    evaluator.remember(bidders(0.5), 1)
    script, past, peers = (task.score(games) for task, games in evaluator.train(bidders(0, 1), jax.random.key(0), 0))
    assert [one.mean(axis=1).tolist() for one in (script, past, peers)] == [[1, 1], [0, 1], [0, 1]]


def test_the_worst_opponent_counts_as_much_as_the_mean():
    (result,) = evaluator_of(opponent=[low, "idle", high]).validate(bidders(0.5))
    assert result.rank[0] == pytest.approx((2 / 3 + 0) / 2)
    assert result.score == 1


@pytest.mark.parametrize("task", [{"opponent": [low, "past"]}, {"opponent": low}, {"opponent": low, "peers": 1}])
def test_a_saturated_opponent_does_not_freeze_the_champion(task):
    assert title_after(evaluator_of(**task), 0.1, 0.2, 0.6, 0.3) == 0.6


def test_without_past_champions_the_first_to_saturate_keeps_the_title():
    assert title_after(evaluator_of(opponent=low, past_champions=0), 0.1, 0.2, 0.6) == 0.1


@pytest.mark.parametrize("method", [{}, {"encoding": "neat", "optimizer": "neat"}, {"task.hall": 1, "task.peers": 1}])
def test_a_run_with_a_pool_resumes_exactly(method):
    settings = SMALL | {"task.opponent": ["random", "past", "peers"], "task.past_champions": 2} | method
    if "encoding" in method:
        del settings["encoding.hidden"]
    whole = neurogames.evolve(**settings | {"generations": 9}, out="whole")
    neurogames.evolve(**settings | {"generations": 4}, out="parts")
    assert_same_run(whole, neurogames.evolve(resume="parts", task=Bids, generations=9))


def test_results_name_each_opponent_and_whether_it_was_met():
    run = neurogames.evolve(**SMALL | {"task.opponent": [low, high, "past"], "plots": True})
    expected = {"python:low": (1, True), "python:high": (1, True), "idle": (1, False)}
    assert scores(run.summary) == scores(neurogames.evaluate(run)) == expected
    assert "met in training" in (run.path / "report.html").read_text()
    assert scores(neurogames.evaluate(run, opponent=["idle", high])) == {"idle": (1, False), "python:high": (1, True)}
    assert scores(neurogames.evaluate("idle", task=Bids, opponent=[low, high])) == {
        "python:low": (1, None),
        "python:high": (0, None),
    }


def test_held_out_opponents_change_nothing_but_the_test():
    first, second = (neurogames.evolve(**SMALL | {"task.held_out": held_out}) for held_out in ([], [high]))
    assert [row["best"] for row in first.metrics] == [row["best"] for row in second.metrics]
    assert first.stored_champion["rank"] == second.stored_champion["rank"]


def test_an_opponent_that_the_starting_run_met_stays_met():
    first = neurogames.evolve(**SMALL | {"task.opponent": "idle"})
    second = neurogames.evolve(**SMALL | {"task.opponent": "random", "init": first})
    assert [entry["met"] for entry in second.summary["against"]] == [True, True]


def test_a_run_in_a_pool_is_copied_and_known_again_wherever_it_lies():
    neurogames.evolve(**SMALL, out="rival")
    run = neurogames.evolve(**SMALL | {"task.opponent": "[random,rival]"}, out="run")
    Path("rival").rename("moved")
    assert [met for _, met in scores(neurogames.evaluate(run, opponent="[moved,idle]")).values()] == [True, False]
    assert neurogames.evolve(resume="run", task=Bids, generations=7).summary["generations"] == 7


def test_a_mixture_counts_as_having_met_its_parts():
    result = neurogames.evaluate("champion", task="roshambo", opponent=["copycat", "random"], episodes=2)
    assert [entry["met"] for entry in result["against"]] == [True, False]


@pytest.mark.parametrize("self_play", [{"task.opponent": [low, "past", "peers"]}, {"task.peers": 2, "task.hall": 1}])
def test_an_objective_of_ones_own_works_with_pools_and_self_play(self_play):
    run = neurogames.evolve(**SMALL | self_play | {"task.fitness": "[bid:-1]"})
    assert run.summary["metrics"]["bid"] == -1


def test_a_list_for_a_games_own_number_is_a_pool_of_levels():
    run = neurogames.evolve(**SMALL | {"task.noise": [0, 5], "task.opponent": low})
    names = ["python:low, noise=0.0", "python:low, noise=5.0", "idle, noise=0.0", "idle, noise=5.0"]
    assert list(scores(run.summary)) == names
    assert list(run.metrics[-1]["pool"]) == ["noise=0.0", "noise=5.0"]
    assert not neurogames.evaluate(run, task={"noise": 1})["against"][0]["met"]


def test_a_pool_of_mazes_outlives_its_files():
    Path("small.txt").write_text("#####\n#P.G#\n#####\n")
    task = {"name": "pacman_ghosts", "maze": "[easy, small.txt]", "opponent": "random", "held_out": []}
    config = resolve(neurogames.config.overrides.flatten({"task": task}))
    assert config.to_dict()["task"]["maze"] == ["easy", "#####\n#P.G#\n#####\n"]
    assert [entry["name"] for entry in neurogames.evaluate("followers", task=task, episodes=2)["against"]] == [
        "random, maze=easy",
        "random, maze 2",
    ]


def test_commands_take_lists_of_files_and_print_each_opponent(capsys):
    Path("bots.py").write_text("def rock(observation):\n    return 0\n\ndef paper(observation):\n    return 1\n")
    pool = "task.opponent=[bots.py:rock, bots.py:paper, cycle:pattern=rp, PAST]"
    small = ["task.rounds=4", "task.test_episodes=4", "task.validation_episodes=4", "task.held_out=[random]"]
    assert main(["train", "task=roshambo", pool, *small, "population=8", "generations=2", "plots=false", "out=r"]) == 0
    table = capsys.readouterr().out.split("Test scores of the champion\n")[1].splitlines()[1:5]
    marks = [(line.split()[0], line.split()[-1]) for line in table]
    assert marks == [("bots.py:rock", "yes"), ("bots.py:paper", "yes"), ("cycle:pattern=rp", "yes"), ("random", "no")]
    assert main(["train", "resume=r", pool, "generations=3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["generations"] == 3


def test_a_comparison_marks_the_opponents_that_each_method_met():
    pools = ["random", "idle"], ["random", "past"]
    runs = [neurogames.evolve(**SMALL | {"task.opponent": pool}, out=f"runs/{pool[1]}") for pool in pools]
    result = neurogames.compare(*runs, out="compared")
    assert [[entry["met"] for entry in method["against"]] for method in result["methods"]] == [
        [True] * 2,
        [True, False],
    ]
    assert "not met" in Path("compared/comparison.md").read_text()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"task.opponent": "[]"}, "empty list"),
        ({"task.opponent": "[past,peers]"}, "needs a PLAYER for the test games"),
        ({"task.opponent": "[random,random]"}, "lists 'random' twice"),
        ({"task.opponent": "[random,randon]"}, "unknown player"),
        ({"task.held_out": "[randon]"}, "unknown player"),
        ({"task.held_out": "past"}, "is for task.opponent"),
        ({"task.opponent": "[random,past]", "task.past_champions": 0}, "needs task.past_champions"),
        ({"task.opponent": "[random,peers]", "population": 1, "optimizer": "random_search"}, "at least 2"),
        ({"task": "pacman", "task.opponent": "[random,past]"}, "needs two seats alike"),
        ({"task.noise": "[0,loud]"}, "task.noise must be a number"),
        ({"task.noise": list(range(40)), "task.opponent": "[random,past]"}, "80 combinations"),
    ],
)
def test_a_bad_pool_is_refused_before_anything_is_written(settings, message):
    with pytest.raises(UserError, match=message):
        neurogames.evolve(**SMALL | settings, out="run")
    assert not Path("run").exists()
