"""Checks that a game, task, sim, player, encoding, optimizer or learner keeps its contract.

Each raises AssertionError. The project's tests run them on all that is registered; run them on your additions too.
"""

from neurogames.testing.games import check_player, check_sim, check_task
from neurogames.testing.genomes import check_encoding, check_optimizer
from neurogames.testing.learners import check_learner
from neurogames.testing.own import check_game

__all__ = [
    "check_encoding",
    "check_game",
    "check_learner",
    "check_optimizer",
    "check_player",
    "check_sim",
    "check_task",
]
