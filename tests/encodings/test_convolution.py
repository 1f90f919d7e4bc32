import jax
import numpy as np
import pytest
from scipy.signal import correlate

import neurogames
from neurogames.encodings import SeatIO
from neurogames.encodings.convolution import Conv
from neurogames.encodings.grids import NO_FEATURE, grid_of
from neurogames.errors import UserError
from neurogames.sims.outside.spaces import feature_names
from tests.helpers import build_task

RNG = np.random.default_rng(0)
SCREEN = SeatIO("game", ("lives", *feature_names("screen", (6, 7, 2)), "time"), ("left", "right", "fire"))


def seat_of(task):
    task = build_task(task)
    return SeatIO.of(task.sim, task.seat_index)


@pytest.mark.parametrize("stride", [1, 2])
def test_the_filters_agree_with_scipy_and_the_graph_with_the_network(stride):
    network = Conv(filters=3, stride=stride, hidden=[5]).build(SCREEN)
    genome, features = network.space.fresh(1, RNG), RNG.normal(size=86).astype(np.float32)
    params = jax.tree.map(lambda leaf: leaf[0], network.decode(genome))
    values = np.asarray(network.activity(params, (), features)[0])
    maps = [correlate(features[1:-1].reshape(6, 7, 2), params["filters"][..., one], "valid") for one in range(3)]
    maps = np.maximum(np.concatenate(maps, axis=-1) + params["filter_biases"], 0)[::stride, ::stride].ravel()
    np.testing.assert_allclose(values[89 : 89 + len(maps)], maps, atol=1e-5)

    graph = network.graph(genome)
    totals = np.bincount(graph.target, graph.weight * values[graph.source]) + [node.bias for node in graph.nodes]
    totals = np.where([node.activation == "relu" for node in graph.nodes], np.maximum(totals, 0), totals)
    np.testing.assert_allclose(totals[86:], values[86:], atol=1e-5)
    assert network.size(genome) == (graph.hidden, len(graph.weight))


@pytest.mark.parametrize(
    ("task", "shape"),
    [("gymnax:Breakout-MinAtar", (10, 10, 4)), ("pgx:connect_four", (6, 7, 2)), ("checkers", (8, 8, 2))],
)
def test_the_grid_is_found_from_names_or_from_places(task, shape):
    grid = grid_of(seat_of(task))
    assert grid.shape == shape
    assert (grid == NO_FEATURE).mean() == (0.5 if task == "checkers" else 0)


def test_a_game_without_a_grid_can_be_given_one():
    with pytest.raises(UserError, match=r"cartpole form no grid.*encoding\.grid="):
        Conv().build(seat_of("cartpole"))
    with pytest.raises(UserError, match="fit in the game's 20 features"):
        Conv(grid=[5, 5]).build(SeatIO.of_size(20, 2))
    with pytest.raises(UserError, match="wider than the grid of 4 x 4"):
        Conv(grid=[4, 4], window=5).build(SeatIO.of_size(20, 2))
    assert Conv(grid=[4, 4], filters=2).build(SeatIO.of_size(20, 2)).head.inputs == 2 * 2 * 2 + 4


def test_a_run_is_stored_drawn_and_opened_again():
    settings = {"task": "pgx:tic_tac_toe", "encoding": "conv", "encoding.window": 2, "preset": "quick"}
    run = neurogames.evolve(**settings, generations=3, plots=True, out="run")
    assert (run.path / "filters.png").exists()
    assert neurogames.load("run").encoding == run.encoding
