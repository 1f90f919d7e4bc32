"""Chess: the rules on bitboards, FEN, move names and the picture."""

from neurogames.sims.boards.chess.game import Chess

__all__ = ["Chess"]
