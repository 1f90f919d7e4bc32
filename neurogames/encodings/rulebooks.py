"""What the encodings share whose genomes people write and read as text."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Diagram, Encoding
from neurogames.errors import UserError
from neurogames.files.text import plainly_spaced, read_text
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.agenda import Agenda

SHIPPED = Path(__file__).parent.parent / "rulebooks"
"""Each game's hand-written one, under the game's name."""
LARGEST_NUMBER = 1e9
_Line = TypeVar("_Line")


class Vocabulary(NamedTuple):
    """The names that a rulebook for a seat may use."""

    sim: str
    features: tuple[str, ...]
    outputs: tuple[str, ...]
    agenda: Agenda | None = None

    @classmethod
    def of(cls, sim: Sim, seat: int) -> Self:
        return cls(sim.name, sim.seats[seat].features, sim.seats[seat].actions.names, sim.agenda(seat))


@dataclass(frozen=True)
class Rulebook(Encoding):
    is_network: ClassVar[bool] = False
    format: ClassVar[str]
    """Also the suffix of its files."""

    @property
    @abstractmethod
    def first(self) -> FixedShapeGenomes:
        """The genome of the file that it was made from."""

    @abstractmethod
    def text(self, genome: Any) -> str:
        """The file of a population of one."""

    @abstractmethod
    def changes(self, before: str, after: str) -> list[str]:
        """What sets two files apart, in sentences."""

    def changes_in(self, genome: Any) -> list[str]:
        """Since the file that it was made from."""
        return self.changes(self.text(self.first), self.text(genome))

    def graph(self, genome: Any) -> Diagram:
        raise UserError(f"this champion is a set of rules, not a network. Export it with format={self.format}.")


@dataclass(frozen=True)
class RulebookSettings:
    format: ClassVar[str]
    what: ClassVar[str]
    """What messages call such a file."""

    file: str | None = setting(None, "the rules to start from; if unset, those that come with the game")

    def self_contained(self) -> Self:
        """With the file's text in place of its path, so that a run outlives the file."""
        return replace(self, file=self.file and self.source("")[0])

    def source(self, sim: str) -> tuple[str, str]:
        """The text, and how errors refer to it. `file` is a path, or the text itself."""
        if self.file and "\n" in self.file:
            return self.file, f"the {self.what}"
        path = self.file or SHIPPED / f"{sim}.{self.format}"
        if not (self.file or Path(path).exists()):
            raise UserError(f"{sim} comes with no {self.what}. Write one, and name it with file= or encoding.file=.")
        return plainly_spaced(read_text(path, self.what)).rstrip() + "\n", str(self.file or f"the {self.what} of {sim}")

    def is_the_games_own(self, sim: str) -> bool:
        has_one = (SHIPPED / f"{sim}.{self.format}").exists()
        return has_one and self.source(sim)[0] == replace(self, file=None).source(sim)[0]

    @abstractmethod
    def build(self, vocabulary: Vocabulary) -> Rulebook: ...


def unshared(before: list[_Line], after: list[_Line]) -> tuple[list[_Line], list[_Line]]:
    """What only the first has, and what only the second has. Repeats count."""
    gone: list[_Line] = []
    added = list(after)
    for line in before:
        (added.remove if line in added else gone.append)(line)
    return gone, added


def mistake(source: str, line: int, problem: object) -> UserError:
    return UserError(f"{source}, line {line}: {problem}")


def number(text: str) -> float | None:
    """None unless it is a plain number of a sane size."""
    try:
        value = float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if abs(value) <= LARGEST_NUMBER else None


def written(value: float) -> str:
    """The shortest text that reads back as the same float32."""
    return np.format_float_positional(np.float32(value) + np.float32(0), trim="-")
