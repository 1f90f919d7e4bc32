"""Utility AI: each task has a scorer made of considerations, and the option with the best score is taken."""

from neurogames.encodings.utility.encoding import Utility, UtilityAi

__all__ = ["Utility", "UtilityAi"]
