"""Batched play: the one place that maps, vmaps and chunks games."""

from neurogames.arena.batch import Match, Strategy, play
from neurogames.arena.live import LiveGame, begin, replay

__all__ = ["LiveGame", "Match", "Strategy", "begin", "play", "replay"]
