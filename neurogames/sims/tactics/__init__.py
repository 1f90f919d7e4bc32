"""Tactics for two on a small board, with five actions a turn."""

from neurogames.sims.tactics.game import Tactics
from neurogames.sims.tactics.state import Rules, State

__all__ = ["Rules", "State", "Tactics"]
