import collections
import math
import statistics

import jax
import numpy as np
import pytest

import neurogames
from neurogames.arena import play, replay
from neurogames.experiment.players import make_player
from neurogames.players.rollout import EpisodeResults
from neurogames.sims.pacman.interest import interest, performance
from neurogames.tasks.contract import levels
from neurogames.tasks.double_pole import grid_starts
from tests.helpers import build_task


def test_interest_follows_the_papers_formulas():
    rng = np.random.default_rng(0)
    ticks, entropy = rng.integers(30, 301, 50).tolist(), rng.uniform(0.5, 1, 50).tolist()
    challenge = (1 - statistics.mean(ticks) / max(ticks)) ** 0.5
    behaviour = statistics.variance(ticks) / (50 * 270**2 / (4 * 49))
    spatial = statistics.mean(value**4 for value in entropy)
    measured = interest(np.array([ticks]), np.array([entropy]), 300)
    expected = [(challenge + 2 * behaviour + 3 * spatial) / 6, challenge, behaviour, spatial]
    assert [value[0] for value in measured.values()] == pytest.approx(expected)
    assert performance(0.5, 100 / 187) == pytest.approx(0.25 + 0.5 * (1 + (70 - 100) / 187))
    assert performance(1, 20 / 187) == 1


def test_entropy_is_that_of_the_ghosts_visits():
    task, key = build_task("pacman_ghosts"), jax.random.key(0)
    agent = make_player("followers", task.sim, 1)
    _, positions = replay(task.test.match, agent, key, 0, 300)
    visits = collections.Counter(cell for p in positions[2::2] for cell in zip(*p.state.ghosts, strict=True))
    total = visits.total()
    expected = -sum(count / total * math.log(count / total) for count in visits.values()) / math.log(total)
    games = play(task.test.match, agent.player, levels(agent.params), key, 1)
    assert games.facts["entropy"][0, 0] == pytest.approx(expected, abs=1e-5)


def test_the_interest_objective_is_the_fitness():
    task = build_task("pacman_ghosts", objective="interest")
    agent = make_player("followers", task.sim, 1)
    games = play(task.training.match, agent.player, levels(agent.params), jax.random.key(0), 50)
    assert task.fitness(games)[0] == task.metrics(games)["interest"]
    assert task.champion_by_fitness


def test_scripted_ghosts_rank_as_in_the_paper():
    scores = [
        neurogames.evaluate(name, task="pacman_ghosts")["score"] for name in ("random", "followers", "near_optimal")
    ]
    assert scores == sorted(scores)


def test_ghosts_learn():
    summary = neurogames.evolve(task="pacman_ghosts", encoding="neat", steps=20_000_000, plots=False).summary
    assert summary["score"] > summary["baselines"]["followers"]


def test_xor_is_solved_by_a_network_that_computes_it():
    run = neurogames.evolve(task="xor", preset="paper", plots=False)
    assert (run.summary["solved"], run.summary["score"]) == (True, 1)
    assert run.summary["evaluations"] == 150 * run.summary["generations"] < 150 * 500
    params = jax.tree.map(lambda leaf: leaf[0], run.encoding.decode(run.champion))
    inputs = np.float32([[0, 0], [0, 1], [1, 0], [1, 1]])
    outputs, _ = run.encoding.apply(jax.device_put(params), run.encoding.start(params, (4,)), inputs)
    assert np.round(outputs[:, 0]).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("task", ["double_pole", "cartpole"])
def test_pole_runs_stop_when_solved(task):
    run = neurogames.evolve(task=task, preset="paper", plots=False)
    assert run.summary["solved"]
    assert run.summary["champion"]["generation"] == run.summary["generations"] < 100
    assert run.metrics[-1]["best"] == (100_000 if task == "double_pole" else 500)


@pytest.mark.parametrize(("endures", "starts", "solver"), [(True, 200, 1), (True, 199, None), (False, 625, None)])
def test_without_velocities_a_solution_must_endure_and_generalise(endures, starts, solver):
    task = build_task("double_pole", velocities=False, starts="standard")
    games = EpisodeResults(np.array([[99], [1000]]), np.array([[1], [2]]), (), {"wobble": np.array([[1.0], [7.5]])})
    assert task.fitness(games) == pytest.approx([0.0099, 0.1 + 0.9 * 0.1])

    def trial(index, stage):
        assert (index, stage.match.levels.max_steps[0]) == (1, 100_000 if stage.episodes == 1 else 1000)
        lasted = np.arange(stage.episodes) < (endures if stage.episodes == 1 else starts)
        return EpisodeResults(None, 1 + lasted[None], (), {})

    assert task.solver(games, trial) == solver
    assert len(np.unique(grid_starts(), axis=0)) == 625
