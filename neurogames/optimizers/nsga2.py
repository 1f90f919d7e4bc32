"""NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002): finds the best trades among several objectives."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.encodings import Genomes, Space
from neurogames.errors import UserError
from neurogames.keys import host_rng
from neurogames.optimizers.contract import EVERY_GENOME_KIND, Archive, Optimizer, OptimizerSpec, Outcome
from neurogames.optimizers.replayed import Contenders, first_genomes, offspring, results_in
from neurogames.settings import probability, setting
from neurogames.types import Json, Packed

MOST_POPULATION = 5000
"""Every genome is compared with every other."""


def front_numbers(objectives: np.ndarray) -> np.ndarray:
    """Returns 0 for each row that no other dominates, 1 for those that only such rows do, and so on. More is better."""
    no_worse = np.logical_and.reduce([column[:, None] >= column for column in objectives.T])
    dominates = no_worse & ~no_worse.T
    fronts, dominated_by = np.full(len(objectives), -1), dominates.sum(axis=0)
    while (fronts < 0).any():
        members = (dominated_by == 0) & (fronts < 0)
        fronts[members] = fronts.max() + 1
        dominated_by -= dominates[members].sum(axis=0)
    return fronts


def crowding_distances(front: np.ndarray) -> np.ndarray:
    """Returns the gap between each row's neighbours, as a mean share of the objectives' ranges. Ends get infinity."""
    distances = np.zeros(len(front))
    for column in front.T:
        order = np.argsort(column, kind="stable")
        if extent := np.ptp(column):
            distances[order] += np.r_[np.inf, column[order[2:]] - column[order[:-2]], np.inf] / extent
    return distances / front.shape[1]


def ranking(objectives: np.ndarray) -> np.ndarray:
    """Returns the rows from best to worst: by front, and within one the least crowded first."""
    fronts, distances = front_numbers(objectives), np.zeros(len(objectives))
    for front in np.unique(fronts):
        distances[fronts == front] = crowding_distances(objectives[fronts == front])
    return np.lexsort((-distances, fronts))


class State(NamedTuple):
    parents: Contenders  # from best to worst
    start: Genomes | None


@dataclass(frozen=True)
class NonDominatedSorting(Optimizer):
    """With `replays`, half of each generation is the parents, who are judged by their means over fresh episodes."""

    space: Space
    population: int
    objectives: tuple[str, ...]  # one that starts with a minus is to be small
    crossover_rate: float
    replays: bool

    def _names(self) -> tuple[str, ...]:
        return tuple(name.removeprefix("-") for name in self.objectives)

    def measure_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._names(), "score"]))

    def _signed(self, contenders: Contenders) -> np.ndarray:
        signs = [-1 if name.startswith("-") else 1 for name in self.objectives]
        return contenders.results[:, 1 : 1 + len(signs)] * signs

    def init(self, key: Array, start: Genomes | None = None) -> State:
        return State(Contenders.none(self.space, len(self.measure_names())), start)

    def ask(self, state: State, key: Array) -> tuple[Genomes, State]:
        parents, rng = state.parents.genomes, host_rng(key)
        if not len(parents):
            return first_genomes(self.space, state.start, self.population, rng), state
        count = self.population - self.replays * len(parents)
        mothers, fathers = rng.integers(len(parents), size=(2, count, 2)).min(axis=-1)  # Tournaments of two.
        children = offspring(self.space, parents.take(mothers), parents.take(fathers), self.crossover_rate, rng)
        return parents.join(children) if self.replays else children, state

    def tell(self, state: State, genomes: Genomes, outcome: Outcome, key: Array) -> State:
        results, replayed = results_in(outcome, self.measure_names()), self.replays * len(state.parents)
        parents = state.parents.replayed(np.arange(replayed), results[:replayed])
        children = Contenders.new(genomes.take(np.arange(replayed, len(genomes))), results[replayed:])
        everyone = parents.join(children).sound()
        survivors = ranking(self._signed(everyone))[: self.population // 2 if self.replays else self.population]
        return State(everyone.take(survivors), None if len(survivors) else state.start)

    def _front(self, state: State) -> Contenders:
        """A child is on the front only once it has been played again, unless no parent has."""
        is_proven = state.parents.trials > 0
        proven = state.parents.where(is_proven) if is_proven.any() else state.parents
        return proven.where(front_numbers(self._signed(proven)) == 0)

    def archive(self, state: State) -> Archive | None:
        if not len(front := self._front(state)):
            return None
        front = front.take(np.argsort(front.results[:, 1], kind="stable"))
        measures = dict(zip(self.measure_names(), front.results[:, 1:].T, strict=True))
        return Archive(front.genomes, front.fitness, measures | {"trials": front.trials}, self._names())

    def report_after_tell(self, state: State) -> Json:
        return {"front": len(self._front(state))}

    def pack(self, state: State) -> Packed:
        return {"parents": state.parents.pack(), "start": state.start and state.start.arrays()}

    def unpack(self, packed: Packed) -> State:
        start = packed["start"] and self.space.load(packed["start"])
        return State(Contenders.unpack(packed["parents"], self.space), start)


@dataclass(frozen=True)
class Nsga2(OptimizerSpec):
    """NSGA-II: keeps the players that no other beats in every one of several objectives."""

    genome_kinds = EVERY_GENOME_KIND

    objectives: list[str] = setting(
        [], "the metrics to raise, or with a minus to lower; the game's usual ones if unset"
    )
    crossover_rate: float = probability(0.5, "the share of children that have two parents")
    replays: bool = setting(True, "play the parents again in each generation, as a game with luck needs")

    def build(self, space: Space, population: int) -> Optimizer:
        names = {name.removeprefix("-") for name in self.objectives}
        if len(names) < max(2, len(self.objectives)) or "trials" in names:
            raise UserError(
                "optimizer.objectives must name two or more different metrics of this game, as in [score,-steps], "
                "and not trials. `evaluate` shows the metrics."
            )
        if not 4 <= population <= MOST_POPULATION:
            raise UserError(f"optimizer nsga2 needs a population from 4 to {MOST_POPULATION:,}.")
        return NonDominatedSorting(space, population, tuple(self.objectives), self.crossover_rate, self.replays)
