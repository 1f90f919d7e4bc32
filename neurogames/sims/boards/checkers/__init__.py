"""English checkers: the rules on bitboards, PDN's notation and a picture."""

from neurogames.sims.boards.checkers.game import Checkers
from neurogames.sims.boards.checkers.squares import SQUARE_CELLS

__all__ = ["SQUARE_CELLS", "Checkers"]
