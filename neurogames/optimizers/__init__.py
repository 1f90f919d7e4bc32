"""Ask/tell optimizers. Higher fitness is better everywhere."""

from neurogames.optimizers.contract import Archive, Optimizer, Outcome

__all__ = ["Archive", "Optimizer", "Outcome"]
