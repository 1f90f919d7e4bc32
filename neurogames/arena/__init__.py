"""Batched play: the one place that maps, vmaps and chunks games."""

from neurogames.arena.batch import Match, Strategy, play
from neurogames.arena.replay import replay

__all__ = ["Match", "Strategy", "play", "replay"]
