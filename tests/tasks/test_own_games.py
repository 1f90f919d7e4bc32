import dataclasses
import os
import random
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames import testing
from neurogames.cli import main
from neurogames.user_code import names as code_names
from tests.helpers import ROOT, code_blocks, run_python, without_times

TINY = {"population": 8, "plots": False, "task.validation_episodes": 4, "task.test_episodes": 8}


@dataclass(frozen=True)
class Walk:
    goal: int = 3
    actions = ("left", "right")
    max_steps = 10

    def init(self, key):
        return jnp.int32(0)

    def step(self, place, action, key):
        return place + 2 * action - 1, 2 * action - 1, place >= self.goal

    def observe(self, place):
        return [place / 3, 1]

    def metrics(self, place):
        return {"place": place}


def test_the_tutorial():
    source = (ROOT / "examples" / "catch.py").read_text()
    assert code_blocks("docs/tutorial.md", "python")[0] == source
    Path("catch.py").write_text(source)
    lines = code_blocks("docs/tutorial.md", "sh")[0].splitlines()
    for words in (shlex.split(line, comments=True)[1:] for line in lines):
        assert main(words) == 0
    for folder in ("runs/catch-neat", "runs/catch-mlp"):
        summary = neurogames.load(folder).summary
        assert summary["score"] > 10 > 2 > summary["baselines"]["random"]
    assert Path("runs/catch-neat/replay.gif").exists()
    testing.check_game("catch.py:Catch", width=15)


def test_a_run_folder_never_runs_code_by_itself(monkeypatch, capsys):
    shutil.copy(ROOT / "examples" / "catch.py", "catch.py")
    neurogames.evolve(task="catch.py:Catch", generations=1, out="run", **TINY)
    monkeypatch.setattr(code_names, "_allowed", {})
    assert neurogames.load("run")([0, 1, 0]) in (0, 1, 2)
    for words in ("evaluate run", "visualize run", "train resume=run", "train config=run/config.yaml", "play run"):
        assert main(words.split()) == 2
        assert "If you trust it, add task=catch.py:Catch" in capsys.readouterr().err
    assert main(["train", "resume=run", "generations=2", "task=./catch.py:Catch"]) == 0


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda place, action: (place + 1 if action else place, 0, False), r"line \d+ of test_own_games.py.*jnp.where"),
        (lambda place, action: (place + [-1, 1][action], 0, False), "Python list"),
        (lambda place, action: (place + np.sign(action), 0, False), "NumPy is given"),
        (lambda place, action: (place + int(action), 0, False), r"int\(\), float\(\)"),
        (lambda place, action: (jnp.zeros(action).size, 0, False), "shape of an array depends"),
        (lambda place, action: (jnp.append(place, action), 0, False), r"shape of state from \(\) to \(2,\)"),
        (lambda place, action: (place + 0.5, 0, False), "from int32 to float32"),
        (lambda place, action: (place, 0), "three things"),
        (lambda place, action: (place, 1 / place, False), "not finite"),
    ],
)
def test_the_usual_mistakes_are_explained(step, cause):
    class Broken(Walk):
        def step(self, place, action, key):
            return step(place, action)

    with pytest.raises(AssertionError, match=cause):
        testing.check_game(Broken)


def test_a_game_that_draws_from_pythons_generator_is_refused():
    class Frozen(Walk):
        def init(self, key):
            return jnp.int32(random.randrange(10**6))

    with pytest.raises(AssertionError, match="key"):
        testing.check_game(Frozen)


@pytest.mark.parametrize(
    ("fitness", "place"), [(None, 4), ("[Place: -1]", -10), ({"place": -1}, -10), (lambda seen: seen["steps"], None)]
)
def test_another_objective_needs_no_new_game(fitness, place):
    run = neurogames.evolve(task=Walk, generations=4, **TINY, **{"task.fitness": fitness})
    metrics = run.summary["metrics"]
    assert metrics["steps"] == 10 if place is None else metrics["place"] == place


def test_a_misspelt_metric_is_named():
    with pytest.raises(neurogames.UserError, match="place"):
        neurogames.evolve(task={"name": Walk, "fitness": "plaice:1"})
    assert not Path("runs").exists()


def test_a_fitness_function_as_neat_python_users_write_it():
    Path("xor.py").write_text(code_blocks("docs/neat_python.md", "python")[0])
    settings = {"task": "xor.py:fitness", "task.inputs": 2, "task.outputs": 1, "task.solved_at": 3.9}
    run = neurogames.evolve(**settings, until_solved=True, generations=300)
    assert [round(float(run([a, b])[0])) for a in (0, 1) for b in (0, 1)] == [0, 1, 1, 0]
    assert (run.path / "topology.png").exists()


def test_games_in_memory_resume_and_compare():
    whole = neurogames.evolve(task=Walk(goal=5), generations=4, **TINY)
    part = neurogames.evolve(task=Walk(goal=5), generations=2, **TINY)
    assert without_times(neurogames.evolve(resume=part.path, generations=4)) == without_times(whole)
    result = neurogames.compare(task=Walk, encoding=("mlp", "neat"), steps=200, seeds=2, **TINY)
    assert len(result["methods"]) == 2 and not result["failures"]


def test_another_packages_game_is_listed():
    shutil.copy(ROOT / "examples" / "catch.py", "catch.py")
    Path("fruit-1.0.dist-info").mkdir()
    Path("fruit-1.0.dist-info/METADATA").write_text("Name: fruit\nVersion: 1.0\n")
    Path("fruit-1.0.dist-info/entry_points.txt").write_text("[neurogames.tasks]\ncatch = catch:Catch\n")
    code = "from neurogames.cli import main; main(['list', 'tasks'])"
    assert "Catch fruit until" in run_python(code, env=os.environ | {"PYTHONPATH": os.pathsep.join([".", str(ROOT)])})


@pytest.mark.parametrize("is_frozen", [True, False])
def test_a_game_in_memory_is_played_as_it_is_now(is_frozen):
    class Wage:
        pay: float
        actions, max_steps = ("work", "rest"), 3

        def __init__(self, pay):
            object.__setattr__(self, "pay", pay)

        def init(self, key):
            return jnp.float32(0)

        def step(self, state, action, key):
            return state, self.pay, False

        def observe(self, state):
            return {"nothing": state}

    game = dataclasses.dataclass(frozen=True)(Wage)(1.0) if is_frozen else Wage(1.0)
    run = neurogames.evolve(task=game, encoding="neat", generations=1, population=8, plots=False)
    if is_frozen:
        game = Wage(5.0)
    else:
        game.pay = 5.0
    assert (run.summary["score"], neurogames.evaluate(run, task=game)["score"]) == (3, 15)


def test_a_file_imports_its_neighbours_whenever_it_likes(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("code").mkdir()
    Path("code/late_neighbour.py").write_text("WORTH = 7")
    Path("code/judge.py").write_text("def judge(network):\n    import late_neighbour\n    return late_neighbour.WORTH")
    task = {"name": "code/judge.py:judge", "inputs": 1, "outputs": 1}
    assert neurogames.evolve(task=task, generations=1, population=8, plots=False).summary["score"] == 7


def test_a_field_that_is_no_setting_keeps_its_value_beside_a_tasks_setting_of_that_name():
    @dataclass(frozen=True)
    class Paid(Walk):
        solved_at: float | None = 5.0

        def step(self, place, action, key):
            return place, self.solved_at, True

    assert neurogames.evaluate("random", task=Paid(), episodes=2)["score"] == 5
