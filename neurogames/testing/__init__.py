"""Checks that a game, task, sim, player, encoding or optimizer keeps its contract. Each raises AssertionError.

The project's own tests run them over everything registered; run them on your own additions too.
"""

from neurogames.testing.games import check_player, check_sim, check_task
from neurogames.testing.genomes import check_encoding, check_optimizer
from neurogames.testing.own import check_game

__all__ = ["check_encoding", "check_game", "check_optimizer", "check_player", "check_sim", "check_task"]
