"""A run's past champions: a few winners of its validations, spread over the whole run."""

from dataclasses import dataclass

import numpy as np

from neurogames.encodings import Genomes, Space
from neurogames.training import matchmaking
from neurogames.types import Packed


@dataclass
class PastChampion:
    genome: Genomes  # a population of one
    generation: int
    mastery: float = matchmaking.UNKNOWN  # the population's recent score against it

    def pack(self) -> Packed:
        return {"genome": self.genome.arrays(), "generation": self.generation, "mastery": self.mastery}

    @classmethod
    def unpack(cls, packed: Packed, space: Space) -> "PastChampion":
        return cls(space.load(packed["genome"]), int(packed["generation"]), float(packed["mastery"]))


def with_newest(past: list[PastChampion], newest: PastChampion, most: int) -> list[PastChampion]:
    """Adds a champion. If there are then too many, it drops the older one whose loss leaves the shortest gap."""
    past = [*past, newest]
    if len(past) <= most:
        return past
    generations = np.array([0, *(champion.generation for champion in past)])
    dropped = int((generations[2:] - generations[:-2]).argmin())
    return past[:dropped] + past[dropped + 1 :]
