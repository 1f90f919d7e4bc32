"""Environments from files, their pictures, their normalization, and PettingZoo's games."""

import runpy
from pathlib import Path

import gymnasium
import numpy as np
import onnxruntime
import pettingzoo
import pytest
from gymnasium.spaces import Box, Discrete, MultiDiscrete
from PIL import Image

import neurogames
from neurogames import testing
from neurogames.api.play.command import serving
from neurogames.encodings.normalized import mean_and_scale
from neurogames.records import archive
from tests.helpers import assert_same_run

TINY = {"population": 8, "plots": False, "task.validation_episodes": 4, "task.test_episodes": 12}
LAMP = """
import gymnasium, numpy as np

class Lamp(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    observation_space, action_space = gymnasium.spaces.Box(0, 1, (1,)), gymnasium.spaces.Discrete(2)

    def __init__(self, render_mode=None, pay=1):
        self.render_mode, self.pay = render_mode, pay

    def reset(self, *, seed=None, options=None):
        return np.zeros(1, np.float32), {}

    def step(self, action):
        return np.zeros(1, np.float32), self.pay, False, False, {}

    def observe(self):
        return np.zeros(1, np.float32)

    def render(self):
        assert self.render_mode == "rgb_array"
        return np.full((30, 40, 3), (200, 0, 100), np.uint8)

class Broken(Lamp):
    def render(self):
        import no_such_library

def wrapped():
    return gymnasium.wrappers.TransformReward(Lamp(), lambda reward: 3 * reward)
"""


class FarOff(gymnasium.Env):
    """What matters is a small difference in a large number."""

    observation_space, action_space = Box(-np.inf, np.inf, (3,)), Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = np.float32(self.np_random.normal([500, 0, 7], [0.5, 1000, 0]))
        return self.seen, {}

    def step(self, action):
        return self.seen, float(action == (self.seen[0] > 500)), True, False, {}


def test_a_class_a_function_and_an_object_are_environments():
    Path("lamp.py").write_text(LAMP)
    lamp = runpy.run_path("lamp.py")["Lamp"](pay=5)
    tasks = [{"name": "lamp.py:Lamp", "options": "[pay=2]"}, {"name": "lamp.py:wrapped"}, {"name": lamp}]
    scores = [neurogames.evaluate("random", task=task | {"max_steps": 4}, episodes=2)["score"] for task in tasks]
    assert scores == [8, 12, 20]


def test_an_edit_of_the_class_is_noticed():
    Path("lamp.py").write_text(LAMP)
    run = neurogames.evolve(task={"name": "lamp.py:Lamp", "max_steps": 2}, generations=1, **TINY)
    Path("lamp.py").write_text(LAMP.replace("self.pay, False", "-self.pay, False"))
    with pytest.raises(neurogames.UserError, match=r"has changed .*Lamp\.step"):
        neurogames.evolve(resume=run, generations=2)


def test_render_gives_the_replay_and_the_play_page_their_picture():
    Path("lamp.py").write_text(LAMP)
    settings = TINY | {"plots": True, "generations": 1, "task.max_steps": 3}
    run = neurogames.evolve(task="lamp.py:Lamp", **settings)
    assert Image.open(run.path / "replay.gif").convert("RGB").getpixel((200, 200)) == pytest.approx(
        (200, 0, 100), abs=9
    )
    with serving(run, browser=False) as (_, session):
        assert session.frame()["scene"]["shapes"][0][:5] == ["Bitmap", 0, 0, 40, 30]
    with pytest.warns(neurogames.Notice, match="no_such_library.*features are drawn instead"):
        assert (neurogames.evolve(task="lamp.py:Broken", **settings).path / "replay.gif").exists()


def test_each_part_of_a_multi_discrete_action_is_learned_as_a_choice():
    class Cues(gymnasium.Env):
        observation_space, action_space = Discrete(3), MultiDiscrete([3, 2], start=[-1, 5])

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.cue = int(self.np_random.integers(3))
            return self.cue, {}

        def step(self, action):
            assert self.action_space.contains(action)
            return 0, float(sum(action == [(1, 5), (-1, 6), (0, 5)][self.cue])), True, False, {}

    run = neurogames.evolve(task=Cues, **TINY | {"population": 24, "task.episodes": 9}, generations=30)
    assert run(np.eye(3)).tolist() == [[1, 5], [-1, 6], [0, 5]]


def test_a_feature_that_never_varies_is_only_shifted():
    seen = np.array([[1, 3e4, 0], [5, 3e4, 0]], float)
    mean, scale = mean_and_scale(np.stack([np.full(3, 2), seen.sum(axis=0), (seen**2).sum(axis=0)]))
    assert (mean.tolist(), scale.tolist()) == ([3, 3e4, 0], [0.5, 1, 1])


@pytest.mark.parametrize("encoding", ["mlp", "neat"])
def test_running_statistics_are_learned_and_every_form_of_the_champion_carries_them(encoding):
    settings = TINY | {"task": FarOff, "encoding": encoding, "population": 24, "task.episodes": 16}
    run = neurogames.evolve(**settings | {"task.validation_episodes": 50, "plots": True}, generations=25)
    mean, scale = run.summary["normalization"].values()
    assert mean[::2] == pytest.approx([500, 7], abs=0.3) and scale == pytest.approx([2, 0.001, 1], rel=0.5)
    seen = np.float32([[498.5, 300, 7], [501.5, 300, 7], [499, -200, 7], [501, -200, 7]])
    standalone = runpy.run_path(neurogames.export(run, format="python"))["Policy"]()
    session = onnxruntime.InferenceSession(neurogames.export(run, format="onnx"))
    for actions in (run(seen), map(standalone, seen), session.run(["action"], {"observation": seen})[0]):
        assert list(actions) == [0, 1, 0, 1]
    assert run.activate(seen[0]) == pytest.approx(run.outputs(seen[0]), abs=1e-2)
    later = neurogames.evolve(init=run, generations=1, plots=False, **{"task.validation_episodes": 50})
    assert later.metrics[0]["champion"] >= run.stored_champion["validation"]
    with pytest.raises(neurogames.UserError, match="normalizes its observations"):
        neurogames.evolve(init=run, generations=1, **{"task.normalize": False})


@pytest.mark.parametrize("encoding", ["gp", "marker", "hyperneat", "rnn"])
def test_running_statistics_reach_the_circuit_of_every_kind_of_network(encoding):
    run = neurogames.evolve(task=FarOff, encoding=encoding, **TINY, generations=2, validate_every=1)
    last = run.policy(run.encoding.space.load(archive.load(run.folder.history()[2])["genome"]))
    for seen in ([499.2, 300, 7], [500.4, -800, 7]):
        assert last.activate(seen) == pytest.approx(last.outputs(seen), abs=1e-2)


def test_a_run_with_running_statistics_resumes_exactly():
    part = neurogames.evolve(task=FarOff, **TINY, generations=3)
    assert_same_run(
        neurogames.evolve(resume=part, generations=7), neurogames.evolve(task=FarOff, **TINY, generations=7)
    )


class Higher(pettingzoo.ParallelEnv):
    """Both name a number at once, and the higher wins. North's counts a half more."""

    possible_agents = ("north", "south")

    def observation_space(self, agent):
        return Box(0, 1, (1,))

    def action_space(self, agent):
        return Discrete(3)

    def reset(self, seed=None, options=None):
        self.agents = list(self.possible_agents)
        return {agent: np.ones(1) for agent in self.agents}, {}

    def step(self, actions):
        self.agents, ended = [], dict.fromkeys(actions, True)
        return {}, {"north": actions["north"] + 0.5, "south": actions["south"]}, ended, {}, {}


def test_a_parallel_game_is_played_from_both_seats():
    testing.check_game(Higher)
    run = neurogames.evolve(task=Higher, **TINY, generations=3)
    assert run([1]) == 2 and "past" in run.metrics[-1]["pool"]
    assert neurogames.evaluate(run, opponent=run, episodes=10)["metrics"]["wins"] == 0.5
    assert neurogames.evaluate(run, opponent="idle", episodes=10)["score"] == 1


def test_pettingzoos_tic_tac_toe_gives_the_known_odds_and_has_self_play_a_league_and_a_page():
    task = "pettingzoo:TicTacToe"
    result = neurogames.evaluate("random", task=task, episodes=600)
    assert result["task"] == "pettingzoo:classic/tictactoe-v3"
    assert result["metrics"]["draws"] == pytest.approx(0.127, abs=0.05) and result["score"] == pytest.approx(
        0.5, abs=0.06
    )
    settings = TINY | {"task": task, "task.opening": 1, "task.episodes": 4, "task.peers": 1, "validate_every": 1}
    run = neurogames.evolve(**settings | {"plots": True}, generations=3)
    assert_same_run(run, neurogames.evolve(resume=neurogames.evolve(**settings, generations=1), generations=3))
    assert len(neurogames.league(run, "random", "idle", episodes=8)["pairs"]) == 3
    with serving(run, browser=False) as (_, session):
        session.receive({"type": "move", "index": 4, "position": session.frame()["position"]})
        session.step()
        assert len(session.frame()["turns"]["buttons"]) == 7 and session.frame()["scene"]["shapes"][0][0] == "Bitmap"


def test_games_that_one_network_cannot_play_are_refused():
    three = type("Three", (Higher,), {"possible_agents": ("a", "b", "c")})
    unlike = type("Unlike", (Higher,), {"action_space": lambda self, agent: Discrete(len(agent) + (agent < "o"))})
    for task, cause in ((three, "has 3 agents"), (unlike, "different spaces"), ("pettingzoo:chest", "chess-v6")):
        with pytest.raises(neurogames.UserError, match=cause):
            neurogames.evolve(task=task)
