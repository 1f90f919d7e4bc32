"""Othello: the rules on bitboards, what a player is shown, positions as text and the picture."""

from neurogames.sims.boards.othello.game import Othello

__all__ = ["Othello"]
