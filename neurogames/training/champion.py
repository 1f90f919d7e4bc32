"""What a run keeps of its search: the best genome on the validation episodes, and the optimizer's archive."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from neurogames.encodings import Genomes, Space
from neurogames.optimizers import Archive
from neurogames.records import archive
from neurogames.records.files import write_atomically
from neurogames.records.folder import RunFolder
from neurogames.records.json_text import with_nulls
from neurogames.training.evaluator import Evaluator, Rank, ValidationResult
from neurogames.types import Packed

_MOST_SIMPLIFICATIONS = 3


class Champion(NamedTuple):
    genome: Genomes  # a population of one
    validation: ValidationResult
    generation: int

    def pack(self) -> Packed:
        rank, score = self.validation
        return {
            "genome": self.genome.arrays(),
            "rank": with_nulls(rank),
            "validation": score,
            "generation": self.generation,
        }

    @classmethod
    def unpack(cls, packed: Packed, space: Space) -> "Champion":
        rank = tuple(-math.inf if part is None else part for part in packed["rank"])
        return cls(space.load(packed["genome"]), ValidationResult(rank, packed["validation"]), packed["generation"])

    def save(self, folder: RunFolder, header: Packed, texts: Mapping[str, str] | None = None) -> None:
        """Writes `champion.npz`, whose `header` says what it is a champion of, and beside it `texts`, by suffix."""
        archive.save(folder.champion, header | self.pack())
        for suffix, text in (texts or {}).items():
            write_atomically(folder.champion.with_suffix(suffix), text)


def save_archive(folder: RunFolder, header: Packed, generation: int, elites: Archive | None) -> None:
    """Writes `archive.npz`, if the optimizer has an archive."""
    if elites is not None:
        archive.save(folder.archive, header | {"generation": generation} | elites.pack())


class ChampionTracker:
    """Keeps a population's champion, whom the evaluator chooses."""

    def __init__(self, evaluator: Evaluator, space: Space) -> None:
        self._evaluator, self._space = evaluator, space
        self.champion: Champion | None = None

    def consider(self, candidates: Genomes, generation: int) -> Champion:
        """Validates the candidates, and returns the best one. It takes the title if it stands above the champion."""
        challengers, standings = self._contest(candidates, generation)
        best = max(range(len(challengers)), key=standings.__getitem__)
        if self.champion is None or standings[best] > standings[-1]:
            self.champion = challengers[best]
        return challengers[best]

    def _contest(self, candidates: Genomes, generation: int) -> tuple[list[Champion], list[Rank]]:
        """Validates the candidates. Returns them, and their standings followed by the champion's, if there is one."""
        results = self._evaluator.validate(candidates)
        challengers = [Champion(candidates.take([index]), result, generation) for index, result in enumerate(results)]
        contenders = [*challengers, self.champion] if self.champion else challengers
        ranks = [contender.validation.rank for contender in contenders]
        return challengers, self._evaluator.standings([contender.genome for contender in contenders], ranks)

    def replace(self, genome: Genomes, generation: int) -> Champion:
        """Makes the genome champion however it ranks."""
        self.champion = None
        return self.consider(genome, generation)

    def simplify(self, simplifications: Callable[[Genomes], Genomes | None]) -> None:
        """Replaces the champion with the smallest version of it that stands as high, for as long as there is one."""
        for _ in range(_MOST_SIMPLIFICATIONS):
            assert self.champion is not None
            if not (smaller := simplifications(self.champion.genome)):
                return
            versions, standings = self._contest(smaller, self.champion.generation)
            as_good = (
                version for version, standing in zip(versions, standings, strict=False) if standing >= standings[-1]
            )
            if (smallest := next(as_good, None)) is None:
                return
            self.champion = smallest

    def validate_again(self) -> None:
        """Scores the champion afresh, so that it holds no title on a score that today's game would not give it."""
        if self.champion:
            validation = self._evaluator.validate(self.champion.genome)[0]
            if not validation.is_close_to(self.champion.validation):
                self.champion = self.champion._replace(validation=validation)

    def pack(self) -> Packed | None:
        return self.champion.pack() if self.champion else None

    def unpack(self, packed: Packed | None) -> None:
        self.champion = Champion.unpack(packed, self._space) if packed else None
