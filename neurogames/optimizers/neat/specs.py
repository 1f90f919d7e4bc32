"""`optimizer=neat` and `optimizer=neat_stock`. neat-python is slow to import, so it loads only when it is needed."""

from dataclasses import dataclass
from typing import ClassVar

from neurogames.encodings.neat import GraphSpace
from neurogames.optimizers.contract import Optimizer, OptimizerSpec, SettingsFile
from neurogames.optimizers.neat.ini import read_ini
from neurogames.optimizers.neat.settings import FastSettings, StockSettings


@dataclass(frozen=True)
class StockNeat(StockSettings, OptimizerSpec):
    """NEAT with neat-python's own genome and reproduction: slow, and the reference."""

    family = "classic NEAT, which evolves topologies"
    settings_file_field: ClassVar[str] = "config"

    @classmethod
    def read_settings_file(cls, path: str) -> SettingsFile:
        return SettingsFile(*read_ini(path, cls))

    def build(self, space: GraphSpace, population: int) -> Optimizer:
        from neurogames.optimizers.neat.stock import StockOptimizer

        return StockOptimizer(self, space, population)


@dataclass(frozen=True)
class FastNeat(FastSettings, StockNeat):
    """NEAT as in the 2002 paper, on arrays that hold the whole population."""

    def build(self, space: GraphSpace, population: int) -> Optimizer:
        from neurogames.optimizers.neat.arrays import ArrayOptimizer

        return ArrayOptimizer(self, space, population)
