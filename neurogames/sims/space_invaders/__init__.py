"""Space Invaders with slow shots, so that aiming matters, and one wave that is won or lost."""

from neurogames.sims.space_invaders.game import SpaceInvaders
from neurogames.sims.space_invaders.state import Rules, State

__all__ = ["Rules", "SpaceInvaders", "State"]
