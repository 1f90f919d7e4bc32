import json
import runpy
import subprocess
import sys
from pathlib import Path

import jax
import neat
import numpy as np
import onnx
import onnxruntime
import pytest

import neurogames
from neurogames.arena import replay
from neurogames.cli import main
from neurogames.config.resolve import resolve
from neurogames.encodings.circuit import Circuit, Link, Unit
from neurogames.encodings.graph_functions import ACTIVATIONS, AGGREGATIONS
from neurogames.experiment.build import Experiment
from neurogames.experiment.players import make_player
from neurogames.experiment.run import describe_seat
from neurogames.exports import onnx_ops, standalone
from neurogames.exports.onnx_file import onnx_file
from neurogames.exports.python_file import python_file
from neurogames.files.yaml import to_yaml
from neurogames.records import archive
from neurogames.records.interface import Interface
from tests.engines import RUNNABLE, run_export
from tests.helpers import build_task, generations

EPISODES, STEPS = 10, 100
MANY_FUNCTIONS = {
    "encoding.activations": ["sigmoid", "tanh", "relu", "gauss", "abs", "clamped"],
    "optimizer.activation_mutate_rate": 0.3,
    "encoding.aggregations": ["sum", "max", "mean"],
    "optimizer.aggregation_mutate_rate": 0.3,
}
BOARDS = ("spatial", "pvt", "tapered")
CASES = {
    "mlp": {"task": "pacman", "encoding": "mlp", "encoding.hidden": [6, 5], "encoding.activation": "sigmoid"},
    "buttons": {"task": "space_battle", "encoding": "mlp"},
    "rnn": {"task": "pacman", "encoding": "rnn"},
    "neat": {"task": "racing", "encoding": "neat", **MANY_FUNCTIONS},
    "recurrent neat": {"task": "pacman", "encoding": "neat", "optimizer": "neat", "encoding.recurrent": True},
    "cma_neat": {"task": "pacman", "encoding": "neat", "optimizer.deep": True, "optimizer.growth": 0.2},
    "conv": {"task": "othello", "encoding": "conv", "encoding.filters": 2, "encoding.hidden": [3]},
    "marker": {"task": "pacman", "encoding": "marker"},
    "gp": {"task": "pacman", "encoding": "gp"},
    "hyperneat": {"task": "pacman", "encoding": "hyperneat"},
    "recurrent hypergp": {"task": "pacman", "encoding": "hypergp", "encoding.recurrent": True},
    "spatial": {"task": "checkers", "encoding": "spatial"},
    "pvt": {"task": "chess", "encoding": "pvt"},
    "tapered": {"task": "chess", "encoding": "tapered"},
    "scaled": {"task": "gymnasium:Pendulum-v1", "encoding": "mlp", "task.normalize": False},
}


@pytest.fixture(scope="module")
def whole_games():
    """What Pac-Man sees [steps, episodes, features]."""
    task = build_task("pacman", opponent="random", max_ticks=STEPS)
    player, observe = make_player("advanced", task.sim, 0), jax.jit(task.sim.observe, static_argnums=2)
    games = (replay(task.test.match, player, jax.random.key(0), episode, STEPS) for episode in range(2 * EPISODES))
    seen = [[observe(rules, one.state, 0) for one in played[:-1]] for rules, played in games if len(played) > STEPS]
    return np.array(seen[:EPISODES]).swapaxes(0, 1)


def grown(settings):
    """A run whose champion was bred for its size, without a game played."""
    experiment = Experiment(resolve(settings | {"population": 16}))

    def sizes(genomes):
        return np.array([sum(experiment.encoding.size(genomes.take([one]))) for one in range(len(genomes))], float)

    *_, (genomes, _) = generations(experiment.learner.optimizer, 20 if "neat" in settings["encoding"] else 2, sizes)
    champion = {"genome": genomes.take([sizes(genomes).argmax()]).arrays(), "generation": 1}
    archive.save(Path("champion.npz"), describe_seat(experiment.task) | champion)
    Path("config.yaml").write_text(to_yaml({"format": 1} | experiment.stored_settings))
    return neurogames.load(".")


def by_onnx(model, observations):
    """Outputs and actions [steps, episodes]."""
    session = onnxruntime.InferenceSession(model)
    state = {port.name: np.zeros((observations.shape[1], port.shape[1]), "f") for port in session.get_inputs()[1:]}
    results = []
    for rows in observations:
        outputs, action, *after = session.run(None, {"observation": rows, **state})
        state = dict(zip(state, after, strict=True))
        results.append((outputs, action))
    return map(np.array, zip(*results, strict=True))


def by_policy(policy, method, episodes):
    results = []
    for episode in episodes:
        policy.reset()
        results.append([getattr(policy, method)(row) for row in episode])
    return np.array(results, float).swapaxes(0, 1)


@pytest.mark.parametrize("case", CASES)
def test_exports_give_the_products_outputs_over_whole_episodes(case, whole_games):
    run = grown(CASES[case])
    noise = np.random.default_rng(0).normal(size=(STEPS, EPISODES, len(run.interface.features))).astype("f")
    observations = whole_games if CASES[case]["task"] == "pacman" else noise.round() if case in BOARDS else noise
    assert observations.shape[:2] == (STEPS, EPISODES)
    wanted = np.array([run.outputs(rows) for rows in observations])
    run.reset()
    actions = np.array([run(rows) for rows in observations], float)
    assert wanted.std(axis=(0, 1)).max() > 1e-3
    close = {"rtol": 1e-3, "atol": 1e-4 * max(abs(wanted).max(), 1)}

    model = neurogames.export(run, out="champion.onnx")
    onnx.checker.check_model(model, full_check=True)
    outputs, chosen = by_onnx(model, observations)
    np.testing.assert_allclose(outputs, wanted, **close)
    assert np.isclose(chosen.reshape(actions.shape), actions, **close).mean() > 0.99  # but for near ties

    policy = runpy.run_path(str(neurogames.export(run, format="python")))["Policy"]()
    episodes = observations.swapaxes(0, 1).tolist()
    np.testing.assert_allclose(by_policy(policy, "outputs", episodes), wanted, **close)
    assert np.isclose(by_policy(policy, "__call__", episodes[:2]), actions[:, :2], **close).mean() > 0.99

    for suffix in RUNNABLE:
        outputs, chosen = run_export(neurogames.export(run, out=f"grown{suffix}"), run.interface, episodes[:2])
        np.testing.assert_allclose(outputs, wanted[:, :2].swapaxes(0, 1), **close)
        assert np.isclose(chosen, actions[:, :2].swapaxes(0, 1).reshape(chosen.shape), **close).mean() > 0.99

    document = json.loads(neurogames.export(run, format="json").read_text())
    assert document["metadata"]["features"] == run.interface.features
    if case in ("neat", "recurrent neat", "cma_neat", "hyperneat", "mlp"):
        np.testing.assert_allclose(by_policy(neat_python_network(document), "activate", episodes), wanted, **close)


def test_exports_choose_the_runs_moves_among_saturated_outputs(whole_games):
    steep = {"optimizer.weight_init_stdev": 3, "optimizer.weight_mutate_power": 1}
    run, observations = grown({"task": "pacman", "encoding": "neat"} | steep), whole_games[:, :4]
    assert ((run.outputs(observations[:, 0]) > 0.9999).sum(axis=-1) > 1).mean() > 0.2
    actions = np.array([run(rows) for rows in observations])
    policy = runpy.run_path(str(neurogames.export(run, format="python")))["Policy"]()
    assert (by_policy(policy, "__call__", observations.swapaxes(0, 1).tolist()) == actions).mean() > 0.999
    _, chosen = by_onnx(neurogames.export(run, format="onnx"), observations)
    assert (chosen == actions).mean() > 0.999


def neat_python_network(document):
    activations, aggregations = neat.activations.ActivationFunctionSet(), neat.aggregations.AggregationFunctionSet()
    nodes = [
        (
            node["id"],
            activations.get(node["activation"]["name"]),
            aggregations.get(node["aggregation"]["name"]),
            node["bias"],
            node["response"],
            [(link["from"], link["weight"]) for link in document["connections"] if link["to"] == node["id"]],
        )
        for node in document["nodes"]
        if node["type"] != "input"
    ]
    kind = {"feedforward": neat.nn.FeedForwardNetwork, "recurrent": neat.nn.RecurrentNetwork}[document["network_type"]]
    network = kind(document["topology"]["input_keys"], document["topology"]["output_keys"], nodes)
    network.reset = getattr(network, "reset", lambda: None)
    return network


def test_every_function_agrees_in_python_onnx_and_neat_python(tmp_path):
    assert standalone.ACTIVATIONS.keys() == onnx_ops.ACTIVATIONS.keys() >= set(ACTIVATIONS)
    pairs = [*((name, "sum") for name in standalone.ACTIVATIONS), *(("identity", name) for name in AGGREGATIONS)]
    links = [Link(source, 1 - source / 3, False) for source in (0, 1, 2, 4)]
    units = [Unit(5 + place, *pair, 0.1, 0.9, 0.0, links) for place, pair in enumerate(pairs)]
    circuit, hostile = Circuit(5, len(units), [units], None), ['"""', "\n}", "\\", "é", "'); raise SystemExit #"]
    interface = Interface(
        hostile,
        [1.0] * 5,
        list(map(str, pairs)),
        "outputs",
        [[-1, 1]] * len(units),
        (-1, 1),
        0,
        [len(units)],
        "float32",
        True,
    )
    (tmp_path / "all.py").write_text(python_file(circuit, interface))
    module, observations = runpy.run_path("all.py"), np.random.default_rng(0).normal(size=(1, 200, 5)).astype("f")
    assert module["NETWORK"]["features"] == hostile
    wanted = by_policy(module["Policy"](), "outputs", observations.tolist())[:, 0]
    np.testing.assert_allclose(next(by_onnx(onnx_file(circuit, interface), observations))[0], wanted, 2e-3, 1e-5)
    activations, aggregations = neat.activations.ActivationFunctionSet(), neat.aggregations.AggregationFunctionSet()
    for place, (activation, aggregation) in enumerate(pairs):
        if activation in ACTIVATIONS:
            terms = [[weight * row[source] for source, weight, _ in links] for row in observations[0].tolist()]
            theirs = [activations.get(activation)(0.1 + 0.9 * aggregations.get(aggregation)(row)) for row in terms]
            np.testing.assert_allclose(wanted[:, place], theirs, 1e-5, 1e-6)


def test_the_python_file_needs_no_package_and_no_file_is_overwritten(capsys):
    assert main(["export", "champion", "task=xor", "out=brain.py"]) == 0
    code = "import brain; print([brain.Policy()([a, b])[0] > 0 for a in (0, 1) for b in (0, 1)])"
    assert subprocess.check_output([sys.executable, "-S", "-c", code], text=True) == "[False, True, True, False]\n"
    for words, cause in (("out=brain.py", "exists already"), ("format=onnx out=a.py", "does not go"), ("", "format")):
        assert main(["export", "champion", "task=xor", *words.split()]) == 2
        assert cause in capsys.readouterr().err
