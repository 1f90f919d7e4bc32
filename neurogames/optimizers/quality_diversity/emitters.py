"""Emitters propose the new genomes of a generation. These two use only a space's own operators."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from ribs.archives import ProximityArchive

from neurogames.encodings import Genomes, Space
from neurogames.optimizers.quality_diversity.grid import Grid
from neurogames.optimizers.replayed import first_genomes, offspring
from neurogames.types import Packed

Pending: TypeAlias = Any

_REMEMBERED_SHARE = 0.03
_MOST_REMEMBERED = 10_000


class Feedback(NamedTuple):
    """How an emitter's genomes did. Some `is_sound`; any other has zeros in place of a result that is not finite."""

    genomes: Genomes
    fitness: np.ndarray
    behaviours: np.ndarray
    is_sound: np.ndarray
    grid: Grid
    elites: Genomes


@dataclass(frozen=True)
class Emitter(ABC):
    """Its state is a dict of arrays, which a checkpoint holds as it is."""

    space: Space
    count: int

    def init(self, start: Genomes | None) -> Packed:
        return {"start": start and start.arrays()}

    @abstractmethod
    def ask(self, state: Packed, elites: Genomes, rng: np.random.Generator) -> tuple[Genomes, Pending]:
        """Returns `count` genomes, and whatever `tell` will need. At first there are no elites."""

    def tell(self, state: Packed, pending: Pending, feedback: Feedback, rng: np.random.Generator) -> Packed:
        return state


@dataclass(frozen=True)
class EliteBreeder(Emitter):
    """MAP-Elites (Mouret and Clune, 2015): every elite is as likely a parent as any other."""

    crossover_rate: float

    def ask(self, state: Packed, elites: Genomes, rng: np.random.Generator) -> tuple[Genomes, None]:
        if not len(elites):
            return first_genomes(self.space, state["start"] and self.space.load(state["start"]), self.count, rng), None
        mothers, fathers = (elites.take(rng.integers(len(elites), size=self.count)) for _ in range(2))
        return offspring(self.space, mothers, fathers, self.crossover_rate, rng), None


@dataclass(frozen=True)
class NoveltySeeker(EliteBreeder):
    """Novelty search (Lehman and Stanley, 2011): the most novel quarter of a generation are the next one's parents."""

    neighbours: int

    def ask(self, state: Packed, elites: Genomes, rng: np.random.Generator) -> tuple[Genomes, None]:
        return super().ask(state, self.space.load(state["parents"]) if "parents" in state else elites, rng)

    def tell(self, state: Packed, pending: None, feedback: Feedback, rng: np.random.Generator) -> Packed:
        sound = np.flatnonzero(feedback.is_sound)
        now = feedback.behaviours[sound]
        before = state.get("behaviours", now[:0])
        ranking = np.argsort(-self._novelty(*map(feedback.grid.scaled, (now, before))), kind="stable")
        remembered = np.concatenate([before, now[ranking[: 1 + int(_REMEMBERED_SHARE * len(now))]]])
        parents = feedback.genomes.take(sound[ranking[: 1 + len(now) // 4]])
        return state | {"parents": parents.arrays(), "behaviours": remembered[-_MOST_REMEMBERED:]}

    def _novelty(self, now: np.ndarray, before: np.ndarray) -> np.ndarray:
        """Each behaviour is among its own neighbours, at distance 0, so one more is asked for."""
        known = np.concatenate([before, now])
        archive = ProximityArchive(
            solution_dim=(), measure_dim=now.shape[1], k_neighbors=self.neighbours + 1, novelty_threshold=0
        )
        archive.add(np.zeros(len(known)), None, known)
        return np.asarray(archive.compute_novelty(now))
