"""Optimizers that keep a map of good players with different styles: MAP-Elites, CMA-MAE and novelty search.

This module has their settings. The rest needs pyribs, the extra `qd`, and loads on `build`.
"""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from neurogames.encodings import Space
from neurogames.errors import UserError, needs_extra
from neurogames.optimizers.contract import EVERY_GENOME_KIND, Optimizer, OptimizerSpec
from neurogames.settings import probability, setting

if TYPE_CHECKING:
    from neurogames.optimizers.quality_diversity.emitters import Emitter

MOST_CELLS = 1_000_000
_RESERVED = ("cell", "cell_low", "cell_high", "trials")


@dataclass(frozen=True)
class _MapSettings(OptimizerSpec):
    genome_kinds = EVERY_GENOME_KIND

    descriptors: list[str] = setting([], "the metrics that span the map; the game's usual pair if unset")
    cells: int = setting(20, "along each descriptor", low=1, high=1000)
    ranges: list[float] = setting([], "the low and the high end of each descriptor; if unset, the map grows to fit")
    replays: float = setting(0.3, "the share of a generation that plays elites and challengers again", low=0, high=0.9)
    trials: int = setting(2, "replays that a challenger must pass to take a cell", low=1, high=100)

    @abstractmethod
    def emitter(self, space: Any, count: int) -> "Emitter":
        """Returns what proposes up to `count` new genomes in a generation."""

    def build(self, space: Space, population: int) -> Optimizer:
        self._check()
        with needs_extra("qd"):
            from neurogames.optimizers.quality_diversity.illumination import Illumination

        emitter = self.emitter(space, population - round(self.replays * population))
        if self.replays and population - emitter.count < 2:
            raise UserError("optimizer.replays times population must be at least 2, or else optimizer.replays=0.")
        ranges = np.reshape(self.ranges, (-1, 2)) if self.ranges else None
        trials = self.trials if self.replays else 0
        return Illumination(space, population, emitter, tuple(self.descriptors), self.cells, ranges, trials)

    def _check(self) -> None:
        count = len(self.descriptors)
        if not count or len(set(self.descriptors)) < count or set(self.descriptors) & set(_RESERVED):
            raise UserError(
                "optimizer.descriptors must name different metrics of this game, as in [score,steps], and none of "
                f"{', '.join(_RESERVED)}. `evaluate` shows the metrics."
            )
        if self.cells**count > MOST_CELLS:
            raise UserError(f"{self.cells} cells along {count} descriptors are past the limit of {MOST_CELLS:,}.")
        if self.ranges and (len(self.ranges) != 2 * count or min(np.diff(self.ranges)[::2]) <= 0):
            raise UserError(f"optimizer.ranges needs a low and a higher end for each of {', '.join(self.descriptors)}.")


@dataclass(frozen=True)
class MapElites(_MapSettings):
    """MAP-Elites: breeds from the best player of each style."""

    crossover_rate: float = probability(0.3, "the share of children that have two parents")

    def emitter(self, space: Space, count: int) -> "Emitter":
        from neurogames.optimizers.quality_diversity.emitters import EliteBreeder

        return EliteBreeder(space, max(count, 1), self.crossover_rate)


@dataclass(frozen=True)
class Novelty(MapElites):
    """Novelty search: breeds from the players that behave least like any before, whatever their fitness."""

    neighbours: int = setting(15, "novelty is the mean distance to so many nearest behaviours", low=1, high=1000)

    def emitter(self, space: Space, count: int) -> "Emitter":
        from neurogames.optimizers.quality_diversity.emitters import NoveltySeeker

        return NoveltySeeker(space, max(count, 1), self.crossover_rate, self.neighbours)


@dataclass(frozen=True)
class CmaMae(_MapSettings):
    """CMA-MAE: several CMA-ES, each rewarded for raising the map wherever it is lowest."""

    genome_kinds = ("reals",)
    implied_settings: ClassVar[Mapping[str, Any]] = {"validate_every": 50}

    emitters: int = setting(3, "how many CMA-ES share the population", low=1, high=1000)
    climbers: int = setting(1, "so many of them seek fitness alone; 0 is CMA-MAE as published", low=0, high=1000)
    sigma: float = setting(1.0, "spread of the first samples, in units of the encoding's scale", low=1e-9, high=1e6)
    learning_rate: float = probability(0.01, "of a cell's threshold: near 0 it seeks fitness, and at 1 new cells")
    floor: float | None = setting(None, "an empty cell's threshold; well below any fitness so far if unset")

    def emitter(self, space: Any, count: int) -> "Emitter":
        from neurogames.optimizers.quality_diversity.cma_mae import CmaMaeEmitter

        if (each := count // self.emitters) < 4:
            raise UserError(f"each of optimizer.emitters={self.emitters} needs 4 new genomes: raise the population.")
        return CmaMaeEmitter(
            space, each * self.emitters, self.emitters, self.climbers, self.sigma, self.learning_rate, self.floor
        )
