"""The learners that evolution is measured against. Each is chosen with `optimizer=`, and improves one player."""

from neurogames.training.learner import GenerationResult, Learner
from neurogames.training.learners.contract import LearnerContext, LearnerSpec

__all__ = ["GenerationResult", "Learner", "LearnerContext", "LearnerSpec"]
