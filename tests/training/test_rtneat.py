import jax
import numpy as np
import pytest

import neurogames
from neurogames.arena.drill import ContinuousRollout
from neurogames.config.resolve import resolve
from neurogames.errors import UserError
from neurogames.experiment.build import Experiment
from neurogames.testing.trees import same
from tests.helpers import SMALL_DRILL, assert_same_run


def learner(**settings):
    return Experiment(resolve(SMALL_DRILL | settings)).learner


def test_the_worst_of_the_old_enough_is_replaced_and_the_threshold_seeks_its_species():
    population, rng = learner().init(None).population, np.random.default_rng(0)
    assert population.replace_worst(np.zeros(12), np.arange(12) < 1, rng) is None
    for _ in range(150):
        fitness, is_judged, before = rng.random(12), np.arange(12) % 3 > 0, population.genomes
        population.species[:] = 1  # so that sharing ranks them as their fitness does
        place = population.replace_worst(fitness, is_judged, rng)
        assert place == np.where(is_judged, fitness, 1).argmin()
        others = np.arange(12) != place
        assert same(*(genomes.take(np.flatnonzero(others)).arrays() for genomes in (before, population.genomes)))
    for threshold, change in ((50, -0.1), (0.3, 0.1)):
        population = learner().init(None).population
        population.threshold = threshold
        population.begin(None, rng)
        population.replace_worst(rng.random(12), np.ones(12, bool), rng)
        assert population.threshold == pytest.approx(threshold + change)


def test_robots_follow_the_slider_both_ways_and_nothing_is_compiled_on_the_way():
    drill = learner(**{"task.hit_target": 0, "task.turrets_fire": False, "optimizer.node_add_prob": 0.5})
    drill.rehearse(state := drill.init(None))
    drill.run_steps(state, 1, {})
    compiled, distances = ContinuousRollout.run_steps._cache_size(), []
    for drill.sliders[2] in (1, -1):
        drill.run_steps(state, 2500, {})
        distances.append(-400 * state.position.notes.means[drill.is_judged(state), 2].mean())
    assert distances[0] < 255 < 305 < distances[1], "the turret starts 280 away"
    assert np.diff(state.population.genomes.node_starts).max() > len(drill.sim.seats[0].actions.names)
    assert ContinuousRollout.run_steps._cache_size() == compiled


def test_a_drill_does_not_depend_on_how_it_is_split():
    drill = learner()
    whole, parts = drill.init(None), drill.init(None)
    drill.run_steps(whole, 230, {})
    for steps in (1, 99, 7, 123):
        drill.run_steps(parts, steps, {})
    assert whole.population.births > 5
    assert same(*jax.device_get([drill.pack(whole), drill.pack(parts)]))


def test_a_resumed_run_equals_an_unbroken_one():
    whole = neurogames.evolve(**SMALL_DRILL, generations=4, out="whole")
    neurogames.evolve(**SMALL_DRILL, generations=2, out="parts")
    assert_same_run(whole, neurogames.evolve(resume="parts", generations=4))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"task": "cartpole"}, "such as nero"),
        ({"task": "nero", "encoding": "mlp"}, "cannot evolve encoding mlp"),
        ({"task": "nero", "task.walls": [1, 2, 3]}, "four numbers a wall"),
        ({"task": "nero", "task.approach_enemy": 2}, "approach_enemy"),
    ],
)
def test_what_cannot_work_is_refused(settings, cause):
    with pytest.raises(UserError, match=cause):
        neurogames.evolve(**settings, optimizer="rtneat")
