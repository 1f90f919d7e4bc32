import gymnasium
import jax
import numpy as np
import pytest

import neurogames
from neurogames.arena.match import level_of
from neurogames.arena.python_envs import episode_seeds
from neurogames.config.resolve import resolve
from neurogames.experiment.build import Experiment
from neurogames.keys import Stream, stream_key
from neurogames.sims.python_env import View
from tests.helpers import GENERAL, without_times

TINY = {"population": 6, "task.episodes": 2, "task.validation_episodes": 2, "task.test_episodes": 4, "plots": False}
GAMES = ["gymnax:Pendulum-v1", "pgx:tic_tac_toe", "gymnasium:CartPole-v1"]


@pytest.mark.parametrize("task", GAMES)
def test_a_run_resumes_exactly_and_is_drawn(task):
    settings = TINY | {"task": task, "task.max_steps": 12, "encoding": "rnn", "optimizer": "ga"}
    whole = neurogames.evolve(**settings, generations=4)
    part = neurogames.evolve(**settings, generations=2)
    part = neurogames.evolve(resume=part.path, generations=4, plots=True)
    assert without_times(part) == without_times(whole)
    assert (part.path / "replay.gif").exists()
    assert neurogames.evaluate(part)["score"] == whole.summary["score"]


@pytest.mark.parametrize("encoding", GENERAL)
@pytest.mark.parametrize("task", [*GAMES, "gymnax:Acrobot-v1", "gymnasium:Pendulum-v1"])
def test_every_general_encoding_can_act(task, encoding):
    experiment = Experiment(resolve({"task": task, "encoding": encoding, "population": 6}))
    optimizer, key = experiment.learner.optimizer, stream_key(0, Stream.ASK)
    player, params = experiment.task.seated(experiment.encoding, optimizer.ask(optimizer.init(key), key)[0].take([0]))
    sim, seat, rules = experiment.task.sim, experiment.task.seat, level_of(experiment.task.test.match.levels, 0)

    def first_action():
        blank = View(np.zeros((1, len(seat.features)), "f"), None)
        state = blank if task.startswith("gymnasium") else sim.init(rules, key)
        return player.act(params, player.start(params, key), rules, state, key)[0]

    assert jax.eval_shape(first_action).shape == seat.idle_action().shape


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1"])
def test_the_loaded_policy_earns_the_reported_score_in_gymnasium_itself(name):
    run, env, total = neurogames.evolve(**TINY, task=f"gymnasium:{name}", generations=1), gymnasium.make(name), 0.0
    for seed in episode_seeds(stream_key(0, Stream.TEST), 4):
        (observation, _), is_over = env.reset(seed=seed), False
        while not is_over:
            observation, reward, ended, cut_off, _ = env.step(run(observation))
            total, is_over = total + reward, ended or cut_off
    assert total / 4 == pytest.approx(run.summary["score"], rel=1e-3)


def test_pgx_gives_each_seat_half_the_first_moves():
    result = neurogames.evaluate("random", task="PGX: Tic_Tac_Toe", episodes=4000)
    assert result["score"] == pytest.approx(0.5, abs=0.025)
    assert result["metrics"]["draws"] == pytest.approx(0.127, abs=0.025)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("gymnax:Acrobat-v1", "Acrobot-v1"),
        ("pgx:connect4", "connect_four"),
        ("gymnasium:", "gymnasium:CartPole-v1"),
        ("gymnasium:CartPol-v1", "CartPole"),
        ("pgx:bridge_bidding", "bridge_bidding"),
        ("missing.py:Game", "no Python file"),
    ],
)
def test_a_game_that_cannot_be_had_is_named(task, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(task=task)


def test_a_game_can_be_evaluated_before_anything_has_looked_at_it():
    assert neurogames.evaluate("random", task="gymnax:MountainCar-v0", episodes=2)["score"] == -200
