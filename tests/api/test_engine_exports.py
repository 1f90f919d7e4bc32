import itertools
import re
import runpy
import subprocess
import sys
from pathlib import Path

import jax
import numpy as np
import pytest

import neurogames
from neurogames.arena import replay
from neurogames.encodings.circuit import Circuit, Link, Unit
from neurogames.encodings.scalar_functions import ACTIVATIONS, AGGREGATIONS
from neurogames.errors import UserError
from neurogames.experiment.eval_task import task_from, with_own_task
from neurogames.experiment.players import make_player
from neurogames.exports.engines.languages import LANGUAGES
from neurogames.exports.engines.names import constant_names
from neurogames.exports.engines.source_file import source_file
from neurogames.exports.python_file import python_file
from neurogames.records.interface import Interface
from neurogames.sims import Discrete
from tests.engines import RUNNABLE, run_export

HOSTILE = ["*/ } x", "\n}\\", "</script>??/", "\u2028é$(", "pi"]


def assert_parses_as_gdscript(file):
    subprocess.run([Path(sys.executable).with_name("gdparse"), file], check=True)


def real_decisions(task_name, player, least):
    """What the first unit saw, what was legal, and what it did in the product's own games, by episode."""
    task = task_from(with_own_task({"task": task_name}, [player]))
    sim, seat = task.sim, task.seat_index
    agent, observe = make_player(player, sim, seat), jax.jit(sim.observe, static_argnums=2)
    is_discrete, legal = isinstance(task.seat.actions, Discrete), jax.jit(sim.legal, static_argnums=2)
    unit, to_move = 0 if task.seat.units else (), jax.jit(sim.to_move)
    seen, masks, taken = [], [], []
    while sum(map(len, seen)) < least:
        rules, positions = replay(task.test.match, agent, jax.random.key(0), len(seen), 700)
        steps = [step for step in itertools.pairwise(positions) if to_move(rules, step[0].state)[seat]]
        seen.append(np.array([np.asarray(observe(rules, now.state, seat))[unit] for now, _ in steps]))
        if is_discrete:
            masks.append(np.array([np.asarray(legal(rules, now.state, seat))[unit] for now, _ in steps]))
        taken += [np.ravel(after.actions[seat][unit]) for _, after in steps]
    return seen, masks or None, np.array(taken, float)


@pytest.mark.parametrize(
    ("task", "player"),
    [
        ("pacman_ghosts", "champion"),
        ("pacman_ghosts", "champion:delay=3"),
        ("platformer", "champion:delay=1"),
        ("space_battle", "champion"),
        ("racing", "champion:delay=2"),
    ],
)
def test_each_language_takes_the_runs_own_actions_in_real_games(task, player):
    seen, legal, taken = real_decisions(task, player, 2000)
    interface = neurogames.load("champion", task).interface
    for suffix in RUNNABLE:
        _, actions = run_export(neurogames.export(player, task=task, out=f"hard{suffix}"), interface, seen, legal)
        assert np.isclose(actions.reshape(taken.shape), taken, atol=1e-3).all(axis=1).mean() >= 0.999
    policy, actions = runpy.run_path(str(neurogames.export(player, task=task, out="hard.py")))["Policy"](), []
    for number, episode in enumerate(seen):
        policy.reset()
        actions += [policy(row, legal and legal[number][step]) for step, row in enumerate(episode)]
    assert np.isclose(np.reshape(actions, taken.shape), taken, atol=1e-3).all(axis=1).mean() >= 0.999
    assert_parses_as_gdscript(neurogames.export(player, task=task, out="hard.gd"))


def written(circuit, interface):
    for language in LANGUAGES.values():
        Path(f"3 odd{language.suffix}".replace(" ", "-")).write_text(source_file(language, circuit, interface, "3-odd"))
    Path("odd.py").write_text(python_file(circuit, interface))
    assert_parses_as_gdscript("3-odd.gd")
    return runpy.run_path("odd.py")["Policy"](), [Path(f"3-odd{suffix}") for suffix in RUNNABLE]


def interface_of(kind, outputs, **changes):
    names = [f"{HOSTILE[number % 5]}" for number in range(outputs)]
    plain = Interface(HOSTILE, [1.0] * 5, names, kind, [[-1, 1]] * outputs, (-1, 1), 0, [outputs], "float32", False)
    return plain._replace(**changes)


def test_every_function_agrees_with_python_and_names_stay_text():
    pairs = [
        *((name, "sum") for name in ACTIVATIONS),
        *(("identity", name) for name in AGGREGATIONS),
        ("identity", "median"),
    ]
    links = [Link(source, 1 - source / 3, source == 2) for source in (0, 1, 2, 4)]
    units = [Unit(5 + place, *pair, 0.1, 0.9, 0.0, links) for place, pair in enumerate(pairs)]
    units[-1] = units[-1]._replace(links=links[:3])
    interface = interface_of("outputs", len(units))
    policy, files = written(Circuit(5, len(units), [units], 50.0), interface)
    observations = np.random.default_rng(0).normal(size=(200, 5)).astype("f")
    wanted = [policy.outputs(row) for row in observations]
    for file in files:
        np.testing.assert_allclose(run_export(file, interface, [observations])[0][0], wanted, 1e-3, 1e-5)
        assert file.read_text().isascii()
        assert "</script" not in file.read_text()


LINEAR = Circuit(5, 5, [[Unit(5 + n, "identity", "sum", 0.0, 1.0, 0.0, [Link(n, 1.0, False)]) for n in range(5)]], None)
RANGES = [[-3, 4], [None, 2], [1, None], [None, None], [0, 1]]
KINDS = {
    "open ends": interface_of("continuous", 5, ranges=RANGES, scales=[1, 2, 0.5, 1, 1]),
    "whole numbers": interface_of("continuous", 5, ranges=RANGES, dtype="int64", has_bounded_outputs=True),
    "parts": interface_of(
        "multi_discrete", 5, options=[[3, 4], [-1, 0, 1]], shape=[2], delay=2, greatest_preference=0.5
    ),
    "from seven": interface_of("discrete", 5, first_action=7),
}


@pytest.mark.parametrize("interface", KINDS.values(), ids=KINDS)
def test_every_kind_of_action_agrees_with_python(interface):
    policy, files = written(LINEAR, interface)
    observations = np.random.default_rng(0).normal(0, 0.6, (300, 5)).astype("f")
    wanted = np.reshape([policy(row) for row in observations], (300, -1))
    for file in files:
        np.testing.assert_allclose(run_export(file, interface, [observations])[1][0], wanted, 1e-3, 1e-5)


@pytest.mark.parametrize("kind", ["discrete", "buttons", "continuous"])
def test_slips_come_as_often_as_asked_and_are_legal(kind):
    interface = interface_of(kind, 5, slips=0.3)
    policy, files = written(LINEAR, interface)
    observations, legal = np.tile([0.1, 0.9, 0.5, 0.2, 0.3], (4000, 1)), np.tile([1, 0, 1, 1, 0], (4000, 1))
    usual = {"discrete": [2], "buttons": [1] * 5, "continuous": observations[0]}[kind]
    results = [run_export(file, interface, [observations], [legal])[1][0] for file in files]
    policy._luck.seed(0)
    for actions in (*results, np.reshape([policy(row, legal[0]) for row in observations], (4000, -1))):
        seen_share = {"discrete": 2 / 3, "buttons": 31 / 32, "continuous": 1}[kind]
        assert 1 - np.isclose(actions, usual).all(axis=1).mean() == pytest.approx(0.3 * seen_share, abs=0.025)
        assert kind != "discrete" or set(actions.ravel()) == {0, 2, 3}


def test_identifiers_are_distinct_and_plain():
    names = constant_names(["ball x", "ballX", "BALL_X_1", "", "9", "π", "inf", "a[0]", "é"])
    assert names == ["BALL_X", "BALL_X_1", "BALL_X_1_2", "N3", "N9", "N5", "INF_6", "A_0", "E"]


def test_a_judge_says_what_search_it_needs_and_a_model_refuses_a_handicap():
    text = neurogames.export("champion:slips=0.25", task="checkers", out="judge.cs").read_text()
    assert re.search(r"Search 4 plies by alpha-beta.*25\.0% of its moves", text.replace("\n// ", " "), re.DOTALL)
    with pytest.raises(UserError, match="cannot hold slips"):
        neurogames.export("champion:slips=0.25", task="cartpole", out="a.onnx")
