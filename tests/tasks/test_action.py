import shutil
from pathlib import Path

import pytest

import neurogames
from neurogames.cli import main
from neurogames.experiment.players import make_player
from neurogames.tasks.contract import Origin
from neurogames.training.scoring import score_on_test
from tests.helpers import build_task, without_times

TINY = {"population": 12, "generations": 3, "plots": False, "task.validation_episodes": 4, "task.test_episodes": 6}
HERO = TINY | {"task": "platformer", "task.grid": 3}


def test_the_difficulty_rises_with_each_cleared_level_and_survives_a_resume():
    settings = HERO | {"preset": "paper", "population": 100, "generations": 30, "task.patience": 50}
    whole = neurogames.evolve(**settings)
    rungs = [0, *(row["difficulty"] for row in whole.metrics)]
    assert rungs == [sum(row["best"] == 1 for row in whole.metrics[:count]) for count in range(31)]
    neurogames.evolve(**settings | {"generations": rungs.index(1) + 1}, out="parts")
    assert without_times(neurogames.evolve(resume="parts", generations=30)) == without_times(whole)


def test_the_gap_is_between_the_training_level_and_unseen_ones():
    settings = {"preset": "paper", "population": 100, "generations": 15, "task.rising": False, "task.patience": 2000}
    summary = (run := neurogames.evolve(**HERO | settings)).summary
    assert run.metrics[-1]["best"] >= summary["training_score"] > run.metrics[0]["mean"]
    assert summary["gap"] == summary["training_score"] - summary["score"] > 0


def test_a_run_outlives_its_level_file():
    Path("flat.txt").write_text("......\n.P...G\n######\n")
    neurogames.evolve(**HERO, **{"task.level": "flat.txt"}, out="run")
    Path("flat.txt").unlink()
    summary = neurogames.evolve(resume="run", generations=4).summary
    assert (summary["baselines"]["run_and_jump"], "gap" in summary) == (1, False)


@pytest.mark.parametrize(
    ("track", "laps"),
    [*((name, 20) for name in ("oval", "paperclip", "grand_prix")), (None, 200)],
)
def test_the_scripted_driver_finishes_every_track(track, laps):
    result = neurogames.evaluate("scripted", task={"name": "racing", "track": track}, episodes=laps)
    assert result["metrics"]["finished"] == 1


def test_an_overtaker_keeps_its_evolved_driver():
    neurogames.evolve(task="racing", encoding="mlp", **TINY, out="driver")
    settings = TINY | {"task": "racing_overtake", "task.driver": "driver", "task.episodes": 2}
    neurogames.evolve(**settings, out="overtaker")
    shutil.rmtree("driver")
    run = neurogames.evolve(resume="overtaker", generations=4)
    assert list(run.summary["baselines"]) == ["random", "driver alone"]
    assert neurogames.evaluate(run)["metrics"] == run.summary["metrics"]


def test_an_overtaker_that_adds_nothing_is_the_driver_alone():
    def alone(handover):
        task = build_task("racing_overtake", handover=handover, test_episodes=50)
        result = score_on_test(task, make_player("random", task.sim, task.seat_index), origin=Origin(0, 1))
        return result["baselines"]["driver alone"], result["baseline_metrics"]["driver alone"]

    assert alone("add") == alone("replace")


def test_ships_co_evolve_and_a_champion_draws_with_itself():
    coevolution = {"task.episodes": 0, "task.peers": 1, "task.hall": 1, "task.max_ticks": 300}
    run = neurogames.evolve(task="space_battle", **TINY, **coevolution)
    assert run.metrics[0]["mean"] == pytest.approx(0, abs=1e-6)
    assert neurogames.evaluate(run, opponent=run.path, episodes=20)["score"] == 0.5


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train task=platformer task.grid=4", "3, 5 or 7"),
        ("train task=platformer task.level=none.txt", "none.txt"),
        ("train task=racing task.angles=[0,0]", "none twice"),
        ("train task=racing task.track=ovall", "'oval'"),
        ("train task=racing_overtake task.driver=one_step", "scripted"),
        ("train task=space_battle_evolved task.grid=3", "9 switches"),
    ],
)
def test_mistakes_are_named(line, cause, capsys):
    assert main(line.split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().iterdir())
