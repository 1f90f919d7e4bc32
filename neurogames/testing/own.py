"""Checks a user's own game, and says in plain words what is wrong with it."""

from typing import Any

import jax
import numpy as np

from neurogames.api.staging import split_settings, staged
from neurogames.arena import replay
from neurogames.arena.match import level_of
from neurogames.errors import UserError
from neurogames.players.uniform import Random
from neurogames.sims.hosted import HostedGame
from neurogames.testing.games import MOST_STEPS, check_sim

_GAMES = 3


def check_game(game: Any, **settings: Any) -> None:
    """`game` is anything that `task=` takes, and `settings` are its own."""
    try:
        task = staged(split_settings({"task": {"name": game, **settings}})[0])
        assert not isinstance(task.sim, HostedGame), f"{task.sim.name} runs in Python, so it has nothing to check"
        match, entrant = task.test.match, Random().build(task.sim, task.seat_index)
        for episode in range(_GAMES):
            for position in replay(match, entrant, jax.random.key(0), episode, MOST_STEPS)[1]:
                for path, leaf in jax.tree.leaves_with_path((getattr(position.state, "game", position.state),)):
                    part = f"state{jax.tree_util.keystr(path[1:])}"
                    assert not np.isnan(leaf).any(), f"{part} is not a number at step {position.steps} of a random game"
                assert np.isfinite(position.returns).all(), f"the reward of step {position.steps} is not finite"
        check_sim(task.sim, level_of(match.levels, 0))
    except UserError as error:
        raise AssertionError(str(error)) from error
