"""CMA-MAE (Fontaine and Nikolaidis, 2023), on pyribs's evolution strategies.

Each cell has a threshold that rises slowly towards the fitness that it has seen. A genome ranks by how far it is above
its cell's threshold, so a strategy first climbs, and then moves on to cells that have seen less.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from ribs.emitters.opt import CMAEvolutionStrategy, SeparableCMAEvolutionStrategy

from neurogames.encodings import Genomes
from neurogames.encodings.reals import RealSpace
from neurogames.optimizers.quality_diversity.emitters import Emitter, Feedback
from neurogames.types import Packed

_MOST_WITH_FULL_COVARIANCE = 250
_STRATEGY_STATE = ("current_eval", "sigma", "mean", "pc", "ps")
"""With its covariance, these attributes are all that one of pyribs's strategies carries between generations."""
Strategy = CMAEvolutionStrategy | SeparableCMAEvolutionStrategy


class Thresholds(NamedTuple):
    """Each cell's is a weighted mean of a floor and of the fitness that the cell has seen. So the floor can change."""

    floor_weights: np.ndarray
    fitness_parts: np.ndarray

    @classmethod
    def blank(cls, cells: int) -> "Thresholds":
        return cls(np.ones(cells), np.zeros(cells))

    def above(self, floor: float) -> np.ndarray:
        return self.floor_weights * floor + self.fitness_parts

    def raised(self, cells: np.ndarray, fitness: np.ndarray, rate: float) -> "Thresholds":
        """Moves each threshold towards the mean of those who beat it, by one step for each of them."""
        counts, sums = (np.bincount(cells, weights, len(self.floor_weights)) for weights in (None, fitness))
        kept = (1 - rate) ** counts
        return Thresholds(
            kept * self.floor_weights, kept * self.fitness_parts + (1 - kept) * sums / np.maximum(counts, 1)
        )


@dataclass(frozen=True)
class CmaMaeEmitter(Emitter):
    space: RealSpace
    strategies: int
    climbers: int  # So many of them rank by fitness alone, so that the map's best player is a strong one.
    sigma: float
    learning_rate: float
    floor: float | None  # If None, it lies as far below the worst fitness so far as the best lies above that.

    def init(self, start: Any) -> Packed:
        mean = np.zeros(self.space.size) if start is None else self.space.points(start)[0]
        first = _packed(self._strategy(mean, seed=0))
        return {"strategies": {str(number): first for number in range(self.strategies)}}

    def _strategy(self, mean: np.ndarray, seed: int) -> Strategy:
        kind = CMAEvolutionStrategy if len(mean) <= _MOST_WITH_FULL_COVARIANCE else SeparableCMAEvolutionStrategy
        strategy = kind(self.sigma, len(mean), self.count // self.strategies, seed)
        strategy.reset(mean)
        return strategy

    def _unpacked(self, packed: Packed, seed: int) -> Strategy:
        strategy = self._strategy(packed["mean"], seed)
        vars(strategy).update({name: np.copy(packed[name])[()] for name in _STRATEGY_STATE})
        vars(strategy.cov).update({name: np.copy(value)[()] for name, value in packed["covariance"].items()})
        return strategy

    def ask(self, state: Packed, elites: Genomes, rng: np.random.Generator) -> tuple[Genomes, list[Strategy]]:
        asked = [self._unpacked(packed, int(rng.integers(2**63))) for packed in state["strategies"].values()]
        return self.space.genomes(np.concatenate([strategy.ask() for strategy in asked])), asked

    def tell(self, state: Packed, pending: list[Strategy], feedback: Feedback, rng: np.random.Generator) -> Packed:
        fitness, is_sound, grid = feedback.fitness, feedback.is_sound, feedback.grid
        seen = np.append(fitness[is_sound], state.get("extremes", ()))
        extremes = np.array([seen.min(), seen.max()])
        floor = extremes[0] - (np.ptp(extremes) or 1) if self.floor is None else self.floor
        is_same_map = "ranges" in state and np.array_equal(state["ranges"], grid.ranges)
        thresholds = Thresholds(*state["thresholds"]) if is_same_map else Thresholds.blank(grid.size)
        cells = grid.cells_of(feedback.behaviours)
        gains = fitness - thresholds.above(floor)[cells]
        merits = np.where(np.arange(self.count) < self.climbers * self.count // self.strategies, fitness, gains)
        merits, is_above = np.where(is_sound, merits, merits.min() - 1), is_sound & (gains > 0)
        told = zip(pending, np.split(merits, self.strategies), strict=True)
        strategies = {str(number): _packed(self._told(*one, feedback.elites, rng)) for number, one in enumerate(told)}
        raised = thresholds.raised(cells[is_above], fitness[is_above], self.learning_rate)
        return {"strategies": strategies, "extremes": extremes, "thresholds": np.stack(raised), "ranges": grid.ranges}

    def _told(self, strategy: Strategy, gains: np.ndarray, elites: Any, rng: np.random.Generator) -> Strategy:
        """A strategy that has converged starts again from a random elite."""
        ranking = np.argsort(-gains, kind="stable")
        strategy.tell(ranking, gains, len(gains) // 2)
        if strategy.check_stop(gains[ranking]) and len(elites):
            strategy.reset(self.space.points(elites.take([int(rng.integers(len(elites)))]))[0])
        return strategy


def _packed(strategy: Strategy) -> Packed:
    covariance = {name: np.array(value, order="C") for name, value in vars(strategy.cov).items() if name != "dtype"}
    return {name: np.array(getattr(strategy, name)) for name in _STRATEGY_STATE} | {"covariance": covariance}
