"""Batched play: the one place that maps, vmaps, chunks and shards games."""

from neurogames.arena.batch import Strategy, play
from neurogames.arena.live import LiveGame, begin, replay
from neurogames.arena.match import Match
from neurogames.arena.series import play_series

__all__ = ["LiveGame", "Match", "Strategy", "begin", "play", "play_series", "replay"]
