from dataclasses import dataclass

import jax.numpy as jnp
import pytest

from neurogames import testing
from neurogames.arena.match import level_of
from neurogames.experiment.players import make_player
from neurogames.players import Agent, Player
from neurogames.registry import ENCODINGS, OPTIMIZERS, PLAYERS, SIMS, TASKS
from neurogames.sims.poles.cartpole import CartPole, Rules
from tests.helpers import build_task


@pytest.mark.parametrize("name", TASKS.names())
def test_task(name):
    task = testing.check_task(name)
    assert type(task.sim) is SIMS.load(task.sim.name)


def test_every_sim_is_checked_through_a_task():
    assert {build_task(name).sim.name for name in TASKS.names()} == set(SIMS.names())


@pytest.mark.parametrize("name", PLAYERS.names())
def test_player(name):
    budgets = {"rollouts": {"games": 3}, "greedy_turn": {"calls": 300}, "online_evolution": {"calls": 300}}
    budgets |= {name: {"calls": 400} for name in ("pgs", "poe", "uct@skirmish")}
    settings = PLAYERS.load(name)(**budgets.get(name, {}))
    task = next(task for task in map(build_task, TASKS.names()) if settings.fits(task.sim, task.seat_index))
    start = [make_player(settings.start, task.sim, task.seat_index)] if hasattr(settings, "start") else []
    agent = settings.build(task.sim, task.seat_index, *start)
    testing.check_player(agent, level_of(task.test.match.levels, 0), seed=1)


@pytest.mark.parametrize("name", ENCODINGS.names())
def test_encoding(name):
    testing.check_encoding(name)


def test_recurrent_neat():
    testing.check_encoding("neat", recurrent=True)


@pytest.mark.parametrize("name", [name for name in OPTIMIZERS.names() if hasattr(OPTIMIZERS.load(name), "build")])
def test_optimizer(name):
    testing.check_optimizer(name)


def test_a_sim_with_unnamed_features_fails():
    @dataclass(frozen=True)
    class Unnamed(CartPole):
        def observe(self, rules, state, seat):
            return jnp.zeros(5)

    with pytest.raises(AssertionError, match="a name a feature"):
        testing.check_sim(Unnamed(), Rules())


def test_a_player_that_acts_illegally_fails():
    @dataclass(frozen=True)
    class Cheat(Player):
        def act(self, params, memory, rules, state, key):
            return jnp.int32(7), memory

    with pytest.raises(AssertionError, match="illegal"):
        testing.check_player(Agent(Cheat(CartPole(), 0)), Rules())
