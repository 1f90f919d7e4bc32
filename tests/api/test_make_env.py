"""Our games as other libraries' environments."""

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import AECEnv
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import neurogames
from examples.connect_four import ConnectFour
from examples.pong import Pong
from neurogames.registry import TASKS
from neurogames.testing.trees import same
from tests.helpers import build_task

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def play(env, policy, seed):
    (observation, info), total = env.reset(seed=seed), 0.0
    while "score" not in info:
        observation, reward, terminated, truncated, info = env.step(policy(observation, info))
        total += reward
    return total, terminated, truncated, info


@pytest.mark.parametrize("task", [*TASKS.names(), ConnectFour, "pgx:tic_tac_toe"], ids=str)
def test_every_task_passes_gymnasiums_checker(task):
    env = neurogames.make_env(task, render_mode="rgb_array")
    check_env(env, skip_close_check=True)
    assert env.render().std() > 0


@pytest.mark.parametrize("task", ["pacman_ghosts", "tictactoe", "checkers", "campaign", "cartpole", Pong], ids=str)
def test_games_pass_pettingzoos_checkers(task):
    env = neurogames.make_pettingzoo_env(task)
    check, check_seeds = (api_test, seed_test) if isinstance(env, AECEnv) else (parallel_api_test, parallel_seed_test)
    check(env, num_cycles=300)
    check_seeds(lambda: neurogames.make_pettingzoo_env(task), num_cycles=10)


def test_a_champion_scores_in_the_environment_what_it_does_in_the_test():
    champion, env = (
        neurogames.load("champion", "pacman_ghosts"),
        neurogames.make_env("pacman_ghosts", opponent="advanced"),
    )
    games = [play(env, lambda seen, info: champion(seen, np.array(info["action_mask"])), seed) for seed in range(20)]
    assert np.mean([info["score"] for *_, info in games]) >= 0.9
    assert np.mean([play(env, lambda *_: [0] * 4, seed)[-1]["score"] for seed in range(10)]) < 0.5


def test_the_opponent_is_built_in_and_both_colours_come_up():
    env = neurogames.make_env("tictactoe", opponent="perfect", inputs="squares")
    assert {int(env.reset(seed=seed)[1]["action_mask"].sum()) for seed in range(20)} == {8, 9}
    games = [play(env, lambda *_: 0, seed) for seed in range(20)]  # An illegal move becomes the first legal one.
    assert {total for total, *_ in games} <= {-1, 0} and all(
        info["score"] == (total + 1) / 2 for total, *_, info in games
    )


def test_a_move_is_never_made_on_a_track_of_the_test():
    levels, of_the_test = neurogames.make_env("racing")._task.test.match.levels, build_task("racing").test.match.levels
    first = [jax.tree.map(lambda leaf: leaf[0], some) for some in (levels, of_the_test)]
    assert not same(*first)


def test_a_move_of_chess_is_a_place_in_the_list():
    env = neurogames.make_env("chess", opponent="random")
    _, info = env.reset(seed=0)
    assert info["action_mask"].sum() == len(env.move_names()) == env.action_masks().sum() > 10


def test_a_time_limit_truncates_and_a_fall_terminates():
    env, champion = neurogames.make_env("cartpole"), neurogames.load("champion", "cartpole")
    assert play(env, lambda seen, _: champion(seen), 0)[:3] == (500, False, True)
    assert play(env, lambda *_: 0, 0)[1:3] == (True, False)
    batch = gymnasium.vector.SyncVectorEnv([lambda: neurogames.make_env("cartpole")] * 2)
    assert batch.reset(seed=0)[0].shape == (2, 4)


def test_the_batched_form_runs_under_scan_and_starts_new_games():
    env = neurogames.make_jax_env("tictactoe", num_envs=256, opponent="random")

    def step(carry, key):
        state, now = carry
        state, now = env.step(state, jax.random.categorical(key, jnp.where(now.legal, 0, -jnp.inf)))
        return (state, now), now

    _, steps = jax.jit(lambda key: jax.lax.scan(step, env.reset(key), jax.random.split(key, 60)))(jax.random.key(0))
    results = np.asarray(steps.reward)[np.asarray(steps.terminated)]
    assert steps.observation.shape == (60, 256, len(env.seat.features)) and not steps.truncated.any()
    assert np.mean(results == 0) == pytest.approx(0.127, abs=0.025) and results.mean() == pytest.approx(0, abs=0.06)
    assert (steps.legal.sum(axis=-1)[steps.terminated] >= 8).all() and not steps.reward[~steps.terminated].any()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: neurogames.make_env("pacmn"), "Did you mean 'pacman'"),
        (lambda: neurogames.make_env("pacman", maze=["easy", "hard"]), "has one maze"),
        (lambda: neurogames.make_env("cartpole", opponent="random"), "task.opponent"),
        (lambda: neurogames.make_env("cartpole", render_mode="human"), "rgb_array"),
        (lambda: neurogames.make_env("gymnasium:CartPole-v1"), "runs in Python"),
        (lambda: neurogames.make_env("cartpole").step(0), "reset"),
        (lambda: neurogames.make_jax_env("cartpole", num_envs=0), "at least 1"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        call()
