"""Experiments as data: a game, who plays it, what counts as fitness and as the score, and presets."""

from neurogames.tasks.contract import Stage, Task
from neurogames.tasks.presets import Preset

__all__ = ["Preset", "Stage", "Task"]
