"""What the encodings share whose genomes people write and read as text."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Encoding, EncodingSpec, SeatIO
from neurogames.errors import UserError
from neurogames.files.text import plainly_spaced, read_text
from neurogames.settings import setting
from neurogames.types import Json, OwnGenomes

SHIPPED = Path(__file__).parent.parent / "rulebooks"
"""Each game's hand-written one, under the game's name."""
LARGEST_NUMBER = 1e9
_Line = TypeVar("_Line")


@dataclass(frozen=True)
class Rulebook(Encoding):
    is_network: ClassVar[bool] = False
    text_format: ClassVar[str]

    @property
    @abstractmethod
    def initial_genome(self) -> FixedShapeGenomes:
        """The genome of the file that it was made from."""

    @abstractmethod
    def text(self, genome: OwnGenomes) -> str:
        """Returns the file of a population of one."""

    @abstractmethod
    def changes(self, before: str, after: str) -> list[str]:
        """Returns what sets two files apart, in sentences."""

    def summary(self, genome: OwnGenomes, io: SeatIO) -> Json:
        return {"changes": self.changes(self.text(self.initial_genome), self.text(genome))}

    def inherited(self, arrays: Mapping[str, np.ndarray], text: Mapping[str, str]) -> None:
        """Checks that the champion's rules are those of `encoding.file`, from which the search starts anyway."""
        if self.text_format not in text:
            raise ValueError(f"that has no rules in {self.text_format.upper()}")
        if self.changes(text[self.text_format], self.text(self.initial_genome)):
            raise UserError("init= and encoding.file= name different rules to start from. Leave out one of them.")


@dataclass(frozen=True)
class RulebookSettings(EncodingSpec):
    format: ClassVar[str]
    what: ClassVar[str]
    """What messages call such a file."""

    file: str | None = setting(None, "the rules to start from; if unset, those that come with the game")

    def self_contained(self) -> Self:
        """Puts the file's text in place of its path, so that a run outlives the file."""
        return replace(self, file=self.file and self.source("")[0])

    def source(self, sim: str) -> tuple[str, str]:
        """Returns the text, and how errors refer to it. `file` is a path, or the text itself."""
        if self.file and "\n" in self.file:
            return self.file, f"the {self.what}"
        path = self.file or SHIPPED / f"{sim}.{self.format}"
        if not (self.file or Path(path).exists()):
            raise UserError(f"{sim} comes with no {self.what}. Write one, and name it with file= or encoding.file=.")
        return plainly_spaced(read_text(path, self.what)).rstrip() + "\n", str(self.file or f"the {self.what} of {sim}")

    def for_game(self, sim: str) -> Self:
        """Stores the text of the game's own file, which may change in a later release."""
        return replace(self, file=self.source(sim)[0])

    def starting_from(self, champion_text: str) -> dict[str, Any]:
        """Rules are handed on as text, which keeps its meaning when the game gains considerations."""
        return {"file": champion_text}

    def initial_baseline(self, sim: str) -> str | None:
        """Returns the name under which the starting rules are tested as a baseline, if they need one.

        The rules that come with the game are among its baselines already.
        """
        has_one = (SHIPPED / f"{sim}.{self.format}").exists()
        is_the_games_own = has_one and self.source(sim)[0] == replace(self, file=None).source(sim)[0]
        return None if is_the_games_own else "first rules"

    @abstractmethod
    def build(self, io: SeatIO) -> Rulebook: ...


def unshared(before: list[_Line], after: list[_Line]) -> tuple[list[_Line], list[_Line]]:
    """Returns what only the first has, and what only the second has. Repeats count."""
    gone: list[_Line] = []
    added = list(after)
    for line in before:
        (added.remove if line in added else gone.append)(line)
    return gone, added


def mistake(source: str, line: int, problem: object) -> UserError:
    return UserError(f"{source}, line {line}: {problem}")


def number(text: str) -> float | None:
    """Returns the value of a plain number of a sane size, and None for any other text."""
    try:
        value = float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if abs(value) <= LARGEST_NUMBER else None


def written(value: float) -> str:
    """Returns the shortest text that reads back as the same float32."""
    return np.format_float_positional(np.float32(value) + np.float32(0), trim="-")
