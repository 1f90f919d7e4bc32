from dataclasses import dataclass
from pathlib import Path

import jax.numpy as jnp
import pytest

from neurogames import testing
from neurogames.optimizers import OptimizerSpec
from neurogames.players import Agent, Player, PlayerSpec
from neurogames.registry import ENCODINGS, OPTIMIZERS, PLAYERS, SIMS, TASKS
from neurogames.sims.poles.cartpole import CartPole, Rules
from tests.helpers import SMALL_DRILL, build_task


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
    Path("corner.player").write_text("1  1 1 0  -1 0 1")
    budgets["ntuple"] = {"file": "corner.player"}
    settings = PLAYERS.load(name)(**budgets.get(name, {}))
    tasks = ((task, build_task(task)) for task in TASKS.names())
    task = next(task for task, built in tasks if settings.fits(built.sim, built.seat_index))
    testing.check_player(settings, task, seed=1)


@pytest.mark.parametrize("name", ENCODINGS.names())
def test_encoding(name):
    testing.check_encoding(name)


def test_recurrent_neat():
    testing.check_encoding("neat", recurrent=True)


@pytest.mark.parametrize(
    "name", [name for name in OPTIMIZERS.names() if issubclass(OPTIMIZERS.load(name), OptimizerSpec)]
)
def test_optimizer(name):
    measures = {"descriptors": ["score", "steps"], "objectives": ["score", "-steps"], "emitters": 1}
    own = OPTIMIZERS.load(name)().as_dict()
    testing.check_optimizer(name, **{key: value for key, value in measures.items() if key in own})


LEARNERS = {
    "td": {"task": "tictactoe"},
    "td_leaf": {"task": "tictactoe"},
    "hill_climb": {"task": "tictactoe"},
    "menace": {"task": "tictactoe"},
    "alphazero": {"task": "tictactoe", "preset": "quick"},
    "rtneat": {key: value for key, value in SMALL_DRILL.items() if key != "plots"},
}


def test_every_learner_is_checked():
    assert {name for name in OPTIMIZERS.names() if not issubclass(OPTIMIZERS.load(name), OptimizerSpec)} == {*LEARNERS}


@pytest.mark.parametrize("name", LEARNERS)
def test_learner(name):
    testing.check_learner(name, **LEARNERS[name])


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

    class Cheating(PlayerSpec):
        def build(self, context):
            return Agent(Cheat(context.sim, context.seat))

    with pytest.raises(AssertionError, match="illegal"):
        testing.check_player(Cheating, "cartpole")
