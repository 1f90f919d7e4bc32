"""A fuzzy controller as plain data, and in words."""

from typing import NamedTuple

from neurogames.encodings.rulebooks import unshared, written

SHAPES = {"falls": 2, "rises": 2, "triangle": 3, "trapezoid": 4}
"""The number of corners of each."""
SELECTOR = "selector"


class FuzzyClass(NamedTuple):
    variable: str  # a sensor or an output
    name: str
    shape: str
    corners: tuple[float, ...]  # in rising order

    def __str__(self) -> str:
        return " ".join([self.shape, *map(written, self.corners)])


class Clause(NamedTuple):
    variable: str
    name: str
    is_negated: bool = False

    def __str__(self) -> str:
        return f"{self.variable} is not {self.name}" if self.is_negated else f"{self.variable} is {self.name}"


class Rule(NamedTuple):
    table: str  # SELECTOR, or a behaviour
    conditions: tuple[Clause, ...]
    conclusion: Clause  # the selector's has the variable SELECTOR, and a behaviour's name
    weight: float = 1.0

    def __str__(self) -> str:
        start = f"if {' and '.join(map(str, self.conditions))} then" if self.conditions else "always"
        end = self.conclusion.name if self.table == SELECTOR else self.conclusion
        return f"{start} {end}" if self.weight == 1 else f"{start} {end} with {written(self.weight)}"


class Controller(NamedTuple):
    sensors: tuple[FuzzyClass, ...]
    outputs: tuple[FuzzyClass, ...]
    behaviours: tuple[str, ...]
    rules: tuple[Rule, ...]

    def table(self, name: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.table == name]


def differences(before: Controller, after: Controller) -> list[str]:
    found = []
    tables = dict.fromkeys((SELECTOR, *before.behaviours, *after.behaviours))
    for table in tables:
        found += [f"{table}: {change}" for change in _rule_changes(before.table(table), after.table(table))]
    for sides in ((before.sensors, after.sensors), (before.outputs, after.outputs)):
        old, new = ({one[:2]: one for one in classes} for classes in sides)
        for key in old | new:
            if old.get(key) != new.get(key):
                found.append(f"{key[0]}: {_class_change(old.get(key), new.get(key))}")
    return found


def _rule_changes(before: list[Rule], after: list[Rule]) -> list[str]:
    """Pairs each rule with one about the same sensors and output, the most alike first."""
    gone, added = unshared(before, after)
    found = []
    reweighted = {_clauses(rule) for rule in added}
    for rule in sorted(gone, key=lambda rule: _clauses(rule) not in reweighted):
        alike = [other for other in added if _subjects(other) == _subjects(rule)]
        if not alike:
            found.append(f'"{rule}" is gone.')
            continue
        added.remove(other := max(alike, key=lambda one: len({*_clauses(one)} & {*_clauses(rule)})))
        if not other.weight:
            found.append(f'"{rule}" is switched off.')
        elif _clauses(other) == _clauses(rule):
            verb = "less" if other.weight < rule.weight else "more"
            weights = f"{written(other.weight)} instead of {written(rule.weight)}"
            found.append(f'"{rule._replace(weight=1)}" counts {verb}: {weights}.')
        else:
            found.append(f'"{rule}" has become "{other}".')
    return found + [f'"{rule}" is new.' for rule in added]


def _clauses(rule: Rule) -> tuple[Clause, ...]:
    return *rule.conditions, rule.conclusion


def _subjects(rule: Rule) -> list[str]:
    return [clause.variable for clause in _clauses(rule)]


def _class_change(old: FuzzyClass | None, new: FuzzyClass | None) -> str:
    if old is None or new is None:
        one = old or new
        assert one is not None
        return f"the class {one.name} ({one}) is {'gone' if old else 'new'}."
    return f"{new.name} now means {_meaning(new)}; it was {_meaning(old)}."


def _meaning(one: FuzzyClass) -> str:
    first, second, *_ = corners = [*map(written, one.corners)]
    if one.shape == "falls":
        return f"below {first}, fading out at {second}"
    if one.shape == "rises":
        return f"above {second}, fading out at {first}"
    middle = f"about {second}" if one.shape == "triangle" else f"{second} to {corners[2]}"
    return f"{middle}, fading out at {first} and {corners[-1]}"
