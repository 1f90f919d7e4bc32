import json
import shutil
from dataclasses import dataclass

import jax
import numpy as np
import pytest

import neurogames
from neurogames.arena import replay
from neurogames.cli import main
from neurogames.config.player_names import parse_player
from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.players.uniform import Random
from neurogames.records import archive
from neurogames.settings import setting
from tests.helpers import build_task

GHOSTS = {
    "task": "pacman_ghosts",
    "encoding": "mlp",
    "task.opponent": "cost_based",
    "task.held_out": [],
    "plots": False,
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return neurogames.evolve(**GHOSTS, generations=25, out=tmp_path_factory.mktemp("levels") / "run")


def test_a_generation_is_a_player_with_that_generations_genome(run):
    stored = archive.load(run.folder.history()[3])["genome"]
    params = make_player(
        f"{run.path}: Generation = 3",
        build_task("pacman_ghosts").sim,
        run.config.task.settings.build(make_player).seat_index,
    ).params
    wanted = run.encoding.decode(run.encoding.space.load(stored))
    assert jax.tree.all(jax.tree.map(lambda one, other: np.array_equal(one, other[0]), params, wanted))
    early = neurogames.evaluate(run.picked(generation=3), episodes=300)
    assert early["player"] == f"{run.path}:generation=3"
    assert early["score"] < run.summary["score"] - 0.1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("generation=99", "no generation 99. The nearest are 22, 23, 24, 25"),
        ("cell=1", "has no archive"),
        ("cell=1,generation=2", "not by both"),
        ("slips=2", "slips"),
        ("depth=2", "unknown setting 'depth'"),
        ("3", "name:key=value"),
    ],
)
def test_what_a_run_does_not_hold_is_refused(run, settings, cause):
    with pytest.raises(UserError, match=cause):
        neurogames.evaluate(f"{run.path}:{settings}")


def test_an_opponent_from_a_history_is_copied_with_its_handicap(run, tmp_path):
    shutil.copytree(run.path, "ghosts")
    tiny = {"population": 8, "generations": 1, "task.test_episodes": 50, "task.held_out": [], "plots": False}
    pacman = neurogames.evolve(
        task="pacman", **{"task.opponent": "ghosts:generation=5,slips=0.3"}, **tiny, out="pacman"
    )
    shutil.rmtree("ghosts")
    assert pacman.settings["task.opponent"].endswith(":generation=5,slips=0.3")
    assert neurogames.evaluate(pacman)["score"] == pacman.summary["score"]


def actions_of(player, task):
    agent = make_player(player, task.sim, task.seat_index)
    rules, positions = replay(task.test.match, agent, jax.random.key(1), 0, 300)
    prompt, params = make_player(player.partition(":")[0], task.sim, task.seat_index)
    rules = jax.device_put(rules)
    act = jax.jit(lambda state: prompt.act(params, positions[0].memories[0].player, rules, state, jax.random.key(0))[0])
    return np.array([one.actions[0] for one in positions[1:]]), np.array([act(one.state) for one in positions[:-1]])


def test_a_delayed_player_does_what_it_chose_before_and_a_slipping_one_mostly_what_it_chooses():
    task = build_task("racing")
    taken, chosen = actions_of("scripted:delay=4", task)
    np.testing.assert_allclose(taken, np.concatenate([chosen[[0] * 4], chosen[:-4]]), atol=1e-5)
    taken, chosen = actions_of("scripted:slips=0.2", task)
    assert 0.12 < 1 - np.isclose(taken, chosen, atol=1e-5).all(axis=1).mean() < 0.28


def test_slips_weaken_a_search_and_a_game_with_turns_refuses_a_delay():
    result = neurogames.evaluate("perfect:slips=0.5", task="tictactoe", opponent="perfect", episodes=200)
    assert result["metrics"]["losses"] > 0.2
    with pytest.raises(UserError, match="a delay means nothing"):
        neurogames.evaluate("perfect:delay=1", task="tictactoe")


def test_a_players_own_setting_of_that_name_stays_its_own():
    @dataclass(frozen=True)
    class Patient(Random):
        delay: int = setting(0, "its own")

    parsed = parse_player(neurogames.config.player_names.player_text(Patient(delay=7)) + ",slips=0.5")
    assert (parsed.spec().delay, parsed.handicap().text) == (7, "slips=0.5")


def test_levels_score_their_targets_and_outlive_the_run(run, capsys):
    shutil.copytree(run.path, "ghosts")
    assert main(["levels", "ghosts", "opponent=cost_based", "targets=[0.15,0.4,2]", "out=cast", "--json"]) == 0
    printed = capsys.readouterr()
    shutil.rmtree("ghosts")
    *reached, missed = json.loads(printed.out)["levels"]
    for level in reached:
        assert level["reached"]
        assert abs(level["score"] - level["target"]) < 0.07
        assert neurogames.evaluate(level["player"], opponent="cost_based")["score"] == level["score"]
    assert not missed["reached"]
    assert "No version of this player scores 2" in printed.err
    assert main(["levels", "cost_based", "task=pacman", "out=cast"]) == 2
