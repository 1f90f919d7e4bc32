import jax
import numpy as np
import pytest

from neurogames.arena import play
from neurogames.arena.series import play_series
from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.players.scripted.likeness import BOTS
from neurogames.players.scripted.pacman import AdvancedBot, CostBasedBot
from neurogames.tasks.contract import levels
from neurogames.testing.trees import same
from tests.helpers import build_task

KEY = jax.random.key(0)


def series(player, games, **settings):
    task = build_task("pacman_ghosts", **settings)
    before = make_player(player, task.sim, task.seat_index)
    played, after = play_series(task.test.match, before, KEY, range(games))
    return played, before.params["lessons"], after.params["lessons"]


@pytest.mark.parametrize("rule", ["interest", "paper"])
def test_ghosts_change_as_they_play_and_without_mutation_are_the_champion(rule):
    played, before, after = series(f"adaptive:rule={rule},rate=1,ticks=10", 4)
    assert not same(before.networks, after.networks)
    assert played.model_calls.sum() > 0
    played, before, after = series(f"adaptive:rule={rule},step=0", 4)
    assert same(before.networks, after.networks)
    task = build_task("pacman_ghosts")
    player, params = make_player("champion", task.sim, task.seat_index)
    assert np.array_equal(played.steps, play(task.test.match, player, levels(params), KEY, 4).steps)


@pytest.mark.parametrize(("opponent", "bot"), [("cost_based", CostBasedBot), ("advanced", AdvancedBot)])
def test_they_tell_whom_they_play_against(opponent, bot):
    evidence = series("adaptive:rule=paper", 10, opponent=opponent)[2].evidence
    assert divmod(evidence.argmax(), evidence.shape[1]) == (BOTS.index(bot), 0)


def test_the_usual_step_is_a_share_of_the_typical_weight():
    task = build_task("pacman_ghosts")
    params = make_player("adaptive", task.sim, task.seat_index).params
    weights = np.concatenate([leaf.ravel() for leaf in jax.tree.leaves(params["lessons"].networks)])
    assert params["step"] == pytest.approx(0.065 * np.sqrt(np.mean(weights**2)))


def test_they_cannot_start_from_a_script():
    with pytest.raises(UserError, match="start from evolved ones"):
        series("adaptive:start=followers", 1)
