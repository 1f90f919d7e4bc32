"""Experiments as data: a game, who plays it, what counts as fitness and as the score, and presets."""

from neurogames.tasks.contract import Stage, Task, levels
from neurogames.tasks.presets import Preset, presets_of
from neurogames.tasks.spec import TaskSpec

__all__ = ["Preset", "Stage", "Task", "TaskSpec", "levels", "presets_of"]
