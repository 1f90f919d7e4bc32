"""Games in which two sides take turns on a board that both can see."""

from neurogames.sims.boards.contract import LOST, BoardGame, Rules, State

__all__ = ["LOST", "BoardGame", "Rules", "State"]
