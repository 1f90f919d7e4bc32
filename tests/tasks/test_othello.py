import numpy as np
import pytest

import neurogames
from neurogames.config.resolve import resolve
from neurogames.experiment.players import make_player
from neurogames.players.scripted.othello import WEIGHTS
from neurogames.training.knockout import finalists, winner


def test_wpc_has_the_standard_weights():
    assert WEIGHTS.reshape(8, 8)[[0, 6]].tolist() == [
        [100, -25, 10, 5, 5, 10, -25, 100],
        [-25, -25, 1, 1, 1, 1, -25, -25],
    ]


def test_noise_reaches_both_sides():
    clean, noisy = (
        neurogames.evaluate("wpc", task={"name": "othello", "noise": noise}, opponent="random") for noise in (0, 1)
    )
    assert clean["score"] > 0.7
    assert noisy["score"] == pytest.approx(0.5, abs=0.04)
    assert clean["metrics"]["corners"] > 2.5 > noisy["metrics"]["corners"]
    assert noisy["metrics"]["mobility"] == pytest.approx(noisy["metrics"]["their_mobility"], abs=0.2)


def test_the_gp_experiment_never_meets_wpc_before_its_test():
    small = {"population": 20, "generations": 2, "task.validation_episodes": 10, "task.test_episodes": 10}
    run = neurogames.evolve(task="othello", encoding="gp", preset="paper", plots=False, **small)
    assert (run.summary["test_opponents"], run.summary["test_opponent_met_before"]) == (["wpc"], False)
    games = 20 * 5 + 10 * 9 * 4 + 5 * 20  # against random, for parents, and five rounds for the title
    assert 50 * games < run.metrics[0]["steps"] < 65 * games


def test_the_marker_experiment_begins_against_a_random_mover():
    task = resolve({"task": "othello", "preset": "paper"}).task.settings.build(make_player)
    assert [task.training_in(generation).opponents for generation in (99, 100)] == [("random",), ("wpc:depth=3",)]
    assert (len(task.seat.features), len(task.outputs)) == (128, 65)


@pytest.mark.parametrize("size", [2, 5, 10])
def test_a_knockout_takes_one_game_fewer_than_it_has_players(size):
    games = []

    def greater_wins(first, second):
        games.append(len(first))
        return first > second

    pairs = finalists(size, size, greater_wins, np.random.default_rng(0))
    assert sum(games) == len(pairs) * (size - 1)
    assert (pairs[:, 0] == size - 1).all()
    assert (pairs[:, 1] < size - 1).all()
    games.clear()
    assert winner(size, greater_wins, np.random.default_rng(0)) == sum(games) == size - 1
