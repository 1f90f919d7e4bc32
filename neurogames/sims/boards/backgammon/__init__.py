"""Backgammon without the cube."""

from neurogames.sims.boards.backgammon.game import Backgammon

__all__ = ["Backgammon"]
