"""Changing `encoding=` and nothing else works on every task."""

import functools
import itertools

import jax
import pytest

import neurogames
from neurogames.arena.match import level_of
from neurogames.config.resolve import resolve
from neurogames.registry import TASKS
from tests.helpers import GENERAL, SMALL, build_task, generational, some_agent, without_times

TASK_OF_EACH_KIND = "cartpole", "platformer", "pendulum", "backgammon"


@functools.cache
def first_state(task):
    match = build_task(task).test.match
    return (rules := level_of(match.levels, 0)), jax.eval_shape(match.sim.init, rules, jax.random.key(0))


def pairs():
    """The fast tier has one encoding for each task, and all of them for one task of each kind of action."""
    for task, its_encoding in zip(TASKS.names(), itertools.cycle(GENERAL)):
        for encoding in GENERAL:
            is_fast = encoding == its_encoding or task in TASK_OF_EACH_KIND
            yield pytest.param(task, encoding, marks=() if is_fast else pytest.mark.slow)


def test_the_fast_tier_covers_every_kind_of_action():
    def kinds(tasks):
        return {type(build_task(task).seat.actions) for task in tasks}

    assert kinds(TASK_OF_EACH_KIND) == kinds(TASKS.names())


@pytest.mark.parametrize(("task", "encoding"), list(pairs()))
def test_a_move_can_be_traced(task, encoding):
    for preset in TASKS.load(task)().presets:
        assert resolve({"task": task, "encoding": encoding, "preset": preset}).encoding.name == encoding
    experiment = generational({"task": task, "encoding": encoding, "population": 6})
    (player, params), key = some_agent(experiment), jax.random.key(0)
    rules, state = first_state(task)
    memory = jax.eval_shape(player.start, params, key)
    expected = jax.eval_shape(experiment.task.seat.idle_action), memory
    assert jax.eval_shape(player.act, params, memory, rules, state, key) == expected


@pytest.mark.parametrize("encoding", ["marker", "hyperneat", "hypergp", "gp"])
def test_a_resumed_run_equals_an_unbroken_one_and_is_drawn(encoding):
    settings = SMALL | {"encoding": encoding, "task.max_ticks": 40}
    whole = neurogames.evolve(**settings, out="whole")
    neurogames.evolve(**settings | {"generations": 4}, out="parts")
    parts = neurogames.evolve(resume="parts", generations=8, plots=True)
    assert without_times(parts) == without_times(whole)
    assert parts.summary["score"] == whole.summary["score"]
    assert ("formulas" in parts.summary) == encoding.endswith("gp")
    pictures = {"marker": "chromosome.png", "gp": "topology.png"}.get(encoding, "patterns.png")
    assert (parts.path / pictures).exists()
