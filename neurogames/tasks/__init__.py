"""Experiments as data: a game, who plays it, what counts as fitness and as the score, and presets."""

from neurogames.tasks.contract import Preset, Stage, Task

__all__ = ["Preset", "Stage", "Task"]
