"""Ask/tell optimizers. Higher fitness is better everywhere."""

from neurogames.optimizers.contract import Optimizer, Outcome

__all__ = ["Optimizer", "Outcome"]
