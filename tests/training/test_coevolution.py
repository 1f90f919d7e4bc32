from dataclasses import replace

import jax
import numpy as np
import pytest

import neurogames
from neurogames.arena import play
from neurogames.encodings import SeatIO
from neurogames.encodings.dense import Mlp
from neurogames.players import Agent
from neurogames.records import archive
from neurogames.training.coevolution import CoevolutionEvaluator, Population
from neurogames.training.evaluator import ArenaEvaluator
from tests.helpers import SMALL, build_task, without_times

CONTEST = {"task.episodes": 0, "task.peers": 2, "task.hall": 1, "task.hall_every": 2, "task.hall_size": 3}


def side_and_genomes(count, **settings):
    encoding = Mlp().build(SeatIO.of_size(9, 1))
    genomes = encoding.space.genomes(np.random.default_rng(0).normal(size=(count, encoding.space.size)))
    task = build_task("tictactoe", episodes=0, inputs="squares", **settings)
    return Population(ArenaEvaluator(task, encoding, 0)), genomes


def test_each_row_meets_its_own_rival():
    side, genomes = side_and_genomes(5, peers=1, pairing_episodes=12)
    rivals, key, task = genomes.take([3, 0, 4, 1, 2]), jax.random.key(0), side.fixed.task
    together = side.meet(genomes, side, rivals, key)
    for row in range(5):
        player, params = task.seated(side.fixed.encoding, rivals.take([row]))
        match = side.coevolution.stage.match.with_seat(1, Agent(replace(player, seat=1), params))
        alone = play(match, player, side.fixed.decode(genomes.take([row])), key, 12)
        assert (together.returns[0][row].tolist(), together.steps[row].tolist()) == (
            alone.returns[0][0].tolist(),
            alone.steps[0].tolist(),
        )


def test_both_colours_get_the_same_opening():
    side, genomes = side_and_genomes(3, peers=1, pairing_episodes=40)
    results = side.meet(genomes, side, genomes, jax.random.key(0)).returns[0]
    assert (results[:, ::2] == -results[:, 1::2]).all()
    assert len(set(results[0, ::2])) > 1


def test_both_players_of_a_game_are_scored():
    side, genomes = side_and_genomes(8, peers=5, pairing_episodes=1, win=1, draw=0, loss=-1)
    evaluation = CoevolutionEvaluator(side).evaluate(genomes, jax.random.key(0))
    outcome = evaluation.outcome
    assert outcome.fitness.any()
    assert outcome.fitness.sum() == pytest.approx(0)
    assert 40 * 5 <= evaluation.steps <= 40 * 9 < evaluation.model_calls


@pytest.mark.parametrize(("task", "encoding"), [("tictactoe", "neat"), ("pacman_ghosts", "mlp"), ("pacman", "neat")])
def test_a_resumed_contest_equals_an_unbroken_one(task, encoding):
    settings = SMALL | CONTEST | {"task": task, "encoding": encoding}
    whole = neurogames.evolve(**settings, out="whole")
    neurogames.evolve(**settings | {"generations": 4}, out="parts")
    parts = neurogames.evolve(resume="parts", generations=8)
    assert without_times(parts) == without_times(whole)
    assert parts.summary.get("rival") == whole.summary.get("rival")
    assert len(whole.encoding.space.load(archive.load(whole.folder.checkpoint)["evaluator"]["hall"])) == 3
    assert ("rival" in whole.summary) == (task != "tictactoe")
    if "rival" in whole.summary:
        assert neurogames.evaluate("whole/rival")["score"] == whole.summary["rival"]["score"]
        assert neurogames.evaluate(whole, opponent="whole/rival")["opponents"] == ["whole/rival"]


def test_peers_alone_teach_play_against_a_fixed_opponent():
    settings = {"task.episodes": 0, "task.peers": 4, "task.hall": 2, "task.pairing_episodes": 4}
    settings["task.inputs"] = "squares"  # With counts of lines, a first generation has little left to learn.
    run = neurogames.evolve(
        task="tictactoe",
        optimizer="sep_cma_es",
        population=64,
        generations=150,
        validate_every=150,
        plots=False,
        **settings,
    )
    assert run.metrics[-1]["validation"] > run.metrics[0]["validation"] + 0.05


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"task.episodes": 0}, "no games"),
        ({"task.peers": 1, "population": 1, "optimizer": "random_search"}, "at least 2"),
    ],
)
def test_a_contest_without_games_is_refused(settings, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(task="tictactoe", **settings)
