"""The players that a run holds besides its champion: each generation's best, and each member of its archive."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from neurogames.errors import UserError
from neurogames.records import archive
from neurogames.records.folder import RunFolder
from neurogames.settings import Spec, setting

if TYPE_CHECKING:
    from neurogames.encodings import Genomes, Space


@dataclass(frozen=True)
class Pick(Spec):
    """Which of a run's players is meant. With nothing set, it is the champion."""

    generation: int | None = setting(None, "the best of this generation in the run's history", low=1)
    cell: int | None = setting(None, "the elite in this cell of the run's map", low=0)
    member: int | None = setting(None, "the one at this place in the run's archive, from 0", low=0)

    def __post_init__(self) -> None:
        if len(given := self.given()) > 1:
            raise UserError(f"a run's player is picked by {' or by '.join(given)}, not by both.")

    def given(self) -> dict[str, int]:
        return {name: value for name, value in self.as_dict().items() if value is not None}

    def file(self, folder: RunFolder) -> Path:
        """Returns the file that holds the player."""
        if self.generation:
            if self.generation not in (history := folder.history()):
                nearest = _nearest(self.generation, list(history))
                raise UserError(f"the history of {folder.path} has no generation {self.generation}. {nearest}")
            return history[self.generation]
        if self.given() and not folder.archive.exists():
            raise UserError(f"{folder.path} has no archive. Optimizers such as map_elites, cma_mae and nsga2 keep one.")
        return folder.archive if self.given() else folder.champion

    def genome(self, folder: RunFolder, space: "Space") -> "Genomes":
        """Returns the player's genome, as a population of one."""
        with archive.unpacking(file := self.file(folder)):
            stored = archive.load(file)
            if file != folder.archive:
                return space.load(stored["genome"])
            ((name, wanted),) = self.given().items()
            if name == "cell" and "cell" not in stored["measures"]:
                raise UserError(f"the archive of {folder.path} has no cells. Pick one of its players with member=.")
            known = stored["measures"]["cell"].tolist() if name == "cell" else list(range(len(stored["fitness"])))
            if wanted not in known:
                raise UserError(f"the archive of {folder.path} has no {name} {wanted}. {_nearest(wanted, known)}")
            return space.load(stored["genomes"]).take([known.index(wanted)])


CHAMPION = Pick()


def _nearest(wanted: int, known: list[int]) -> str:
    nearest = sorted(sorted(known, key=lambda number: abs(number - wanted))[:4])
    return f"The nearest are {', '.join(map(str, nearest))}." if nearest else "It is empty."
