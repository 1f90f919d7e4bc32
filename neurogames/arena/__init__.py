"""Batched play. An executor maps, chunks and shards the games, and `play` is the usual way to reach it."""

from neurogames.arena.batch import executor_for, play, using
from neurogames.arena.executor import Batch, Executor
from neurogames.arena.jax_executors import AcceleratorExecutor, CpuExecutor, HybridExecutor, JaxExecutor
from neurogames.arena.live import LiveGame, begin, replay
from neurogames.arena.match import Match
from neurogames.arena.series import play_alone, play_series

__all__ = [
    "AcceleratorExecutor",
    "Batch",
    "CpuExecutor",
    "Executor",
    "HybridExecutor",
    "JaxExecutor",
    "LiveGame",
    "Match",
    "begin",
    "executor_for",
    "play",
    "play_alone",
    "play_series",
    "replay",
    "using",
]
