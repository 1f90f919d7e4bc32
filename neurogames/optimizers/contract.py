"""What an optimizer must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from jax import Array

from neurogames.encodings import Genomes, Space
from neurogames.settings import Spec
from neurogames.types import Json, OwnGenomes, Packed

OptimizerState: TypeAlias = Any
"""Whatever an optimizer carries from one call to the next."""

EVERY_GENOME_KIND: tuple[str, ...] = ("reals", "graph", "integers", "trees", "rules")

_GREATEST_FITNESS = 1e300
"""So that a whole population's fitness can be summed."""


@dataclass(frozen=True)
class Outcome:
    """How a population did, as its optimizer is told."""

    raw_fitness: np.ndarray  # [population]; it may hold NaN or infinity
    measures: Mapping[str, np.ndarray] = field(default_factory=dict)  # each [population], and as raw as that
    parents: np.ndarray | None = None  # [pairs, 2], where a knockout has already decided who breeds
    observations: np.ndarray | None = None  # [3, features]: their count, sum and sum of squares, if they are normalized

    @property
    def failures(self) -> int:
        """How many genomes have a fitness that is not a finite number."""
        return int((~np.isfinite(self.raw_fitness)).sum())

    @property
    def fitness(self) -> np.ndarray:
        """The fitness [population], always finite: NaN and both infinities rank below everything else."""
        raw = np.asarray(self.raw_fitness, np.float64)
        finite = np.isfinite(raw)
        if not finite.any():
            return np.zeros(len(raw))
        raw = raw.clip(-_GREATEST_FITNESS, _GREATEST_FITNESS)
        worst = raw[finite].min()
        return np.where(finite, raw, worst - 0.01 * max(np.ptp(raw[finite]), abs(worst), 1e-6))

    def ranking(self, rng: np.random.Generator) -> np.ndarray:
        """Returns indices from best to worst, with ties in random order."""
        return np.lexsort((rng.random(len(self.raw_fitness)), -self.fitness))


class Archive(NamedTuple):
    """The genomes that an optimizer offers as its result beside the champion, such as a map of elites or a front."""

    genomes: Genomes
    fitness: np.ndarray  # [members]
    measures: Mapping[str, np.ndarray]  # each starts with [members]; an optimizer may add its own, such as a cell
    axes: tuple[str, ...] = ()  # the measures in which its members differ, by which the report lays them out

    def pack(self) -> Packed:
        measures = {name: np.asarray(values) for name, values in self.measures.items()}
        members = {"genomes": self.genomes.arrays(), "fitness": np.asarray(self.fitness), "measures": measures}
        return members | {"axes": list(self.axes)}

    @classmethod
    def unpack(cls, packed: Packed, space: Space) -> "Archive":
        """Returns the archive that `pack` gave, or that a run's `archive.npz` holds."""
        return cls(space.load(packed["genomes"]), packed["fitness"], packed["measures"], tuple(packed.get("axes", ())))


class Optimizer(ABC):
    """Proposes genomes and learns from their outcome.

    All randomness comes from the keys. A call may change the state in place: use only the one it returns.
    """

    @abstractmethod
    def init(self, key: Array, start: OwnGenomes = None) -> OptimizerState:
        """Returns the first state. With `start`, a population of one, the search begins around that genome."""

    @abstractmethod
    def ask(self, state: OptimizerState, key: Array) -> tuple[Genomes, OptimizerState]:
        """Returns the genomes to evaluate, and the state."""

    @abstractmethod
    def tell(self, state: OptimizerState, genomes: OwnGenomes, outcome: Outcome, key: Array) -> OptimizerState:
        """Returns the state after learning the `outcome` of the `genomes` that `ask` gave."""

    @abstractmethod
    def pack(self, state: OptimizerState) -> Packed:
        """Returns the state between generations, as nested dicts of arrays and JSON values. It changes nothing."""

    @abstractmethod
    def unpack(self, packed: Packed) -> OptimizerState:
        """Returns the state that `pack` was given, so that the search goes on exactly."""

    def measure_names(self) -> tuple[str, ...]:
        """Returns the names that `Outcome.measures` must have: any of `score`, `fitness` and the task's metrics.

        Each is taken over a candidate's training games. A score keeps its own sign, even where it is a cost.
        """
        return ()

    def candidates(self, state: OptimizerState, finalists: Genomes) -> Genomes:
        """Returns the genomes from which validation may pick a new champion. Of equals, the first is picked.

        `finalists` are the fittest few of the last generation, the best first.
        """
        return finalists

    def archive(self, state: OptimizerState) -> Archive | None:
        """Returns what the run saves as `archive.npz` with each checkpoint, or None if there is nothing."""
        return None

    def report(self, state: OptimizerState) -> Json:
        """Returns JSON values about the generation just asked for, for `metrics.jsonl`. It comes before `tell`."""
        return {}

    def report_after_tell(self, state: OptimizerState) -> Json:
        """Returns more JSON values for the same line, once the outcome is known, such as an archive's coverage."""
        return {}


class SettingsFile(NamedTuple):
    """What a file of an optimizer's settings says."""

    settings: dict[str, Any]  # by their dotted names
    shape: tuple[int | None, int | None]  # the inputs and the outputs that it expects


@dataclass(frozen=True)
class MethodSpec(Spec):
    """What `optimizer=` can name: the settings of an optimizer or of a learner, written `optimizer.key=value`."""

    family: ClassVar[str] = ""
    """What kind of method it is, for a comparison to say, as in "an evolution strategy (ES)"."""
    genome_kinds: ClassVar[tuple[str, ...]] = ("reals",)
    """The kinds of genome that it can search among: "reals", "graph", "integers", "trees" or "rules"."""
    implied_settings: ClassVar[Mapping[str, Any]] = {}
    """Other settings that suit it, over the preset's. Those that the task or the encoding lacks are left out."""
    implied_by_preset: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """More of those, by the name of the preset."""
    imitates_teacher: ClassVar[bool] = False
    """Whether it can start from the games of `task.teacher`."""
    samples_in_mirrored_pairs: ClassVar[bool] = False
    """Whether the second half of its population mirrors the first about the mean, as `task.duels` needs."""
    knockout_kinds: ClassVar[tuple[str, ...]] = ()
    """The kinds of genome for which it breeds from `Outcome.parents`, as `task.knockout` needs."""
    settings_file_field: ClassVar[str | None] = None
    """The setting that names a file for `read_settings_file`, if it has one."""

    @classmethod
    def read_settings_file(cls, path: str) -> SettingsFile:
        """Returns what the file of its `settings_file_field` stands for."""
        raise NotImplementedError


@dataclass(frozen=True)
class OptimizerSpec(MethodSpec, ABC):
    """The settings of an ask/tell optimizer."""

    @abstractmethod
    def build(self, space: Any, population: int) -> Optimizer:
        """Returns an optimizer of `population` genomes from `space`, which is of one of its `genome_kinds`."""
