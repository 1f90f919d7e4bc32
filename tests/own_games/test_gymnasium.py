"""Environments as people write them."""

import json
import random
import runpy
from pathlib import Path

import gymnasium
import numpy as np
import onnxruntime
import pytest
from gymnasium.spaces import Box, Discrete, MultiBinary, MultiDiscrete

import neurogames
from neurogames import testing
from neurogames.api.play.command import serving
from neurogames.arena.python_envs import episode_seeds
from neurogames.keys import Stream, stream_key
from neurogames.sims.action_ranges import ActionScale

TINY = {"population": 8, "encoding": "neat", "plots": False, "task.validation_episodes": 4, "task.test_episodes": 12}


class Glance(gymnasium.Env):
    observation_space, action_space = Box(-1, 1, (2,)), Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = self.np_random.uniform(-1, 1, 2).astype(np.float32)
        return self.seen, {}

    def step(self, action):
        assert self.action_space.contains(action), action
        return self.seen, self.pay(action), True, False, {}

    def pay(self, action):
        return float(np.ravel(action) @ np.arange(1, np.size(action) + 1))


@pytest.fixture
def registered(monkeypatch):
    def register(base=Glance, **members):
        spec = gymnasium.envs.registration.EnvSpec("Own-v0", type("Own", (base,), members | {"__module__": __name__}))
        monkeypatch.setitem(gymnasium.registry, spec.id, spec)
        return "gymnasium:Own-v0"

    return register


SPACES = [
    Discrete(3, start=-1),
    Discrete(2, start=7),
    MultiBinary((2, 2)),
    MultiDiscrete([[3, 2], [1, 4]], start=[[-1, 0], [5, 0]]),
    Box(-1, 1, (2, 2)),
    Box(0.1, 0.7, (), np.float64),
    Box(-3, 3, (2,), np.int32),
    Box(0, 255, (1, 2), np.uint8),
    Box(np.float32([0, -np.inf, -np.inf, 2e6]), np.float32([np.inf, -5, np.inf, 3e6])),
    Box(1, np.inf, (1,), np.int64),
]


@pytest.mark.parametrize(
    ("space", "encoding"), [*((space, "neat") for space in SPACES), *((space, "gp") for space in SPACES[-2:])], ids=str
)
def test_a_champion_and_its_exports_give_the_actions_that_were_tested(registered, space, encoding):
    run = neurogames.evolve(task=registered(action_space=space), **TINY | {"encoding": encoding}, generations=1)
    env = gymnasium.make("Own-v0").unwrapped
    seen = np.array([env.reset(seed=seed)[0] for seed in episode_seeds(stream_key(0, Stream.TEST), 12)])
    actions = [run(observation) for observation in seen]
    assert all(space.contains(action) for action in actions)
    assert np.mean([env.pay(action) for action in actions]) == pytest.approx(run.summary["score"], rel=1e-4)
    standalone = runpy.run_path(neurogames.export(run, format="python"))["Policy"]()
    session = onnxruntime.InferenceSession(neurogames.export(run, format="onnx"))
    for others in (run(seen), [standalone(one) for one in seen], session.run(["action"], {"observation": seen})[0]):
        assert np.shape(others) == np.shape(actions)
        np.testing.assert_allclose(np.array(others, float), np.array(actions, float), rtol=5e-3, atol=1e-4)
    metadata = json.loads(neurogames.export(run, format="json").read_text())["metadata"]
    assert (
        metadata["first_action"] == space.start if isinstance(space, Discrete) else metadata["shape"] == [*space.shape]
    )


def test_whole_numbers_are_equally_easy_to_reach_and_open_ends_go_far():
    actions = np.linspace(-1, 1, 3000)[:, None]
    assert np.bincount(ActionScale.of([(-1, 1)], "int64").in_own_units(actions).ravel() + 1).tolist() == [1000] * 3
    open_ended = ActionScale.of([(2, None), (None, 2), (None, None)], "float64")
    expected = [[2, -19_997, -4999.75], [3, 1, 0], [5, 5 / 3, 2 / 3], [20_001, 2, 4999.75]]
    np.testing.assert_allclose(open_ended.in_own_units(np.array([[-1], [0], [0.5], [1]])), expected, rtol=1e-6)


@pytest.mark.parametrize(("low", "best"), [(0, 3), (-np.inf, -7)])
def test_an_action_beyond_one_is_learned(registered, low, best):
    task = registered(action_space=Box(low, np.inf, (1,)), pay=lambda self, action: -abs(action[0] - best))
    run = neurogames.evolve(task=task, **TINY | {"encoding": "mlp", "population": 24}, generations=100)
    assert run.summary["score"] > -abs(best) / 4


@pytest.mark.parametrize("draw", [random.random, np.random.rand])
@pytest.mark.parametrize("in_steps", [False, True])
def test_the_global_generators_give_fresh_seeded_episodes(registered, draw, in_steps):
    draws = []

    class Global(Glance):
        def reset(self, *, seed=None, options=None):
            self.luck = [] if in_steps else [draw()]
            self.left = 2
            return super().reset(seed=seed)

        def step(self, action):
            self.left -= 1
            self.luck += [draw()] if in_steps else []
            if not self.left:
                draws.append(tuple(self.luck))
            return self.seen, self.luck[-1], not self.left, False, {}

    def episodes_of(seed):
        draws.clear()
        run = neurogames.evolve(task=task, **TINY, generations=3, seed=seed)
        return run.summary, set(draws[-12:]), {luck for luck in draws if draws.count(luck) >= 8}

    task, before = registered(Global), (random.getstate(), np.random.get_state()[1].tolist())
    (summary, test, training), (_, same_test, other_training) = episodes_of(0), episodes_of(1)
    assert len(test) == 12 and test == same_test and summary["score"] == summary["baselines"]["random"]
    assert len(training) >= 9 and not training & test and not training & other_training
    assert episodes_of(0)[2] == training
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"reset": lambda self, *, seed=None, options=None: np.zeros(2)}, r"does not return \(observation, info\)"),
        ({"reset": lambda self, *, seed=None, options=None: (0.0, 0.0)}, r"does not return \(observation, info\)"),
        ({"reset": lambda self: np.zeros(2)}, "reset takes no seed"),
        ({"step": lambda self, action: (np.zeros(2), 0, True, {})}, "step returns four values"),
        ({"reset": lambda self, *, seed=None, options=None: (np.zeros(1), {})}, "observation has 1 numbers"),
    ],
)
def test_the_old_gyms_ways_are_refused_by_name_at_the_start(registered, members, cause):
    task = registered(**members)
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(task=task, out="run")
    assert not Path("run").exists()
    with pytest.raises(AssertionError, match=cause):
        testing.check_game(task)


@pytest.mark.parametrize("most", [1, 1000])
def test_every_environment_is_closed_and_one_at_a_time_is_enough(registered, most):
    alive = []

    class Emulator(Glance):
        def __init__(self):
            if len(alive) == most:
                raise RuntimeError("one instance a process")
            alive.append(self)

        def close(self):
            alive.remove(self)

    task = registered(Emulator)
    run = neurogames.evolve(task=task, **TINY | {"plots": True}, generations=2)
    assert neurogames.evaluate(run)["score"] == run.summary["score"]
    testing.check_game(task)
    with serving(run, browser=False) as (_, session):
        session.receive({"type": "new"})
    assert not alive


def test_gymnasiums_own_forms_are_taken():
    task = {"name": "gymnasium:frozenlake", "options": "[map_name=None,is_slippery=False]"}
    assert neurogames.evaluate("random", task=task, episodes=2)["task"] == "gymnasium:FrozenLake-v1"
    with pytest.raises(neurogames.UserError, match=r"task\.max_steps=50"):
        neurogames.evaluate("random", task=task | {"options": "[max_episode_steps=50]"})
    with pytest.raises(neurogames.UserError, match="gymnasium:ale_py:ALE/Pong-v5"):
        neurogames.evaluate("random", task="gymnasium:ALE/Pong-v5")


def test_gymnax_may_show_a_discrete_observation():
    run = neurogames.evolve(task="gymnax:FrozenLake-misc", **TINY | {"plots": True}, generations=1)
    assert len(run.interface.features) == 16
