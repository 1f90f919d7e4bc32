"""Space Battle, and the Space Battle Evolved of Kunanusont, Gaina, Liu, Perez-Liebana and Lucas (2017)."""

from neurogames.sims.space_battle.game import SpaceBattle
from neurogames.sims.space_battle.state import MISSILE_KINDS, Controls, Rules, State

__all__ = ["MISSILE_KINDS", "Controls", "Rules", "SpaceBattle", "State"]
