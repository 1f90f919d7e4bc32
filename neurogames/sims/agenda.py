"""What a game declares so that a utility AI can play it: its tasks, and what may be considered about them."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from neurogames.errors import UserError, quote, unknown

TESTS = ("at_least", "at_most", "slope")


class Option(NamedTuple):
    """One action, as a task done to a target."""

    task: str
    target: str = ""


class Consideration(NamedTuple):
    """Reads one feature. In its name, `{target}` stands for the option's target; without a target, it reads 0."""

    name: str
    reads: str
    test: Literal["at_least", "at_most", "slope"]
    means: str  # a phrase such as "the funds", for people to read
    low: float = 0.0  # the usual range of what it reads, in a file's units
    high: float = 1.0
    scale: float = 1.0  # a file's units for each of the feature's

    @property
    def is_whole(self) -> bool:
        """Whether its threshold is a whole number, as it is when `low` and `high` are."""
        return isinstance(self.low, int) and isinstance(self.high, int)

    def feature(self, option: Option) -> str | None:
        return None if "{target}" in self.reads and not option.target else self.reads.replace("{target}", option.target)


class Agenda(NamedTuple):
    options: tuple[Option, ...]  # one for each discrete action, in order
    considerations: tuple[Consideration, ...]

    @classmethod
    def of(cls, options: Sequence[Any], considerations: Sequence[Sequence[Any]]) -> "Agenda":
        """Builds an agenda from lists, as JSON keeps them. An option may be just a task's name."""
        made = (Option(one) if isinstance(one, str) else Option(*map(str, one)) for one in options)
        return cls(tuple(made), tuple(Consideration(*one) for one in considerations))

    @property
    def tasks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(option.task for option in self.options))

    def check(self, features: Sequence[str], actions: int) -> None:
        if len(self.options) != actions:
            raise UserError(f"the game's agenda needs an option for each of its {actions} actions.")
        for names in (self.tasks, [one.name for one in self.considerations]):
            for name in names:
                if not (isinstance(name, str) and name.isidentifier()):
                    raise UserError(f"the name of a task or a consideration is one word, not {quote(name)}.")
            if len({name.lower() for name in names}) < len(names):
                raise UserError("the game's agenda has two tasks or two considerations of one name.")
        for one in self.considerations:
            if one.test not in TESTS:
                raise unknown(f"test of {one.name}", str(one.test), TESTS)
            if not (one.low < one.high and one.scale > 0):
                raise UserError(f"the consideration {one.name} needs low below high, and a scale above 0.")
            for feature in {one.feature(option) for option in self.options} - {None, *features}:
                raise unknown(f"feature of {one.name}", str(feature), features)
