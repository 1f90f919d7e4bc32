"""Teams of robots that are trained by exercises and then fight, after NERO."""

from neurogames.sims.nero.game import Nero
from neurogames.sims.nero.state import SLIDERS, Rules, State

__all__ = ["SLIDERS", "Nero", "Rules", "State"]
