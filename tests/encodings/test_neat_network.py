"""Compiled graphs against neat-python's own networks."""

import random

import jax
import neat
import numpy as np
import pytest

from neurogames.encodings import SeatIO
from neurogames.encodings.graph_functions import ACTIVATION_NAMES, ACTIVATIONS, AGGREGATION_NAMES
from neurogames.encodings.neat import GraphGenomes, Neat
from neurogames.encodings.neat.genomes import LINK, NODE
from neurogames.optimizers.cma_neat import CmaNeat
from neurogames.optimizers.neat.specs import FastNeat, StockNeat
from neurogames.optimizers.neat.stock import from_tables, to_tables
from tests.helpers import generations

HEAVY = {
    "node_add_prob": 0.5,
    "conn_add_prob": 0.9,
    "node_delete_prob": 0.1,
    "conn_delete_prob": 0.2,
    "enabled_mutate_rate": 0.03,
    "activation_mutate_rate": 0.3,
    "aggregation_mutate_rate": 0.3,
    "weight_mutate_power": 0.1,
    "bias_mutate_power": 0.1,
    "response_mutate_rate": 0.3,
    "response_mutate_power": 0.1,
}
LARGEST = 1e6


def run_compiled(encoding, genomes, inputs):
    """Outputs [genomes, steps, outputs]."""

    def one(params):
        return jax.lax.scan(lambda memory, x: encoding.apply(params, memory, x)[::-1], encoding.start(params), inputs)[
            1
        ]

    return np.asarray(jax.jit(jax.vmap(one))(encoding.decode(genomes)))


def run_reference(genome, config, inputs, jitter=0.0):
    """neat-python's outputs; NaN from the step at which some node is past what float32 can follow.

    `jitter` adds errors of float32's size at every node, to show where the network itself amplifies them.
    """
    kind = neat.nn.FeedForwardNetwork if config.genome_config.feed_forward else neat.nn.RecurrentNetwork
    network, rng = kind.create(genome, config), random.Random(jitter)

    def shaken(function):
        def activation(z):
            value = function(z + rng.choice((-jitter, jitter)) * max(abs(z), 1) * (z != 0))
            if abs(value) > LARGEST or 0 < abs(value) < 1e-30:
                raise OverflowError
            return value

        return activation

    network.node_evals = [(node, shaken(function), *rest) for node, function, *rest in network.node_evals]
    outputs = np.full((len(inputs), config.genome_config.num_outputs), np.nan)
    try:
        for step, features in enumerate(inputs.tolist()):
            outputs[step] = network.activate(features)
    except OverflowError:
        pass
    return outputs


def assert_match(encoding, genomes, config):
    inputs = np.random.default_rng(1).uniform(-1, 1, (20, encoding.inputs)).astype(np.float32)
    members = from_tables(genomes, list(range(len(genomes))))
    exact, *shaken = (
        np.array([run_reference(member, config, inputs, jitter) for member in members])
        for jitter in (0, 2e-7, 3e-7, 4e-7)
    )
    tolerance = 1e-3 * (1 + np.abs(exact))
    stable = np.logical_and.accumulate((np.abs(shaken - exact) < tolerance / 10).all(axis=0), axis=1)
    compiled = run_compiled(encoding, genomes, inputs)
    assert np.isfinite(compiled).all()
    assert stable.mean() > 0.85
    assert (np.abs(compiled - exact) <= tolerance)[stable].all()


@pytest.mark.parametrize("recurrent", [False, True])
def test_200_heavily_mutated_genomes_with_every_function(recurrent):
    encoding = Neat(recurrent, list(ACTIVATION_NAMES), list(AGGREGATION_NAMES)).build(SeatIO.of_size(4, 3))
    optimizer = StockNeat(**HEAVY).build(encoding.space, 200)
    state = optimizer.init(jax.random.key(0))
    random.seed(0)
    for genome in list(state.population.values()) * 40:
        genome.mutate(state.config.genome_config)
    genomes = to_tables(list(state.population.values()))
    assert set(genomes.nodes["activation"]) == set(range(18))
    assert set(genomes.nodes["aggregation"]) == set(range(7))
    assert np.mean([encoding.graph(genomes.take([index])).hidden for index in range(200)]) > 4
    assert_match(encoding, genomes, state.config)


@pytest.mark.parametrize("recurrent", [False, True])
def test_genomes_of_the_array_classes_with_the_default_functions(recurrent):
    encoding = Neat(recurrent).build(SeatIO.of_size(4, 3))
    *_, (genomes, state) = generations(FastNeat(**HEAVY).build(encoding.space, 60), 40)
    assert_match(encoding, genomes, state.config)


@pytest.mark.parametrize(("hidden", "deep"), [(7, False), (16, True)])
def test_a_population_of_one_shallow_shape_that_fires_in_waves(hidden, deep):
    encoding = Neat().build(SeatIO.of_size(4, 3))
    settings = CmaNeat(first_hidden=hidden, max_hidden=hidden, deep=deep, growth=0.01)
    *_, (genomes, _) = generations(settings.build(encoding.space, 6), 11)
    params = encoding.decode(genomes)
    assert (params.layers == 1 + deep).all()
    assert_match(encoding, genomes, FastNeat().build(encoding.space, 6).config())


@pytest.mark.parametrize("name", ACTIVATION_NAMES)
def test_each_activation_over_its_range(name):
    points = np.array([-70, -13, -3.5, -1, -0.3, 0, 1e-8, 0.3, 1, 3.5, 13, 70], np.float32)
    reference = neat.activations.ActivationFunctionSet().get(name)
    assert np.asarray(ACTIVATIONS[name](jax.numpy.asarray(points))) == pytest.approx(
        [*map(reference, points.tolist())], 1e-5, 1e-6
    )


@pytest.mark.parametrize(("recurrent", "expected"), [(False, [[1.3, 0.3]] * 2), (True, [[0.3, 0], [1.3, 0]])])
def test_delays_and_unconnected_outputs(recurrent, expected):
    identity = ACTIVATION_NAMES.index("identity")
    nodes = np.array([(0, node, bias, 1, identity, 0) for node, bias in ((0, 0.3), (1, 0.3), (2, 0))], NODE)
    links = np.array([(1, 0, 1, -1, 2, True), (1, 0, 2, 2, 0, True)], LINK)
    encoding = Neat(recurrent, ["identity"]).build(SeatIO.of_size(1, 2))
    outputs = run_compiled(encoding, GraphGenomes(nodes, links), np.ones((2, 1), np.float32))
    assert outputs[0] == pytest.approx(np.array(expected))


def test_padding_changes_no_output():
    encoding = Neat().build(SeatIO.of_size(4, 3))
    *_, (genomes, _) = generations(FastNeat(**HEAVY).build(encoding.space, 20), 40)
    features = np.random.default_rng(0).normal(size=(5, 4)).astype(np.float32)

    def outputs(capacity):
        def one(params):
            return encoding.apply(params, encoding.start(params, (5,)), features)[0]

        return np.asarray(jax.jit(jax.vmap(one))(encoding.decode(genomes, capacity)))

    assert outputs(120) == pytest.approx(outputs(0), abs=1e-5)


def test_numbers_that_are_not_finite_are_refused():
    nodes, links = np.array([(0, 0, 0, 1, 1, 0)], NODE), np.array([(1, 0, 1, -1, 0, True)], LINK)
    links["weight"] = np.nan
    with pytest.raises(ValueError, match="not finite"):
        Neat().build(SeatIO.of_size(1, 1)).space.load({"nodes": nodes, "links": links})
