"""A side-scrolling platform game, after Togelius, Karakovskiy, Koutník and Schmidhuber's Super Mario Evolution."""

from neurogames.sims.platformer.game import Platformer
from neurogames.sims.platformer.level_files import load_level, parse_level
from neurogames.sims.platformer.state import Rules, State

__all__ = ["Platformer", "Rules", "State", "load_level", "parse_level"]
