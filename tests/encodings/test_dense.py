import jax
import numpy as np
import pytest

from neurogames.encodings import SeatIO
from neurogames.encodings.dense import Mlp, Rnn
from neurogames.encodings.sums import times
from neurogames.errors import UserError

FUNCTIONS = {"tanh": np.tanh, "sigmoid": lambda z: 1 / (1 + np.exp(-z)), "relu": lambda z: max(z, 0), "identity": float}


@pytest.mark.parametrize(
    "settings",
    [Mlp([]), Mlp([5], "sigmoid", "sigmoid"), Mlp([100, 90], "relu"), Rnn([4]), Rnn([3, 5], "tanh", "tanh")],
)
def test_the_network_computes_what_its_diagram_shows(settings):
    rng = np.random.default_rng(0)
    encoding = settings.build(SeatIO.of_size(3, 2))
    genome = encoding.space.genomes(rng.normal(size=(1, encoding.space.size)))
    params, diagram = jax.tree.map(lambda leaf: leaf[0], encoding.decode(genome)), encoding.graph(genome)
    memory, values = encoding.start(params), np.zeros(len(diagram.nodes))
    for features in rng.normal(size=(4, 3)).astype(np.float32):
        last, values[:3] = values.copy(), features
        for node in (*range(5, len(values)), 3, 4):
            into = diagram.target == node
            sources = np.where(diagram.delayed[into], last[diagram.source[into]], values[diagram.source[into]])
            _, activation, bias, *_ = diagram.nodes[node]
            values[node] = FUNCTIONS[activation](bias + sources @ diagram.weight[into])
        computed, memory = encoding.activity(params, memory, features)
        assert np.asarray(computed) == pytest.approx(values, abs=1e-4)


def test_points_map_to_genomes_and_back_within_the_bounds():
    space = Mlp([4], weight_limit=5).build(SeatIO.of_size(4, 2)).space
    points = np.random.default_rng(0).normal(size=(3, space.size))
    assert space.points(space.genomes(points)) == pytest.approx(points, abs=1e-6)
    assert max(np.abs(leaf).max() for leaf in space.genomes(1000 * points).leaves.values()) == 5


def test_an_oversized_network_is_refused():
    with pytest.raises(UserError, match="the limit is 1,000,000"):
        Mlp([4096, 4096]).build(SeatIO.of_size(4, 2))


@pytest.mark.parametrize("share_set", [0, 0.02, 0.25, 1])
def test_a_wide_layer_gives_the_same_sums_and_gradients_however_few_inputs_are_set(share_set):
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(301, 9)).astype(np.float32)
    values = (rng.normal(size=(3, 301)) * (rng.random((3, 301)) < share_set)).astype(np.float32)
    values[1, [0, 31, 32, 300]] = -1.5
    one_by_one = [jax.jit(times)(row, weights) for row in values]
    np.testing.assert_allclose(one_by_one, values @ weights, atol=1e-4)
    np.testing.assert_allclose(jax.vmap(times, (0, None))(values, weights), values @ weights, atol=1e-4)
    gradient = jax.grad(lambda weights: times(values[1], weights).sum())(weights)
    np.testing.assert_allclose(gradient, np.outer(values[1], np.ones(9)))
