"""Programs written for neat-python, and networks as their `activate` runs them."""

import copy
import runpy
import shutil
from pathlib import Path

import jax
import neat
import numpy as np
import pytest

import neurogames
from neurogames.encodings import SeatIO
from neurogames.encodings.calling import CallableParams, Network
from neurogames.encodings.graph_functions import AGGREGATION_NAMES
from neurogames.registry import ENCODINGS
from tests.helpers import ROOT, assert_same_run

FEW = {"plots": False, "task.validation_episodes": 2, "task.test_episodes": 3}
SIZED = {"task.inputs": 2, "task.outputs": 1, "population": 8, **FEW}


@pytest.fixture
def flappy():
    for name in ("flappy.py", "flappy.ini"):
        shutil.copy(ROOT / "examples" / name, name)
    return {"task": "flappy.py:eval_genomes", "optimizer.config": "flappy.ini", **FEW}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("mlp", {}),
        ("mlp", {"hidden": []}),
        ("mlp", {"hidden": [19, 7], "activation": "relu", "output_activation": "sigmoid"}),
        ("rnn", {"hidden": [12]}),
        ("rnn", {"hidden": [1]}),
        ("neat", {}),
        ("neat", {"recurrent": True}),
        ("neat", {"activations": ["sigmoid", "relu", "gauss", "sin"], "aggregations": list(AGGREGATION_NAMES)}),
        ("marker", {}),
        ("gp", {}),
    ],
    ids=str,
)
def test_activate_gives_the_compiled_networks_outputs(name, settings):
    encoding, rng = ENCODINGS.load(name)(**settings).build(SeatIO.of_size(3, 2)), np.random.default_rng(0)
    genomes = encoding.space.fresh(6, rng)
    for _ in range(30 if name == "neat" else 0):
        genomes = encoding.space.mutate(genomes, rng)
    params, observations = CallableParams.of(encoding, genomes), rng.normal(size=(4, 3)).astype(np.float32)
    for row, network in enumerate(params.networks(encoding)):
        compiled = Network(encoding, jax.tree.map(lambda leaf, row=row: leaf[row], params.params))
        wanted, activate = [compiled(one) for one in observations], network.activate
        for form in (list, tuple, np.asarray):
            network.reset()
            np.testing.assert_allclose([activate(form(one)) for one in observations], wanted, rtol=2e-3, atol=2e-4)
        assert {type(output) for output in activate([1, True, 0.5])} == {float}
        network.reset()
        np.testing.assert_allclose(activate(observations[:3])[0], wanted[0], rtol=2e-3, atol=2e-4)
        with pytest.raises(neurogames.UserError, match="takes 3 numbers"):
            activate([1.0, 2.0])


@pytest.mark.parametrize("hidden", [2, 40])
def test_an_infinite_input_saturates_a_layer_as_it_does_when_compiled(hidden):
    encoding = ENCODINGS.load("mlp")(hidden=[hidden]).build(SeatIO.of_size(3, 2))
    (network,) = CallableParams.of(encoding, encoding.space.fresh(1, np.random.default_rng(0))).networks(encoding)
    assert network.activate([np.inf, 1, 2]) == pytest.approx(network([[np.inf, 1, 2]])[0], abs=1e-5)


@pytest.mark.parametrize("encoding", ["neat", "mlp"])
def test_a_program_runs_as_it_is_with_the_sizes_and_the_threshold_of_its_file(flappy, encoding):
    run = neurogames.evolve(**flappy, encoding=encoding)
    task = run.config.task.settings
    assert (task.inputs, task.outputs, task.solved_at, run.config.run.population) == (3, 1, 100, 100)
    assert run.summary["solved"] and run.summary["score"] > 30
    assert neurogames.evaluate(run)["score"] == run.summary["score"]
    exported = runpy.run_path(neurogames.export(run, format="python"))["Policy"]()
    fitness = runpy.run_path("flappy.py")["fitness"]
    assert min(fitness(network) for network in (run, run.policy(), exported)) > 10
    assert exported.activate([300, 20, 140]) == pytest.approx(run.activate([300, 20, 140]), abs=1e-4)


def test_one_comparison_sets_es_against_neat(flappy):
    program = runpy.run_path("flappy.py")["eval_genomes"]
    settings = flappy | {"task": program, "encoding": ("mlp", "neat"), "until_solved": False}
    result = neurogames.compare(**settings, steps=100, seeds=1)
    assert result["comparable"] and not result["failures"]
    assert [method["steps"] for method in (*result["methods"], result["random_search"])] == [100] * 3


def test_the_genes_are_the_network_and_a_program_may_look_inside_it_or_copy_it():
    checked = []

    def eval_genomes(genomes, config):
        assert config.fitness_threshold > 1e300 and config.pop_size == len({key for key, _ in genomes}) == len(genomes)
        for _, genome in genomes:
            ours = neat.nn.FeedForwardNetwork.create(genome, config)
            stock = neat.nn.FeedForwardNetwork.create(copy.deepcopy(genome), config)
            assert type(stock) is type(copy.deepcopy(ours)) is neat.nn.FeedForwardNetwork
            assert len(ours.node_evals) == len(stock.node_evals) and type(genome) is neat.DefaultGenome
            genome.fitness = ours.activate([0.3, -0.8])[0]
            assert ours.values[0] == pytest.approx(genome.fitness) == stock.activate([0.3, -0.8])[0]
            checked.append(genome.size())

    create = neat.nn.FeedForwardNetwork.create
    for encoding in ("neat", "mlp"):
        neurogames.evolve(task=eval_genomes, encoding=encoding, generations=3, **SIZED)
    assert (9, 24) in checked and neat.nn.FeedForwardNetwork.create is create


def test_where_genomes_meet_the_title_goes_on_changing_hands_and_resuming_is_exact():
    def tournament(genomes, config):
        bids = [neat.nn.FeedForwardNetwork.create(genome, config).activate([1, 0])[0] for _, genome in genomes]
        for (_, genome), bid in zip(genomes, bids, strict=True):
            genome.fitness = sum(bid > other for other in bids)

    settings = {"task": tournament, "encoding": "mlp", "validate_every": 2, **SIZED}
    whole = neurogames.evolve(**settings, generations=20)
    assert whole.summary["score"] == 3 and whole.summary["champion"]["generation"] > 14
    assert_same_run(whole, neurogames.evolve(resume=neurogames.evolve(**settings, generations=7), generations=20))


def test_the_function_of_a_parallel_evaluator_and_a_recurrent_network_work():
    def eval_genome(genome, config):
        network = neat.nn.RecurrentNetwork.create(genome, config)
        network.activate([1, 1])
        return network.activate([0, 0])[0]

    run = neurogames.evolve(task=eval_genome, encoding="rnn", generations=2, **SIZED)
    run.activate([1, 1])
    assert run.activate([0, 0])[0] == pytest.approx(run.summary["score"])


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda genomes, config: None, "must set the fitness of each to a number, not None"),
        (lambda genome, config: "good", "must return the fitness, not 'good'"),
        (lambda a, b, c: 0, r"takes \(a, b, c\)"),
        (lambda: 0, "takes none and makes no environment"),
    ],
)
def test_mistakes_are_named(function, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(task=function, generations=1, **SIZED)


def test_a_failure_keeps_every_finished_generation():
    calls = []

    def fitness(network):
        calls.append(Path("mended").exists() or 1 / (len(calls) < 60))
        return network.activate([1, 1])[0]

    settings = {"task": fitness, "generations": 9, "validate_every": 50, **SIZED}
    with pytest.raises(neurogames.UserError, match="ZeroDivisionError"):
        neurogames.evolve(**settings, out="run")
    run = neurogames.load("run")
    assert run.folder.read_checkpoint()["progress"]["generation"] == len(run.metrics) == 6
    assert len(run.activate([1, 1])) == 1
    Path("mended").touch()
    assert_same_run(neurogames.evolve(resume=run, task=fitness), neurogames.evolve(**settings))
