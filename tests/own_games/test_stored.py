"""Runs of users' own games as earlier versions wrote them. Add to tests/stored, and never change what is there."""

import shutil
from pathlib import Path

import pytest

import neurogames
from tests.helpers import ROOT

HOME = ROOT / "tests" / "stored" / "own_games"
pytestmark = pytest.mark.filterwarnings("ignore:.*Overriding environment", "error::neurogames.errors.Notice")


def opened(name):
    shutil.copy(HOME / "stored_games.py", ".")
    run = neurogames.load(shutil.copytree(HOME / "format_1" / name, name))
    return run, run.settings["task"]


@pytest.mark.parametrize("name", sorted(folder.name for folder in (HOME / "format_1").iterdir()))
def test_a_stored_run_opens_scores_and_goes_on(name):
    run, task = opened(name)
    summary, metrics = run.summary, run.metrics
    result = neurogames.evaluate(run, task=task)
    if name == "poker":  # It was scored by its wins.
        assert result["metrics"]["wins"] == summary["score"]
    elif name != "nim":  # It was scored from one seat.
        assert result["score"] == pytest.approx(summary["score"], rel=1e-4)
    code = {} if name == "poker" else {"task": task}
    assert neurogames.evolve(resume=run, **code).summary == summary
    longer = neurogames.evolve(resume=run, **code, generations=len(metrics) + 2)
    assert longer.metrics[:-2] == metrics
    assert neurogames.load(run.path / "earlier" / f"{len(metrics):06d}").summary == summary


def test_a_stored_champion_gives_the_actions_of_its_space():
    assert {opened("dial")[0].policy()([1.0])} <= {5, 6}


def test_a_run_without_a_fingerprint_keeps_no_stale_champion_and_is_told_from_an_edited_game():
    run, task = opened("corridor")
    Path("stored_games.py").write_text(Path("stored_games.py").read_text().replace("-jnp.array", "-10 * jnp.array"))
    edited = neurogames.evolve(config=run.folder.config, task=task, seed=1)
    assert "baselines score differently" in neurogames.compare(run, edited)["objections"][0]
    assert neurogames.evolve(resume=run, task=task, generations=4).metrics[-1]["champion"] == -70
