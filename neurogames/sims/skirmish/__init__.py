"""A fight between two squads of melee and ranged units, after the small battles of StarCraft."""

from neurogames.sims.skirmish.game import Skirmish
from neurogames.sims.skirmish.state import Rules, State

__all__ = ["Rules", "Skirmish", "State"]
