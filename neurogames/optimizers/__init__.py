"""Ask/tell optimizers. Higher fitness is better everywhere."""

from neurogames.optimizers.contract import Archive, Optimizer, OptimizerSpec, Outcome

__all__ = ["Archive", "Optimizer", "OptimizerSpec", "Outcome"]
