"""`optimizer=cma_neat`: a topology that grows and is pruned, with CMA-ES on its weights."""

from neurogames.optimizers.cma_neat.optimizer import CmaNeat

__all__ = ["CmaNeat"]
