import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import jax
import pytest

import neurogames
from neurogames.arena import series
from neurogames.experiment.observer import Observer
from neurogames.keys import Stream, stream_key
from neurogames.players.rollout import Rollout
from neurogames.records import archive
from neurogames.records.folder import RunFolder
from neurogames.testing.trees import same
from neurogames.training import evaluator
from tests.helpers import SMALL, assert_same_run, command, without_times, words

METHODS = [
    {"encoding": "neat", "optimizer.node_add_prob": 0.6},
    {"encoding": "mlp"},
    {"encoding": "neat", "optimizer": "neat_stock", "encoding.recurrent": True},
    {"encoding": "rnn", "optimizer": "ga"},
]


def start_and_wait(arguments, lines):
    process = subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
    metrics = Path("broken/metrics.jsonl")
    while process.poll() is None and not (metrics.exists() and metrics.read_bytes().count(b"\n") >= lines):
        time.sleep(0.002)
    return process


@pytest.mark.parametrize("method", METHODS)
def test_a_longer_budget_goes_on_as_if_it_had_been_there_from_the_start(method, toy):
    neurogames.evolve(**toy | method | {"generations": 4}, out="short")
    assert_same_run(neurogames.evolve(resume="short", generations=8), neurogames.evolve(**toy | method))


def test_a_run_killed_at_random_moments_resumes_exactly():
    """`make reproduce ROWS=kills` does this fifty times, with every kind of genome."""
    settings = SMALL | {"encoding": "neat", "generations": 150, "checkpoint_seconds": 0.05}
    rng, arguments = random.Random(0), ["train", *words(settings), "out=broken"]
    for lines in (rng.randrange(1, 40), rng.randrange(50, 90)):
        process = start_and_wait(arguments, lines)
        time.sleep(rng.uniform(0, 0.02))
        process.kill()
        process.communicate()
        assert process.returncode == -signal.SIGKILL
        arguments = ["train", "resume=broken"]
    assert_same_run(neurogames.evolve(resume="broken"), neurogames.evolve(**settings))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_says_how_to_resume(number):
    process = start_and_wait(["train", *words(SMALL | {"generations": 10**6}), "out=broken"], 3)
    process.send_signal(number)
    assert "neurogames train resume=broken" in process.communicate()[1]
    assert process.returncode == 128 + number
    logged = neurogames.load("broken").metrics
    assert neurogames.evolve(resume="broken", generations=len(logged) + 1).metrics[:-1] == logged


def test_a_run_killed_before_its_first_checkpoint_starts_again(toy):
    whole = neurogames.evolve(**toy)
    Path("early").mkdir()
    Path("early/config.yaml").write_bytes(whole.folder.config.read_bytes())
    assert_same_run(neurogames.evolve(resume="early"), whole)


def test_a_hundred_generations_compile_the_rollout_at_most_five_times(monkeypatch):
    traced, play = set(), Rollout.play

    def counting(rollout, rules, params, keys):
        if any(hasattr(player, "encoding") for player in rollout.players):
            traced.add((rollout, str(jax.tree.map(jax.numpy.shape, params))))
        return play(rollout, rules, params, keys)

    jax.clear_caches()
    monkeypatch.setattr(Rollout, "play", counting)
    growth = {"generations": 100, "optimizer.node_add_prob": 0.6, "optimizer.node_delete_prob": 0}
    one_opponent = {"task.opponent": "cost_based", "task.held_out": []}  # Each kind of opponent has its own programs.
    run = neurogames.evolve(**SMALL | growth | one_opponent, encoding="neat")
    assert max(row["hidden"] for row in run.metrics) > 6
    assert 2 < len(traced) <= 5


def test_each_stage_uses_its_own_stream_and_only_training_is_charged(monkeypatch, toy):
    calls, play = [], evaluator.play

    def spying(match, player, candidates, key, episodes):
        games = play(match, player, candidates, key, episodes)
        calls.append((episodes, tuple(jax.random.key_data(key).tolist()), int(games.steps.sum())))
        return games

    def keys(seed, stream, count=1):
        return {tuple(jax.random.key_data(stream_key(seed, stream, n)).tolist()) for n in range(count)}

    monkeypatch.setattr(evaluator, "play", spying)
    monkeypatch.setattr(series, "play", spying)
    run = neurogames.evolve(**toy, seed=7)
    used = {episodes: {key for count, key, _ in calls if count == episodes} for episodes in (4, 20, 50)}
    assert used == {4: keys(7, Stream.TRAINING, 8), 20: keys(7, Stream.VALIDATION), 50: keys(0, Stream.TEST)}
    assert run.summary["steps"] == sum(steps for episodes, _, steps in calls if episodes == 4)


def test_the_champion_is_the_best_on_validation():
    run = neurogames.evolve(**SMALL | {"validate_every": 1, "task.opponent": "cost_based"}, encoding="mlp")
    assert run.stored_champion["validation"] == max(row["validation"] for row in run.metrics)


def test_a_step_budget_ends_with_the_generation_that_reaches_it(toy):
    rows = neurogames.evolve(**toy | {"generations": None}, steps=1000).metrics
    assert rows[-2]["steps"] < 1000 <= rows[-1]["steps"]


@pytest.mark.parametrize("method", METHODS)
def test_init_starts_from_the_champion(method):
    method = method | {"task.opponent": "cost_based"}  # With a pool, a new champion may score less against the first.
    source = neurogames.evolve(**SMALL | method)
    run = neurogames.evolve(**SMALL | method | {"generations": 1}, init=source.path)
    assert run.metrics[0]["champion"] >= source.stored_champion["validation"]
    # Both populations may score nothing in so few games, so it is the optimizers' states that are compared.
    fresh = neurogames.evolve(**SMALL | method | {"generations": 1})
    states = (archive.load(RunFolder(one.path).checkpoint)["learner"]["optimizer"] for one in (run, fresh))
    assert not same(*states)


def test_init_brings_its_game_and_network():
    source = neurogames.evolve(**SMALL, encoding={"name": "mlp", "activation": "relu"}, **{"task.maze": "easy"})
    config = neurogames.evolve(init=source.path, generations=1, population=8, plots=False).config
    assert (config.encoding, config.task.settings.maze) == (source.config.encoding, "easy")


def test_an_observer_that_only_listens_stops_nothing(toy):
    heard = []

    class Listen(Observer):
        def progress(self, spent):
            heard.append(spent)

    assert neurogames.evolve(observer=Listen(), **toy, encoding="neat").summary["generations"] == len(heard) > 1


def test_extending_a_finished_run_keeps_its_result(finished_run):
    class StopAtOnce(Observer):
        def progress(self, spent):
            return False

    shutil.copytree(finished_run.path, "run")
    assert neurogames.evolve(observer=StopAtOnce(), resume="run", generations=1000).summary is None
    assert not Path("run/report.html").exists()
    earlier = neurogames.load("run/earlier/000008")
    assert earlier.summary == finished_run.summary
    assert neurogames.evaluate(earlier)["metrics"] == finished_run.summary["metrics"]


def test_a_run_as_opponent_is_copied_and_its_games_differ(finished_run, monkeypatch):
    shutil.copytree(finished_run.path, "ghosts")
    settings = SMALL | {"task": "pacman", "task.opponent": "ghosts"}
    unbroken = neurogames.evolve(**settings, out="unbroken")
    neurogames.evolve(**settings | {"generations": 4}, out="short")
    shutil.rmtree("ghosts")
    expected = without_times(unbroken)
    assert unbroken.summary["ci95"][1] - unbroken.summary["ci95"][0] > 0.01
    monkeypatch.chdir("unbroken")
    assert without_times(neurogames.evolve(resume="../short", generations=8)) == expected
    assert without_times(neurogames.evolve(config="config.yaml", out="../again")) == expected
