"""Sets of scorers as genomes, with their mutation and crossover.

A scorer is a row of slots. Each holds a consideration and four numbers, of which the consideration uses some.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.sims.agenda import Agenda, Consideration

THRESHOLD, RANK, BONUS, MULTIPLIER = range(4)
NEUTRAL = (0.0, 0.0, 0.0, 1.0)
HIGHEST_RANK = 9
EMPTY = -1
ALWAYS = Consideration("BonusTuning", "", "at_least", "")
"""Every game has this one, which is always met."""
_MOST_SWAPPED = 3


class Variable(NamedTuple):
    name: str
    place: int
    is_whole: bool = False


class Slot(NamedTuple):
    consideration: Consideration
    values: tuple[float, ...] = NEUTRAL


Scorers = dict[str, list[Slot]]
"""By task."""


def variables(one: Consideration) -> tuple[Variable, ...]:
    if one == ALWAYS:
        return Variable("bonusToSet", BONUS), Variable("rankToSet", RANK, True)
    if one.test == "slope":
        return (Variable("bonusPerUnit", BONUS),)
    return (
        Variable("minimum" if one.test == "at_least" else "maximum", THRESHOLD, one.is_whole),
        Variable("rankIfMet", RANK, True),
        Variable("bonusIfMet", BONUS),
        Variable("multiplierIfMet", MULTIPLIER),
    )


def all_considerations(agenda: Agenda) -> tuple[Consideration, ...]:
    return ALWAYS, *agenda.considerations


@dataclass(frozen=True)
class ScorerSpace:
    """`which` [tasks, slots] has indices of considerations, or EMPTY; `values` has each slot's numbers."""

    kind: ClassVar[str] = "rules"
    agenda: Agenda
    slots: int
    written: tuple[tuple[Slot, ...], ...]  # individual zero, by task

    @property
    def size(self) -> int:
        """The numbers in one genome, which limit the population."""
        return len(self.agenda.options) * self.slots * 8

    def genome(self, scorers: Iterable[Iterable[Slot]]) -> FixedShapeGenomes:
        shape, known = (1, len(self.agenda.tasks), self.slots), all_considerations(self.agenda)
        which, values = np.full(shape, EMPTY, np.int16), np.tile(np.array(NEUTRAL, np.float32), (*shape, 1))
        for task, scorer in enumerate(scorers):
            for place, slot in enumerate(scorer):
                which[0, task, place], values[0, task, place] = known.index(slot.consideration), slot.values
        return FixedShapeGenomes({"which": which, "values": values})

    def scorers(self, genomes: FixedShapeGenomes, index: int = 0) -> Scorers:
        known = all_considerations(self.agenda)
        rows = zip(self.agenda.tasks, *(genomes.leaves[name][index].tolist() for name in _LEAVES), strict=True)
        return {
            task: [Slot(known[one], tuple(own)) for one, own in zip(which, values, strict=True) if one != EMPTY]
            for task, which, values in rows
        }

    def load(self, arrays: Mapping[str, np.ndarray]) -> FixedShapeGenomes:
        shape = len(self.agenda.tasks), self.slots
        genomes = FixedShapeGenomes.checked(arrays, {"which": (shape, np.int16), "values": ((*shape, 4), np.float32)})
        if not ((arrays["which"] >= EMPTY) & (arrays["which"] <= len(self.agenda.considerations))).all():
            raise ValueError("it names considerations that the game does not have")
        return genomes

    def lengths(self, genomes: FixedShapeGenomes) -> np.ndarray:
        return (genomes.leaves["which"] != EMPTY).sum(axis=(1, 2))

    def fresh(self, count: int, rng: np.random.Generator) -> FixedShapeGenomes:
        """Returns individual zero, which has the written rules, and mutants of it."""
        zero = self.genome(self.written)
        return zero.join(self.mutate(zero.take([0] * (count - 1)), rng)).take(np.arange(count))

    def mutate(
        self, genomes: FixedShapeGenomes, rng: np.random.Generator, rate: float | None = None
    ) -> FixedShapeGenomes:
        """A genome mutates with the chance `rate`: once, and then once more for as long as a coin shows heads."""
        chance = 1.0 if rate is None else rate

        def mutant(scorers: Scorers) -> Scorers:
            for _ in range(rng.geometric(0.5) if rng.random() < chance else 0):
                task = self.agenda.tasks[rng.integers(len(scorers))]
                self._mutate_scorer(task, scorers[task], rng)
            return scorers

        return self._population([mutant(self.scorers(genomes, index)) for index in range(len(genomes))])

    def _mutate_scorer(self, task: str, scorer: list[Slot], rng: np.random.Generator) -> None:
        way = rng.choice(["add", "remove", "change"], p=[0.3, 0.2, 0.5]) if scorer else "add"
        if way == "add" and len(scorer) < self.slots:
            option = next(option for option in self.agenda.options if option.task == task)
            apt = [one for one in all_considerations(self.agenda) if one.feature(option) is not None]
            scorer.append(_new_slot(apt[rng.integers(len(apt))], rng))
        elif way == "remove":
            del scorer[rng.integers(len(scorer))]
        else:
            place = rng.integers(len(scorer))
            own = variables(scorer[place].consideration)
            scorer[place] = _changed(scorer[place], own[rng.integers(len(own))], rng)

    def crossover(
        self, mothers: FixedShapeGenomes, fathers: FixedShapeGenomes, rng: np.random.Generator
    ) -> FixedShapeGenomes:
        """Swaps a few considerations in which the two parents of each pair differ."""
        children: list[Scorers] = []
        for index in range(len(mothers)):
            pair = self.scorers(mothers, index), self.scorers(fathers, index)
            unlike = [
                (task, one)
                for task in self.agenda.tasks
                for one in dict.fromkeys(slot.consideration for slot in pair[0][task] + pair[1][task])
                if _slots_of(pair[0][task], one) != _slots_of(pair[1][task], one)
            ]
            for place in rng.permutation(len(unlike))[: rng.integers(_MOST_SWAPPED) + 1]:
                task, one = unlike[place]
                given = [_slots_of(parent[task], one) for parent in pair]
                for parent, taken in zip(pair, given[::-1], strict=True):
                    parent[task] = [*(slot for slot in parent[task] if slot.consideration != one), *taken][: self.slots]
            children += pair
        return self._population(children)

    def _population(self, members: list[Scorers]) -> FixedShapeGenomes:
        genomes = [self.genome(()).take([]), *(self.genome(member.values()) for member in members)]
        return FixedShapeGenomes({name: np.concatenate([one.leaves[name] for one in genomes]) for name in _LEAVES})


_LEAVES = ("which", "values")


def _slots_of(scorer: list[Slot], one: Consideration) -> list[Slot]:
    return [slot for slot in scorer if slot.consideration == one]


def _new_slot(one: Consideration, rng: np.random.Generator) -> Slot:
    """Makes a consideration with a threshold anywhere in its range, and one effect."""
    threshold = (
        rng.integers(int(one.low), int(one.high) + 1) if one.is_whole else _rounded(rng.uniform(one.low, one.high), one)
    )
    has_threshold = any(variable.place == THRESHOLD for variable in variables(one))
    effects = [variable for variable in variables(one) if variable.place in (BONUS, MULTIPLIER)]
    slot = Slot(one, (float(threshold) * has_threshold, *NEUTRAL[1:]))
    return _changed(slot, effects[rng.integers(len(effects))], rng)


def _changed(slot: Slot, variable: Variable, rng: np.random.Generator) -> Slot:
    one, values, noise = slot.consideration, list(slot.values), rng.normal()
    value, span = values[variable.place], one.high - one.low
    if variable.place == RANK:
        value = np.clip(value + np.sign(noise), 0, HIGHEST_RANK)
    elif variable.place == THRESHOLD:
        change = np.sign(noise) * np.ceil(abs(noise) * span / 6) if variable.is_whole else noise * span / 6
        value = np.clip(value + change, min(value, one.low), max(value, one.high))
    elif variable.place == MULTIPLIER:
        value = 0.0 if value and rng.random() < 0.15 else np.clip((value or 0.3) * np.exp(0.7 * noise), 0.01, 100)
    else:
        usual = 1 / span if one.test == "slope" else 1.0
        value = np.clip(value + 0.5 * noise * max(abs(value), usual), -1e6, 1e6)
    values[variable.place] = (
        float(value) if variable.is_whole else _rounded(value, one if variable.place == THRESHOLD else ALWAYS)
    )
    return slot._replace(values=tuple(values))


def _rounded(value: float, within: Consideration) -> float:
    """Rounds to two digits for the reader's sake, and to more where the range is narrow beside its ends."""
    narrowness = max(abs(within.low), abs(within.high)) / (within.high - within.low)
    digits = 2 + max(math.ceil(math.log10(narrowness)), 0)
    return float(np.float32(f"{value:.{digits}g}"))
