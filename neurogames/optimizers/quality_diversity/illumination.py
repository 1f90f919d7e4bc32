"""The loop that all quality diversity shares: an emitter proposes genomes, and the best of each style keeps its cell.

Games are noisy, so one good result takes no cell. It makes a genome a challenger, which is played again on fresh
episodes for as long as its mean beats the elite of its cell, and takes the cell after enough such trials. Elites are
played some more times, those with the fewest trials first, and move if their mean behaviour does.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.encodings import Genomes, Space
from neurogames.keys import host_rng
from neurogames.optimizers.contract import Archive, Optimizer, Outcome
from neurogames.optimizers.quality_diversity.emitters import Emitter, Feedback, Pending
from neurogames.optimizers.quality_diversity.grid import Grid
from neurogames.optimizers.replayed import Contenders, results_in
from neurogames.types import Json, Packed

_CHALLENGERS_SHARE = 0.75
"""Of a generation's replays, at most."""
_TRIALS_TO_SETTLE = 3
"""An elite with so many times a challenger's trials is settled: it is played no more, and so stays in its cell."""
_CANDIDATES = 4


class State(NamedTuple):
    elites: Contenders
    challengers: Contenders
    grid: Grid | None  # until a genome has had a finite result
    emitter: Packed
    pending: Pending = None  # the emitter's, from `ask` to `tell`


@dataclass(frozen=True)
class Illumination(Optimizer):
    """A generation is the emitter's genomes, then the challengers, and then elites until it is full."""

    space: Space
    population: int
    emitter: Emitter
    descriptors: tuple[str, ...]
    cells: int
    ranges: np.ndarray | None  # None if the map grows to fit
    trials: int  # with 0, a genome's first result counts

    def measure_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.descriptors, "score"]))

    def init(self, key: Array, start: Genomes | None = None) -> State:
        nobody = Contenders.none(self.space, len(self.measure_names()))
        grid = None if self.ranges is None else Grid(self.cells, self.ranges)
        return State(nobody, nobody, grid, self.emitter.init(start))

    def ask(self, state: State, key: Array) -> tuple[Genomes, State]:
        genomes, pending = self.emitter.ask(state.emitter, self._best(state).genomes, host_rng(key))
        for more in (state.challengers.genomes, state.elites.genomes.take(self._elites_to_replay(state))):
            genomes = genomes.join(more) if len(more) else genomes
        # Until there are enough to replay, repeats keep the size of a generation, and so its compiled program.
        return genomes.take(np.resize(np.arange(len(genomes)), self.population)), state._replace(pending=pending)

    def _elites_to_replay(self, state: State) -> np.ndarray:
        room = self.population - self.emitter.count - len(state.challengers)
        order = np.lexsort((-state.elites.fitness, state.elites.trials))
        return order[state.elites.trials[order] < _TRIALS_TO_SETTLE * self.trials][:room]

    def tell(self, state: State, genomes: Genomes, outcome: Outcome, key: Array) -> State:
        replayed, rng = self._elites_to_replay(state), host_rng(key)
        ends = np.cumsum([self.emitter.count, len(state.challengers), len(replayed)])
        of_new, of_challengers, of_elites, _ = np.split(results_in(outcome, self.measure_names()), ends)
        new = Contenders.new(genomes.take(np.arange(self.emitter.count)), of_new)
        challengers = state.challengers.replayed(np.arange(len(state.challengers)), of_challengers).join(new).sound()
        elites = state.elites.replayed(replayed, of_elites).sound()
        if not len(elites) + len(challengers):
            return state._replace(elites=elites, challengers=challengers)
        is_proven = challengers.trials >= self.trials
        elites, challengers = elites.join(challengers.where(is_proven)), challengers.where(~is_proven)
        grid = self._fitted(state.grid, elites if len(elites) else challengers)
        elites = self._kept(elites, grid)
        state = State(elites, self._promising(challengers, elites, grid, rng), grid, state.emitter, state.pending)
        return state._replace(emitter=self._told_emitter(state, new, rng))

    def _behaviours(self, contenders: Contenders) -> np.ndarray:
        return contenders.results[:, 1 : 1 + len(self.descriptors)]

    def _fitted(self, grid: Grid | None, contenders: Contenders) -> Grid:
        if grid is None:
            return Grid.around(self.cells, self._behaviours(contenders))
        return grid.grown(self._behaviours(contenders)) if self.ranges is None else grid

    def _kept(self, elites: Contenders, grid: Grid) -> Contenders:
        """Keeps each cell's best, and its best settled elite too, who takes over again if the other moves away."""
        settled = np.flatnonzero(elites.trials >= _TRIALS_TO_SETTLE * self.trials)
        fitness, behaviours = elites.fitness, self._behaviours(elites)
        best = grid.elites(fitness, behaviours)
        if len(settled) < len(elites):
            best = np.union1d(best, settled[grid.elites(fitness[settled], behaviours[settled])])
        return elites.take(best)

    def _promising(
        self, challengers: Contenders, elites: Contenders, grid: Grid, rng: np.random.Generator
    ) -> Contenders:
        """Keeps the best challenger for each cell, if it leads there. Those with more trials come first."""
        challengers = challengers.take(grid.elites(challengers.fitness, self._behaviours(challengers)))
        to_beat = np.full(grid.size, -np.inf)
        np.maximum.at(to_beat, grid.cells_of(self._behaviours(elites)), elites.fitness)
        leads = challengers.fitness - to_beat[grid.cells_of(self._behaviours(challengers))]
        order = np.lexsort((rng.random(len(leads)), -leads, -challengers.trials))
        room = int(_CHALLENGERS_SHARE * (self.population - self.emitter.count))
        return challengers.take(order[leads[order] > 0][:room])

    def _told_emitter(self, state: State, new: Contenders, rng: np.random.Generator) -> Packed:
        is_sound = np.isfinite(new.results).all(axis=1)
        if state.grid is None or not is_sound.any():
            return state.emitter
        new = Contenders.new(new.genomes, np.where(is_sound[:, None], new.results, 0.0))
        feedback = Feedback(
            new.genomes, new.fitness, self._behaviours(new), is_sound, state.grid, self._best(state).genomes
        )
        return self.emitter.tell(state.emitter, state.pending, feedback, rng)

    def _best(self, state: State) -> Contenders:
        """Returns the elites; or in the first generations, before any is proven, the challengers."""
        return state.elites if len(state.elites) else state.challengers

    def candidates(self, state: State, finalists: Genomes) -> Genomes:
        fittest = np.argsort(-state.elites.fitness, kind="stable")[:_CANDIDATES]
        return state.elites.genomes.take(fittest).join(finalists) if len(fittest) else finalists

    def archive(self, state: State) -> Archive | None:
        best = self._best(state)
        if state.grid is None or not len(best):
            return None
        best = best.take(state.grid.elites(best.fitness, self._behaviours(best)))
        cells = state.grid.cells_of(self._behaviours(best))
        low, high = state.grid.bounds(cells)
        measures = dict(zip(self.measure_names(), best.results[:, 1:].T, strict=True))
        measures |= {"cell": cells, "cell_low": low, "cell_high": high, "trials": best.trials}
        return Archive(best.genomes, best.fitness, measures, self.descriptors)

    def report_after_tell(self, state: State) -> Json:
        return {"cells": len(set(state.grid.cells_of(self._behaviours(state.elites)))) if state.grid else 0}

    def pack(self, state: State) -> Packed:
        contenders = {"elites": state.elites.pack(), "challengers": state.challengers.pack()}
        return contenders | {"ranges": state.grid and state.grid.ranges, "emitter": state.emitter}

    def unpack(self, packed: Packed) -> State:
        elites, challengers = (Contenders.unpack(packed[name], self.space) for name in ("elites", "challengers"))
        grid = None if packed["ranges"] is None else Grid(self.cells, packed["ranges"])
        return State(elites, challengers, grid, packed["emitter"])
