"""Games in Python on several cores."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import neurogames
from tests.helpers import assert_same_run, command, words

GAME = """
import os, random, time
from pathlib import Path
import gymnasium, numpy as np

def note():
    Path(f"{os.getpid()}.pid").touch()
    trouble, metrics = Path("trouble"), Path("run/metrics.jsonl")
    if trouble.exists() and metrics.exists() and len(metrics.read_text().splitlines()) >= 2:
        dict(raises=lambda: 1 / 0, hangs=hang, dies=lambda: os._exit(3), crashes=os.abort)[trouble.read_text()]()

def hang():
    time.sleep(1000)

def fitness(network):
    note()
    return -abs(network.activate([random.random(), np.random.rand()])[0] - 0.3)

class Drift(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Box(-np.inf, np.inf, (2,)), gymnasium.spaces.Discrete(2)
    is_taken = False

    def __init__(self):
        assert not Drift.is_taken, "one instance a process"
        Drift.is_taken = True

    def close(self):
        Drift.is_taken = False

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        note()
        self.place = self.np_random.uniform(-1, 1)
        return np.float32([self.place, 50]), {}

    def step(self, action):
        self.place += (action - 0.5) * random.random() + 0.1 * np.random.randn()
        return np.float32([self.place, 50]), 1.0, abs(self.place) > 1, False, {}
"""
TINY = {"population": 8, "generations": 4, "plots": False, "task.validation_episodes": 3, "task.test_episodes": 5}
FUNCTION = {"task": "game.py:fitness", "task.inputs": 2, "task.outputs": 1, **TINY}
ENVIRONMENT = {"task": "game.py:Drift", "task.max_steps": 20, **TINY}


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    Path("game.py").write_text(GAME)
    monkeypatch.setattr("neurogames.arena.environments.core_count", lambda: 2)


def others():
    return {int(file.stem) for file in Path().glob("*.pid")} - {os.getpid()}


def are_gone(pids):
    def is_alive(pid):
        return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 20
    while any(map(is_alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return not any(map(is_alive, pids))


def on_one_core(monkeypatch, **settings):
    monkeypatch.setattr("neurogames.arena.environments.core_count", lambda: 1)
    return neurogames.evolve(**settings)


@pytest.mark.parametrize(
    "settings",
    [
        FUNCTION,
        ENVIRONMENT,
        {"task": "gymnasium:CartPole-v1", **TINY},
        {"task": "pettingzoo:classic.rps_v2", "task.episodes": 2, **TINY},
    ],
    ids=lambda settings: settings["task"],
)
def test_results_are_the_same_on_any_number_of_cores(monkeypatch, recwarn, settings):
    shared = neurogames.evolve(**settings)
    assert not [warning for warning in recwarn if "one core" in str(warning.message)]
    assert bool(others()) == settings["task"].startswith("game.py") and are_gone(others())
    assert_same_run(shared, on_one_core(monkeypatch, **settings))


@pytest.mark.parametrize(
    ("settings", "trouble", "cause"),
    [
        (FUNCTION, "raises", r"fitness failed at line \d+ of game.py: ZeroDivisionError"),
        (FUNCTION, "dies", r"a process that played fitness died, with EXIT\(3\)"),
        (FUNCTION, "crashes", r"died at line 10 of game.py"),
        (ENVIRONMENT, "hangs", "hung at line 13 of game.py: it took over 5 seconds"),
    ],
)
def test_a_worker_that_fails_is_named_and_nothing_is_lost(monkeypatch, settings, trouble, cause):
    Path("trouble").write_text(trouble)
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(**settings, **{"task.timeout": 5}, out="run")
    assert neurogames.load("run").folder.read_checkpoint()["progress"]["generation"] == 2 and are_gone(others())
    Path("trouble").unlink()
    assert_same_run(on_one_core(monkeypatch, resume="run", **{"task.timeout": 60}), neurogames.evolve(**settings))


def test_an_object_goes_to_the_workers_unless_its_owner_would_miss_what_it_does():
    seen = []

    def pure(network):
        Path(f"{os.getpid()}.pid").touch()
        return network.activate([1, 1])[0]

    def keeps_a_log(network):
        if Path("run/metrics.jsonl").exists() and Path("run/metrics.jsonl").read_text():
            seen.append(1)
        return network.activate([1, 1])[0]

    with pytest.warns(neurogames.Notice, match="uses one core: it changes seen"):
        run = neurogames.evolve(**FUNCTION | {"task": keeps_a_log}, out="run")
    assert len(seen) == 3 * 8 + 3 * 3 + 5  # The later generations, the last validation and the test.
    with pytest.warns(neurogames.Notice, match="it changes a Generator"):
        neurogames.evolve(**FUNCTION | {"task": lambda network, rng=np.random.default_rng(0): rng.random()})  # noqa: B008
    assert neurogames.evolve(**FUNCTION | {"task": pure}).summary["score"] == run.summary["score"] and others()


def test_a_module_that_was_changed_in_memory_is_not_played_as_it_is_on_disk(monkeypatch):
    Path("goal_of_the_test.py").write_text("GOAL = 1")
    Path("aim.py").write_text("import goal_of_the_test\ndef fitness(network):\n    return goal_of_the_test.GOAL")
    monkeypatch.syspath_prepend(Path.cwd())
    __import__("goal_of_the_test").GOAL = 7
    with pytest.warns(neurogames.Notice, match="another process would have another GOAL"):
        assert neurogames.evolve(**FUNCTION | {"task": "aim.py:fitness"}).summary["score"] == 7


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_saves_and_no_worker_outlives_the_command(number):
    settings = words(FUNCTION | {"generations": 10**6, "devices": 2, "out": "run"})
    process = subprocess.Popen(command("train", *settings), stderr=subprocess.PIPE, text=True, start_new_session=True)
    while len(others()) < 2:
        assert process.poll() is None
        time.sleep(0.1)
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    errors = process.communicate()[1]
    assert are_gone(others())
    if number == signal.SIGINT:
        assert process.returncode == 130 and "Stopped and saved" in errors and "Traceback" not in errors
