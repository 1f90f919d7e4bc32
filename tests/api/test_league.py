import json

import numpy as np
import pytest

import neurogames
from neurogames.cli import main
from neurogames.records.ratings import ratings


def test_a_league_ranks_players_and_plays_both_seats(capsys):
    assert main(["league", "random", "perfect", "rule_based", "task=tictactoe", "task.opening=0", "--json"]) == 0
    output = capsys.readouterr()
    result = json.loads(output.out)
    assert [player["name"] for player in result["players"]] == ["perfect", "rule_based", "random"]
    assert all(one["ci95"][0] < one["rating"] < one["ci95"][1] for one in result["players"])
    scores = {(pair["player"], pair["opponent"]): pair["score"] for pair in result["pairs"]}
    assert scores["random", "perfect"] < 0.15
    assert f"{1 - scores['random', 'perfect']:.3f}" in output.err


def test_unlike_seats_are_rated_apart():
    result = neurogames.league("random", "followers", task="pacman_ghosts", episodes=20)
    assert result["players"][0]["name"] == "followers (ghosts)"
    assert {pair["opponent"] for pair in result["pairs"]} == {"random (pacman)"}


@pytest.mark.parametrize(
    ("players", "settings", "cause"),
    [
        (["random"], {"task": "tictactoe"}, "from 2 to"),
        (["random", "champion"], {"task": "xor"}, "not a game for two"),
        (["random", "perfect"], {"task": "tictactoe", "episodes": 10}, "multiple of 4"),
        (["followers", "near_optimal"], {"task": "pacman"}, "both seats"),
    ],
)
def test_a_league_that_cannot_be_played_says_why(players, settings, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.league(*players, **settings)


def test_intervals_cover_the_true_ratings():
    rng, truth, covered = np.random.default_rng(0), np.array([-200, 30, 170]), []
    for _ in range(60):
        chances = {(a, b): 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)) for a, b in ((0, 1), (0, 2), (1, 2))}
        _, intervals = ratings(3, {pair: (rng.random(100) < chance) * 1.0 for pair, chance in chances.items()})
        covered += [low <= true <= high for true, (low, high) in zip(truth, intervals, strict=True)]
    assert 0.88 < np.mean(covered) < 1


def test_a_clean_sweep_has_a_finite_rating():
    estimates, intervals = ratings(2, {(0, 1): np.ones(50)})
    assert 0 < intervals[0, 0] < estimates[0] < intervals[0, 1] < 5000


def test_an_observer_stops_a_league():
    heard = []

    class StopAtOnce(neurogames.Observer):
        def progress(self, spent):
            heard.append(spent)
            return False

    assert neurogames.league("random", "followers", task="pacman_ghosts", episodes=20, observer=StopAtOnce()) is None
    assert heard == [0.5]
