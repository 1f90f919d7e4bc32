import sys

import numpy as np
import pytest
from pymoo.indicators.hv import HV
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting
from ribs.archives import GridArchive

import neurogames
from benchmarks.learning.functions import optimized, sphere, zdt1
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.errors import UserError
from neurogames.optimizers import nsga2
from neurogames.optimizers.quality_diversity import CmaMae, MapElites, Novelty
from neurogames.optimizers.quality_diversity.cma_mae import Thresholds

SQUARE = {"descriptors": ["x", "y"], "ranges": [-5, 5, -5, 5], "cells": 10}
SPACE = RealSpace((Leaf("point", (4,)),))


def plane(noise=0.0):
    """The behaviour is the first two numbers, and fitness wants the others at zero."""
    rng = np.random.default_rng(0)

    def results(points):
        seen = points + noise * rng.normal(size=points.shape)
        fitness = -abs(points[:, 2:]).sum(axis=1) + noise * rng.normal(size=len(points))
        return fitness, {"x": seen[:, 0], "y": seen[:, 1], "score": fitness}

    return results


@pytest.mark.parametrize("method", [MapElites, CmaMae, Novelty])
def test_each_fills_the_map_with_players_that_belong_in_their_cells(method):
    archive = optimized(method(**SQUARE, replays=0).build(SPACE, 60), SPACE, plane(), 120)
    points, measures = SPACE.points(archive.genomes), archive.measures
    assert len(set(measures["cell"])) == len(points) > 80
    inner = (abs(points[:, :2]) < 5).all(axis=1)
    assert ((measures["cell_low"] - 1e-4 <= points[:, :2]) & (points[:, :2] <= measures["cell_high"] + 1e-4))[
        inner
    ].all()
    assert method is Novelty or np.median(archive.fitness) > -0.5


def test_replays_keep_luck_out_of_the_cells():
    def flattery(replays):
        archive = optimized(MapElites(**SQUARE, replays=replays).build(SPACE, 100), SPACE, plane(noise=1.0), 200)
        fitness, measures = plane()(SPACE.points(archive.genomes))
        return np.mean(archive.fitness - fitness), np.mean(abs(archive.measures["x"] - measures["x"]))

    (lucky, misplaced), (replayed, placed) = flattery(0), flattery(0.3)
    assert lucky > 1.5
    assert replayed < lucky / 3
    assert placed < 0.7 * misplaced


def test_without_ranges_the_map_grows_to_hold_every_elite():
    archive = optimized(MapElites(descriptors=["x", "y"], replays=0).build(SPACE, 40), SPACE, plane(), 60)
    behaviours = np.c_[archive.measures["x"], archive.measures["y"]]
    assert abs(behaviours).max() > 3
    assert (
        (archive.measures["cell_low"] - 1e-4 <= behaviours) & (behaviours <= archive.measures["cell_high"] + 1e-4)
    ).all()


def test_thresholds_rise_as_those_of_pyribs_do():
    theirs = GridArchive(solution_dim=(), dims=[5], ranges=[(0, 5)], learning_rate=0.2, threshold_min=-1.0)
    ours, rng = Thresholds.blank(5), np.random.default_rng(0)
    for _ in range(10):
        cells, fitness = rng.integers(5, size=12), rng.normal(size=12)
        theirs.add(np.zeros(12), fitness, cells[:, None] + 0.5)
        beats = fitness > ours.above(-1.0)[cells]
        ours = ours.raised(cells[beats], fitness[beats], 0.2)
    np.testing.assert_allclose(ours.above(-1.0)[theirs.data("index")], theirs.data("threshold"))


def test_the_sphere_benchmark_is_the_published_function():
    fitness, measures = sphere(np.array([[2.048] * 100, [-5.12] * 100, [10.24] * 100]))
    np.testing.assert_allclose(fitness[:2], [100, 0], atol=1e-9)
    np.testing.assert_allclose(measures["first"], [102.4, -256, 25])


def test_fronts_and_crowding_are_pymoos():
    rng = np.random.default_rng(0)
    for count in (2, 3, 4):
        tied, smooth = rng.integers(6, size=(80, count)).astype(float), rng.normal(size=(30, count))
        assert (nsga2.front_numbers(tied) == NonDominatedSorting().do(-tied, return_rank=True)[1]).all()
        np.testing.assert_allclose(nsga2.crowding_distances(smooth), calc_crowding_distance(-smooth))


def test_its_front_on_zdt1_is_as_good_as_pymoos():
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    space = RealSpace((Leaf("point", (10,), initial=0.5, scale=0.2, low=0, high=1),))
    search = nsga2.Nsga2(objectives=["-first", "-second"], replays=False).build(space, 60)
    front = optimized(search, space, lambda points: zdt1(0.5 + 0.2 * points), 150).measures
    theirs, volume = minimize(get_problem("zdt1", n_var=10), NSGA2(60), ("n_gen", 150), seed=0).F, HV([1.1, 1.1])
    assert volume(np.c_[front["first"], front["second"]]) > 0.99 * volume(theirs)


TINY = {"task": "pacman_ghosts", "population": 24, "plots": False, "task.opponent": "cost_based", "task.held_out": []}
TINY |= {"task.episodes": 4, "task.validation_episodes": 8, "task.test_episodes": 20}


@pytest.mark.parametrize(
    ("optimizer", "encoding", "axes"),
    [
        ("map_elites", "neat", ("distance", "spacing")),
        ("cma_mae", "mlp", ("distance", "spacing")),
        ("nsga2", "mlp", ("challenge", "behaviour_diversity", "spatial_diversity")),
    ],
)
def test_a_run_resumes_exactly_and_every_member_is_a_player(optimizer, encoding, axes):
    settings = TINY | {"optimizer": optimizer, "encoding": encoding}
    whole = neurogames.evolve(**settings, generations=8, out="whole")
    neurogames.evolve(**settings, generations=5, out="broken")
    broken = neurogames.evolve(resume="broken", generations=8)
    for name, values in whole.archive.measures.items():
        np.testing.assert_array_equal(values, broken.archive.measures[name])
    assert whole.archive.axes == axes
    assert (whole.archive.measures["trials"] > 0).all()
    pick = {"member": 0} if optimizer == "nsga2" else {"cell": int(whole.archive.measures["cell"][0])}
    player = "whole:{}={}".format(*next(iter(pick.items())))
    observation = np.linspace(-1, 1, 10)
    assert (
        whole.picked(**pick).outputs(observation) == whole.policy(whole.archive.genomes.take([0])).outputs(observation)
    ).all()
    assert neurogames.evaluate(player, episodes=10)["player"] == player
    with pytest.raises(UserError, match=r"The nearest are|has no cells"):
        neurogames.evaluate("whole:cell=9999")


@pytest.mark.parametrize("task", ["pacman", "platformer", "racing", "space_battle"])
def test_each_video_game_has_a_pair_of_descriptors_in_which_players_differ(task):
    few = {"task.episodes": 2, "task.validation_episodes": 2, "task.test_episodes": 2, "population": 24, "plots": False}
    archive = neurogames.evolve(
        task=task, preset="quick", encoding="mlp", optimizer="map_elites", generations=4, **few
    ).archive
    assert len(archive.axes) == 2
    assert len(archive.fitness) > 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"optimizer": "map_elites"}, "must name different metrics"),
        ({"optimizer": "map_elites", "optimizer.descriptors": ["scor"]}, "Did you mean 'score'"),
        ({"optimizer": "novelty", "optimizer.descriptors": ["score"], "optimizer.ranges": [1, 1]}, "a higher end"),
        ({"optimizer": "nsga2", "optimizer.objectives": ["score", "-score"]}, "two or more different"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(UserError, match=cause):
        neurogames.evolve(task="cartpole", **settings)


def test_without_pyribs_the_error_names_the_extra(monkeypatch):
    for name in [name for name in sys.modules if "quality_diversity." in name]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "ribs.archives", None)
    with pytest.raises(UserError, match=r"\[qd\]"):
        MapElites(**SQUARE).build(SPACE, 20)
