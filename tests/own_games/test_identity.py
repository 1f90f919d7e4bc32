"""A run knows which game it played."""

import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import jax
import numpy as np
import pytest

import neurogames
from neurogames import testing
from neurogames.config.overrides import as_given
from neurogames.config.resolve import resolve
from neurogames.experiment.identity import GameIdentity, build_task
from neurogames.experiment.players import make_player
from neurogames.user_code.fingerprints import differences
from tests.helpers import command, contents

TINY = {"population": 6, "encoding": "neat", "plots": False, "task.validation_episodes": 4, "task.test_episodes": 8}
SIZE = {"task.inputs": 1, "task.outputs": 1}
WAGE = '''
import jax, jax.numpy as jnp, numpy as np
import tariff
from neurogames.shapes import Circle, Scene

TABLE = np.arange(5000.0)
COLOUR = "#ff0000"

@jax.jit
def bonus(luck):
    return jnp.where(luck < 1e-9, 7.0, 0.0)

class Wage:
    """Pays for nothing."""
    actions = ("work", "rest")
    max_steps = 2

    def init(self, key):
        return jax.random.uniform(key)

    def step(self, luck, action, key):
        return luck, tariff.PAY + bonus(luck) + jnp.asarray(TABLE)[0 * action], False

    def observe(self, luck):
        return {"luck": jax.nn.relu(luck)}

    def scene(self, luck):
        return Scene(1, 1, COLOUR, (Circle(0.5, 0.5, 0.4, "#ffffff"),))
'''
JUDGE = '''
import gymnasium, numpy as np
import tariff

CALLS, BEST, COLOUR = [], 0, "red"

class World:
    def __init__(self):
        self.gravity, self.ticks = 9.8, 0

WORLD = World()

def late():
    import surcharge
    return surcharge.EXTRA

def judge(network):
    """Pays for nothing."""
    global BEST
    BEST += 1
    CALLS.append(1)
    WORLD.ticks += 1
    return tariff.PAY + late() + 0 * WORLD.gravity + (0 if network in {1, "a", "b"} else 0)

class Env(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Box(0, 1, (1,)), gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        return np.zeros(1), {}

    def step(self, action):
        CALLS.append(1)
        return np.zeros(1), self.pay(), True, False, {}

    def pay(self):
        return 2 * tariff.PAY

    def render(self):
        return self.paint()

    def paint(self):
        return COLOUR
'''


@pytest.fixture(autouse=True)
def _files(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write(".")
    yield
    for name in ("tariff", "surcharge"):
        sys.modules.pop(name, None)


def write(folder, pay=1):
    Path(folder).mkdir(exist_ok=True)
    files = {"wage": WAGE, "judge": JUDGE, "tariff": f"PAY = {pay}", "surcharge": f"EXTRA = {pay - 1}"}
    for name, text in files.items():
        Path(folder, f"{name}.py").write_text(text)


def edit(file, old, new):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def fingerprint(task, **settings):
    config = resolve(as_given({"task": task, **settings}))
    return GameIdentity(config, build_task(config.task.settings, make_player)).at_start["task"]


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("tariff.py", "1", "2", ["step"]),
        ("wage.py", "7.0", "8.0", ["step"]),
        ("wage.py", "np.arange(5000.0)", "np.where(np.arange(5000) == 2500, 0, np.arange(5000.0))", ["step"]),
        ("wage.py", "jax.nn.relu(luck)", "-luck", ["observe"]),
        ("wage.py", "import tariff", "# A comment.\n\n\nimport tariff", []),
        ("wage.py", "Pays for nothing", "Pays", []),
        ("wage.py", "#ff0000", "#00ff00", []),
        ("wage.py", "0.5, 0.4", "0.5, 0.3", []),
        ("wage.py", "bonus", "windfall", []),
    ],
)
def test_an_edit_of_a_compiled_game_counts_if_it_changes_the_rules(file, old, new, changed):
    before = fingerprint("wage.py:Wage")
    edit(file, old, new)
    assert differences([before, fingerprint("wage.py:Wage")]) == changed


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("tariff.py", "1", "2", ["PAY"]),
        ("surcharge.py", "0", "2", ["EXTRA"]),
        ("judge.py", "9.8", "1.6", ["World.__init__", "World.gravity"]),
        ("judge.py", "PAY + late", "PAY - late", ["the game"]),
        ("judge.py", '"""Pays for nothing."""', "# A comment.\n", []),
        ("judge.py", '"red"', '"blue"', []),
        ("judge.py", "2 * tariff", "3 * tariff", []),
    ],
)
def test_an_edit_of_a_fitness_function_counts_if_the_function_can_reach_it(file, old, new, changed):
    before = fingerprint("judge.py:judge", **SIZE)
    edit(file, old, new)
    assert differences([before, fingerprint("judge.py:judge", **SIZE)]) == changed


@pytest.mark.parametrize(("old", "new", "is_refused"), [("2 * tar", "3 * tar", True), ('"red"', '"blue"', False)])
def test_an_environment_is_known_again_by_a_new_process(old, new, is_refused):
    with Path("judge.py").open("a") as file:
        file.write('\ngymnasium.register("Wage-v0", Env)')
    task = "task=gymnasium:judge:Wage-v0"
    subprocess.run(command("train", task, "generations=1", "encoding=neat", "plots=false", "out=run"), check=True)
    edit("judge.py", old, new)
    done = subprocess.run(command("train", task, "generations=2", "resume=run"), capture_output=True, text=True)
    assert (done.returncode, "Env.pay" in done.stderr) == ((2, True) if is_refused else (0, False)), done.stderr


def test_a_fingerprint_is_the_same_in_another_process_and_folder():
    write("elsewhere")
    code = (
        "import json; from tests.own_games.test_identity import *;"
        "print(json.dumps([fingerprint('wage.py:Wage'), fingerprint('judge.py:judge', **SIZE)]))"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd="elsewhere", env=environment)
    assert json.loads(printed) == [fingerprint("wage.py:Wage"), fingerprint("judge.py:judge", **SIZE)]


@pytest.mark.parametrize("settings", [{"task": "wage.py:Wage"}, {"task": "judge.py:judge", **SIZE}])
def test_an_edited_game_is_not_resumed_nor_compared_and_nothing_is_lost(settings):
    first = neurogames.evolve(**settings, **TINY, generations=1, out="first")
    neurogames.evolve(resume="first", task=settings["task"], generations=2)  # Its counters are no edit.
    before = contents("first")
    edit("tariff.py", "1", "2")
    for budget in ({}, {"generations": 3}):
        with pytest.raises(neurogames.UserError, match="has changed since first"):
            neurogames.evolve(resume="first", task=settings["task"], **budget)
    assert contents("first") == before
    with pytest.warns(neurogames.Notice, match="not the one that first was trained on"):
        assert neurogames.evaluate(first)["score"] == 2 * first.summary["score"]
    second = neurogames.evolve(**settings, **TINY, generations=2, seed=1)
    assert "did not all play the same game" in neurogames.compare(first, second)["objections"][0]


def test_an_edited_objective_is_not_resumed():
    Path("aim.py").write_text("def aim(measures): return measures['score']")
    neurogames.evolve(task={"name": "wage.py:Wage", "fitness": "aim.py:aim"}, **TINY, generations=1, out="run")
    edit("aim.py", "return ", "return -")
    with pytest.raises(neurogames.UserError, match=r"the code of aim\.py:aim has changed"):
        neurogames.evolve(resume="run", generations=2)


def test_a_finished_run_keeps_its_summary():
    run = neurogames.evolve(task="judge.py:judge", **SIZE, **TINY, generations=1)
    run.folder.summary.write_text(json.dumps(run.summary | {"score": 123}))
    assert neurogames.evolve(resume=run).summary["score"] == 123


def test_two_folders_keep_their_own_modules(monkeypatch):
    home, runs = Path.cwd(), []
    for pay in (10, 20):
        write(home / str(pay), pay)
        monkeypatch.chdir(home / str(pay))
        runs.append(neurogames.evolve(task="judge.py:judge", **SIZE, **TINY, generations=1, out=home / f"run{pay}"))
    assert [run.summary["score"] for run in runs] == [19, 39]
    assert [neurogames.evaluate(run)["score"] for run in runs] == [19, 39]


def test_quick_edits_of_equal_size_are_all_seen(monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for pay in (1, 2, 3):
        write(".", pay)
        for file in Path().glob("*.py"):
            os.utime(file, (1e9, 1e9))
        assert neurogames.evaluate("random", task="wage.py:Wage", episodes=2)["score"] == 2 * pay


PAY = 1.0


def paid(state):
    return PAY


class Paid:
    actions, max_steps = 2, 1

    def init(self, key):
        return 0.0

    def step(self, state, action, key):
        return state, jax.lax.cond(action < 2, paid, paid, state), False

    def observe(self, state):
        return [state]


def test_a_class_is_played_as_its_module_is_now(monkeypatch):
    assert neurogames.evaluate("random", task=Paid, episodes=2)["score"] == 1
    monkeypatch.setitem(globals(), "PAY", 5.0)
    monkeypatch.setattr(Paid, "max_steps", 3)
    assert neurogames.evaluate("random", task=Paid, episodes=2)["score"] == 15


@dataclass(frozen=True)
class Tipped(Paid):
    tip: np.ndarray

    def step(self, state, action, key):
        return state, self.tip[0], False


def test_each_run_keeps_the_object_that_it_was_given():
    games = [Tipped(np.array([tip])) for tip in (3.0, 4.0)]
    first, _ = (neurogames.evolve(task=game, **TINY, generations=1) for game in games)
    assert neurogames.evaluate(first.path)["score"] == 3
    assert neurogames.evolve(resume=first, generations=2).summary["score"] == 3
    with pytest.raises(neurogames.UserError, match="has changed"):
        neurogames.evolve(resume=first, task=games[1], generations=3)


def test_a_comparison_shows_a_head_start():
    source = neurogames.evolve(task=Paid, **TINY, generations=5, out="source")
    warm = neurogames.evolve(init="source", **TINY, generations=1)
    cold = neurogames.evolve(task=Paid, **TINY | {"encoding": "mlp", "optimizer": "ga"}, generations=1)
    result = neurogames.compare(warm, cold, out="both")
    assert result["methods"][0]["name"] == "neat init=source"
    assert [method["head_start"] for method in result["methods"]] == [
        {"init": "source", "steps": source.summary["steps"]},
        None,
    ]
    assert "had a head start" in Path("both/comparison.md").read_text()
    assert "source,240" in Path("both/comparison.csv").read_text()


GENERATOR, OLD_GENERATOR, PYTHONS = np.random.default_rng(1), np.random.RandomState(1), random.Random(1)
HELD = {"draw": np.random.default_rng(2).random}


@jax.jit
def jitted_draw():
    return GENERATOR.random() < 1e-9


@pytest.mark.parametrize(
    "draw",
    [
        lambda: GENERATOR.random() < 1e-9,
        lambda: OLD_GENERATOR.rand() < 1e-9,
        lambda: PYTHONS.random() < 1e-9,
        lambda: HELD["draw"]() < 1e-9,
        lambda: np.random.rand() < 1e-9,
        lambda: np.random.default_rng().random() < 1e-9,
        lambda: random.Random().random() < 1e-9,
        lambda: random.SystemRandom().random() < 1e-9,
        jitted_draw,
    ],
)
def test_luck_that_tracing_would_freeze_is_refused_every_time(draw):
    class Lucky(Paid):
        def step(self, state, action, key):
            return state, draw(), False

    draw()
    with pytest.raises(neurogames.UserError, match=r"Use jax\.random"):
        neurogames.evolve(task=Lucky)
    with pytest.raises(AssertionError, match=r"Use jax\.random"):
        testing.check_game(Lucky)


def test_a_counter_outside_the_state_is_refused_and_a_seeded_table_is_not():
    class Counting(Paid):
        steps = 0

        def step(self, state, action, key):
            self.steps += 1
            return state, self.steps, False

    class Seeded(Paid):
        def step(self, state, action, key):
            return state, np.random.default_rng(0).random(), False

    with pytest.raises(neurogames.UserError, match="another step each time"):
        neurogames.evolve(task=Counting)
    assert neurogames.evaluate("random", task=Seeded, episodes=2)["score"] == pytest.approx(0.63696, abs=1e-5)
