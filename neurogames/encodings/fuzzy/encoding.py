"""A fuzzy controller as an encoding. A genome holds the changes to a hand-written one."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import jax
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import SeatIO
from neurogames.encodings.fuzzy import files
from neurogames.encodings.fuzzy.controller import SELECTOR, Clause, Controller, FuzzyClass, Rule, differences
from neurogames.encodings.fuzzy.engine import Tables, infer, tabulate
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.encodings.rulebooks import Rulebook, RulebookSettings
from neurogames.settings import setting
from neurogames.types import Memory

_CORNER_STEPS, _WEIGHT_STEP = 20, 0.1
"""Changes come in round steps, so that the file stays readable and slight ones are none."""


class FuzzyFigure(NamedTuple):
    system: "FuzzySystem"
    genome: FixedShapeGenomes


@dataclass(frozen=True)
class FuzzySystem(Rulebook):
    """A corner moves in units of its class's width, and a clause's class to its neighbours in the file."""

    text_format: ClassVar[str] = "yaml"
    size_names: ClassVar[tuple[str, str]] = ("rules", "conditions")

    vocabulary: SeatIO
    written: Controller
    rule_scale: float

    @cached_property
    def space(self) -> RealSpace:
        controller = self.written
        corners = sum(len(one.corners) for one in (*controller.sensors, *controller.outputs))
        clauses = sum(len(rule.conditions) + 1 for rule in controller.rules)
        leaves = (
            Leaf("corners", (corners,), scale=0.5, low=-100, high=100, known=True),
            Leaf("weights", (len(controller.rules),), scale=0.5, low=-1, high=1, known=True),
            Leaf("clauses", (clauses,), scale=self.rule_scale or 1, low=-100, high=100, known=True),
        )
        return RealSpace(leaves)

    @property
    def initial_genome(self) -> FixedShapeGenomes:
        return self.space.genomes(np.zeros((1, self.space.size)))

    @cached_property
    def _choices(self) -> dict[tuple[str, bool], list[str]]:
        """The names that a clause can have, by its variable and whether it is a conclusion."""
        choices = {(SELECTOR, True): list(self.written.behaviours)}
        for is_conclusion, classes in ((False, self.written.sensors), (True, self.written.outputs)):
            for one in classes:
                choices.setdefault((one.variable, is_conclusion), []).append(one.name)
        return choices

    def controller(self, genomes: FixedShapeGenomes, index: int = 0) -> Controller:
        corners, weights, clauses = (iter(genomes.leaves[leaf.name][index].tolist()) for leaf in self.space.leaves)

        def clause(old: Clause, is_conclusion: bool) -> Clause:
            if not (shift := round(next(clauses))) or not self.rule_scale:
                return old
            names = self._choices[old.variable, is_conclusion]
            return old._replace(name=names[min(max(names.index(old.name) + shift, 0), len(names) - 1)])

        def rule(old: Rule) -> Rule:
            weight = min(max(_stepped(old.weight, next(weights), _WEIGHT_STEP), 0), 1)
            conditions = tuple(clause(one, False) for one in old.conditions)
            return Rule(old.table, conditions, clause(old.conclusion, True), weight)

        sensors, outputs = (tuple(_moved(one, corners) for one in part) for part in self.written[:2])
        return Controller(sensors, outputs, self.written.behaviours, tuple(map(rule, self.written.rules)))

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> Tables:
        names = self.vocabulary.features, self.vocabulary.outputs
        tables = (tabulate(self.controller(genomes, index), *names) for index in range(len(genomes)))
        return Tables(*map(np.stack, zip(*tables, strict=True)))

    def run(self, params: Tables, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        """Runs the controller once. The hidden values are 1 for the behaviour in charge, and 0 for the others."""
        outputs, behaviour = (jax.vmap(infer, (None, 0)) if features.ndim > 1 else infer)(params, features)
        return outputs, [jax.nn.one_hot(behaviour, len(self.written.behaviours))], memory

    def size(self, genome: FixedShapeGenomes) -> tuple[int, int]:
        """Counts the rules and their conditions, without the rules that are switched off."""
        rules = [rule for rule in self.controller(genome).rules if rule.weight]
        return len(rules), sum(len(rule.conditions) for rule in rules)

    def text(self, genome: FixedShapeGenomes) -> str:
        return files.write(self.controller(genome))

    def changes(self, before: str, after: str) -> list[str]:
        return differences(*(files.read(text, "the controller", self.vocabulary) for text in (before, after)))

    def figure(self, genome: FixedShapeGenomes, io: SeatIO) -> FuzzyFigure:
        return FuzzyFigure(self, genome)


def _stepped(value: float, change: float, step: float) -> float:
    steps = round(change / step)
    return float(np.float32(round(value / step + steps) * step)) if steps else value


def _moved(one: FuzzyClass, changes: Iterator[float]) -> FuzzyClass:
    width = one.corners[-1] - one.corners[0]
    step = 10.0 ** round(math.log10(width / _CORNER_STEPS))
    corners = tuple(sorted(_stepped(corner, next(changes) * width, step) for corner in one.corners))
    return one._replace(corners=corners) if corners[0] < corners[-1] else one


@dataclass(frozen=True)
class Fuzzy(RulebookSettings):
    """A fuzzy controller from a YAML file. Its classes, and the classes and weights of its rules, evolve."""

    default_optimizer: ClassVar[str] = "sep_cma_es"
    optimizer_settings: ClassVar[Mapping[str, Any]] = {"sigma": 0.2}
    format: ClassVar[str] = FuzzySystem.text_format
    what: ClassVar[str] = "fuzzy controller"

    rule_scale: float = setting(
        0.6, "how readily a rule changes a class for its neighbour; 0 for never", low=0, high=10
    )

    def build(self, io: SeatIO) -> FuzzySystem:
        written = files.read(*self.source(io.sim), io)
        return FuzzySystem(io.input_count, io.output_count, io._replace(geometry=None), written, self.rule_scale)
