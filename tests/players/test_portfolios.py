import jax
import numpy as np
import pytest

from neurogames.arena import play
from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.tasks.contract import levels
from tests.helpers import build_task

KEY = jax.random.key(0)


def games(player, opponent, count=20):
    task = build_task("skirmish", units=4, opponent=opponent)
    planner, params = make_player(player, task.sim, 0)
    played = play(task.test.match, planner, levels(params), KEY, count)
    return task.score(played).mean(), played


@pytest.mark.parametrize("name", ["pgs", "poe", "uct"])
def test_a_planner_beats_the_scripts_within_its_calls(name):
    for opponent in ("kiter", "gatherer"):
        score, played = games(f"{name}:calls=700", opponent)
        assert score >= 0.7
        assert (played.model_calls <= 700 * played.steps).all()


def test_with_one_script_in_its_portfolio_it_is_that_script():
    assert np.array_equal(*(games(name, "kiter")[1].facts["ltd2"] for name in ("pgs:portfolio=[charger]", "charger")))


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("pgs:calls=20", "the least search"),
        ("poe:portfolio=[]", "at least one"),
        ("pgs:portfolio=[kitter]", "kiter"),
        ("uct:width=1000,levels=5", "the limit is"),
    ],
)
def test_settings_that_cannot_work_are_refused(player, cause):
    with pytest.raises(UserError, match=cause):
        games(player, "kiter")
