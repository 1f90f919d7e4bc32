"""Optimizers for a few noisy evaluations of a game's parameters, after Kunanusont and others (2017)."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from jax import Array

from neurogames.encodings import Genomes
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.choices import Choices
from neurogames.keys import host_rng
from neurogames.optimizers.contract import Optimizer, Outcome
from neurogames.types import Packed

State = dict[str, np.ndarray]


@dataclass(frozen=True)
class Tuner(Optimizer):
    """A search over a game's parameters. Its one candidate is the game that it recommends."""

    space: Choices

    @abstractmethod
    def generations(self, evaluations: int) -> int:
        """Returns how many generations spend this budget."""

    @abstractmethod
    def recommended(self, state: State) -> FixedShapeGenomes:
        """Returns the game that the search would settle on now, as a population of one."""

    def candidates(self, state: State, finalists: Genomes) -> Genomes:
        return self.recommended(state)

    def pack(self, state: State) -> Packed:
        return dict(state)

    def unpack(self, packed: Packed) -> State:
        return dict(packed)

    def _first_point(self, key: Array) -> np.ndarray:
        return host_rng(key).integers(self.space.sizes)


class HillClimber(Tuner):
    """Changes one gene, scores parent and child afresh, and keeps the child if it is no worse."""

    def generations(self, evaluations: int) -> int:
        return evaluations // 2

    def init(self, key: Array, start: Genomes | None = None) -> State:
        genes = len(self.space.sizes)
        return {"point": self._first_point(key), "chances": np.full(genes, 1 / genes)}

    def ask(self, state: State, key: Array) -> tuple[FixedShapeGenomes, State]:
        rng, genes = host_rng(key), np.arange(len(self.space.sizes))
        child = self.space.changed(state["point"], genes == rng.choice(genes, p=state["chances"]), rng)
        return self.space.genomes(np.stack([state["point"], child])), state

    def tell(self, state: State, genomes: FixedShapeGenomes, outcome: Outcome, key: Array) -> State:
        parent, child = outcome.fitness
        return state | {"point": self.space.points(genomes)[int(child >= parent)]}

    def recommended(self, state: State) -> FixedShapeGenomes:
        return self.space.genomes(state["point"])


class BiasedClimber(HillClimber):
    """First tries every value of each gene around its start, and then changes most the genes that mattered most.

    That survey is its first generation, and comes on top of the budget.
    """

    def generations(self, evaluations: int) -> int:
        return 1 + super().generations(evaluations)

    def init(self, key: Array, start: Genomes | None = None) -> State:
        return {"point": self._first_point(key)}

    def ask(self, state: State, key: Array) -> tuple[FixedShapeGenomes, State]:
        if "chances" in state:
            return super().ask(state, key)
        sizes, genes = self.space.sizes, np.arange(len(self.space.sizes))
        survey = [np.where(genes == gene, value, state["point"]) for gene in genes for value in range(sizes[gene])]
        return self.space.genomes(np.stack(survey)), state

    def tell(self, state: State, genomes: FixedShapeGenomes, outcome: Outcome, key: Array) -> State:
        if "chances" in state:
            return super().tell(state, genomes, outcome, key)
        spreads = np.array([part.std() for part in np.split(outcome.fitness, np.cumsum(self.space.sizes)[:-1])])
        # In units of their own spread, so that the softmax does not depend on the scale of the scores.
        weights = np.exp((spreads - spreads.max()) / max(spreads.std(), 1e-12))
        return state | {"chances": weights / weights.sum()}


@dataclass(frozen=True)
class NTupleBandit(Tuner):
    """Scores one game at a time, and moves to the neighbour for which its tables of means promise most.

    There is a table for each gene alone, and one for the whole genome.
    """

    neighbours: int = 10
    exploration: float = 1.0

    def generations(self, evaluations: int) -> int:
        return evaluations

    def init(self, key: Array, start: Genomes | None = None) -> State:
        point = self._first_point(key)
        return {"point": point, "tried": np.zeros((0, len(point)), np.int32), "scores": np.zeros(0)}

    def ask(self, state: State, key: Array) -> tuple[FixedShapeGenomes, State]:
        return self.space.genomes(state["point"]), state

    def tell(self, state: State, genomes: FixedShapeGenomes, outcome: Outcome, key: Array) -> State:
        rng, genes = host_rng(key), len(self.space.sizes)
        state = state | {
            "tried": np.concatenate([state["tried"], self.space.points(genomes)]),
            "scores": np.append(state["scores"], outcome.fitness),
        }
        marks = (rng.random((self.neighbours, genes)) < 0.5 / genes) | (
            np.arange(genes) == rng.integers(genes, size=(self.neighbours, 1))
        )
        around = [self.space.changed(state["point"], marked, rng) for marked in marks]
        return state | {"point": max(around, key=lambda point: sum(self._estimate(state, point)))}

    def _estimate(self, state: State, point: np.ndarray) -> tuple[float, float]:
        """Returns the mean of the tables' entries that have been seen, and the bonus for trying it."""
        alike = state["tried"] == point
        alike = np.column_stack([alike, alike.all(axis=1)])
        counts = alike.sum(axis=0)
        means = (state["scores"] @ alike)[counts > 0] / counts[counts > 0]
        bonus = self.exploration * np.mean(np.log(1 + len(alike)) / (counts + 0.1))
        return float(means.mean() if len(means) else state["scores"].mean()), float(bonus)

    def recommended(self, state: State) -> FixedShapeGenomes:
        return self.space.genomes(max(state["tried"], key=lambda point: self._estimate(state, point)[0]))


TUNERS: dict[str, type[Tuner]] = {"rmhc": HillClimber, "biased_rmhc": BiasedClimber, "ntbea": NTupleBandit}
