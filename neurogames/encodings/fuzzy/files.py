"""Fuzzy controllers in YAML. Names and words ignore letter case."""

import itertools
import re
from collections.abc import Iterable, Sequence

import numpy as np
import yaml

from neurogames.encodings.contract import SeatIO
from neurogames.encodings.fuzzy.controller import SELECTOR, SHAPES, Clause, Controller, FuzzyClass, Rule
from neurogames.encodings.rulebooks import mistake, number
from neurogames.errors import UserError, quote, unknown
from neurogames.files.yaml import compose, to_yaml

MAX_RULES, MAX_CLASSES, MAX_CONDITIONS = 500, 500, 8
_SECTIONS = ("sensors", "outputs", SELECTOR, "behaviours")
_OTHER_SPELLINGS = {"behaviors": "behaviours"}
_KEYWORDS = ("if", "and", "is", "not", "then", "with", "always", "or", SELECTOR)
_LONGEST_RULE = 2000
_RULE = re.compile(r"(?:if (?P<conditions>.+?),? then|always) (?P<conclusion>.+?)(?: with (?P<weight>\S+))?")
_CLAUSE = re.compile(r"(.+?) is (not )?(\S+)")


def write(controller: Controller) -> str:
    def by_variable(classes: Sequence[FuzzyClass]) -> dict[str, dict[str, str]]:
        groups = itertools.groupby(classes, lambda one: one.variable)
        return {variable: {one.name: str(one) for one in group} for variable, group in groups}

    def table(name: str) -> tuple[str, ...]:
        return tuple(map(str, controller.table(name)))

    sections = {
        "sensors": by_variable(controller.sensors),
        "outputs": by_variable(controller.outputs),
        SELECTOR: table(SELECTOR),
        "behaviours": {name: table(name) for name in controller.behaviours},
    }
    return "\n".join(to_yaml({name: content}, width=10_000) for name, content in sections.items() if content)


def read(text: str, source: str, vocabulary: SeatIO) -> Controller:
    """Parses a fuzzy controller's file. `source` is how errors refer to the text."""
    return _Reader(source, vocabulary).controller(compose(text, source))


def _simplified(text: str) -> str:
    return " ".join(text.lower().split())


class _Reader:
    def __init__(self, source: str, vocabulary: SeatIO) -> None:
        self._source, self._vocabulary = source, vocabulary

    def _mistake(self, node: yaml.Node, problem: object) -> UserError:
        return mistake(self._source, node.start_mark.line + 1, problem)

    def _known(self, node: yaml.Node, what: str, name: str, choices: Iterable[str]) -> str:
        """Returns the name as the choices spell it."""
        spellings = {_simplified(choice): choice for choice in choices}
        if name not in spellings:
            raise self._mistake(node, unknown(what, name, spellings.values()))
        return spellings[name]

    def _words(self, node: yaml.Node, example: str) -> str:
        if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
            raise self._mistake(node, f"expected words like `{example}`.")
        return _simplified(node.value)

    def _entries(self, node: yaml.Node, example: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """Returns each name's own node, and that of its value."""
        if not isinstance(node, yaml.MappingNode) or not node.value:
            raise self._mistake(node, f"expected lines like `{example}`.")
        entries = {}
        for key, value in node.value:
            name = self._words(key, example)
            if (name := _OTHER_SPELLINGS.get(name, name)) in entries:
                raise self._mistake(key, f"{quote(name)} is there twice.")
            entries[name] = key, value
        return entries

    def _check_name(self, node: yaml.Node, name: str) -> None:
        if not re.fullmatch(r"[\w+-]{1,40}", name) or name in _KEYWORDS:
            raise self._mistake(node, f"{quote(name)} cannot be a name. Use one word that is not part of a rule.")

    def controller(self, root: yaml.Node | None) -> Controller:
        if root is None:
            raise UserError(f"{self._source} is empty.")
        entries = self._entries(root, "sensors:")
        sections = {self._known(key, "section", name, _SECTIONS): value for name, (key, value) in entries.items()}
        for name in ("sensors", "outputs", "behaviours"):
            if name not in sections:
                raise UserError(f"{self._source} has no section `{name}:`.")
        sensors = self._classes(sections["sensors"], "sensor", self._vocabulary.features)
        outputs = self._classes(sections["outputs"], "output", self._vocabulary.outputs)
        tables = self._entries(sections["behaviours"], "attack:")
        for name, (key, _) in tables.items():
            self._check_name(key, name)
        if len(tables) > 1 and SELECTOR not in sections:
            raise UserError(f"{self._source} has several behaviours, so it needs a section `selector:`.")
        known = Controller(sensors, outputs, tuple(tables), ())
        lists = {SELECTOR: sections.get(SELECTOR)} | {name: value for name, (_, value) in tables.items()}
        rules = [rule for name, node in lists.items() if node for rule in self._rules(node, name, known)]
        if len(rules) > MAX_RULES or len(sensors) + len(outputs) > MAX_CLASSES:
            raise UserError(f"{self._source} is past the limit of {MAX_RULES} rules and {MAX_CLASSES} classes.")
        return known._replace(rules=tuple(rules))

    def _classes(self, node: yaml.Node, what: str, variables: Sequence[str]) -> tuple[FuzzyClass, ...]:
        found = []
        for spelled, (key, classes) in self._entries(node, f"{variables[0]}:").items():
            variable = self._known(key, what, spelled, variables)
            for name, (name_node, value) in self._entries(classes, "low: falls 0 1").items():
                self._check_name(name_node, name)
                found.append(FuzzyClass(variable, name, *self._shape(value)))
        return tuple(found)

    def _shape(self, node: yaml.Node) -> tuple[str, tuple[float, ...]]:
        shape, *words = self._words(node, "triangle 0 0.5 1").replace(", ", " ").split()
        count, corners = SHAPES[self._known(node, "shape", shape, SHAPES)], []
        for word in words:
            if (value := number(word)) is None:
                raise self._mistake(node, f"{quote(word)} is not a number like 0.5, of at most nine digits.")
            corners.append(float(np.float32(value)))
        if len(corners) != count or corners != sorted(corners) or corners[0] == corners[-1]:
            raise self._mistake(node, f"{shape} takes {count} numbers in rising order.")
        return shape, tuple(corners)

    def _rules(self, node: yaml.Node, table: str, known: Controller) -> list[Rule]:
        if not isinstance(node, yaml.SequenceNode) or not node.value:
            raise self._mistake(node, f"{table} needs rules, each on a line that starts with `- `.")
        return [self._rule(item, table, known) for item in node.value]

    def _rule(self, node: yaml.Node, table: str, known: Controller) -> Rule:
        example = f"if SENSOR is CLASS and ... then {'BEHAVIOUR' if table == SELECTOR else 'OUTPUT is CLASS'}"
        if len(words := self._words(node, example)) > _LONGEST_RULE:
            raise self._mistake(node, f"a rule has at most {_LONGEST_RULE:,} characters.")
        if not (parts := _RULE.fullmatch(words.removesuffix("."))):
            raise self._mistake(node, f"a rule reads `{example}`.")
        if " or " in parts[0]:
            raise self._mistake(node, "write one rule for each side of an `or`.")
        texts = parts["conditions"].split(" and ") if parts["conditions"] else []
        if len(texts) > MAX_CONDITIONS:
            raise self._mistake(node, f"a rule has at most {MAX_CONDITIONS} conditions.")
        conditions = tuple(self._clause(node, text, "sensor", known.sensors) for text in texts)
        if table == SELECTOR:
            conclusion = Clause(SELECTOR, self._known(node, "behaviour", parts["conclusion"], known.behaviours))
        elif " and " in parts["conclusion"] or " is not " in parts["conclusion"]:
            raise self._mistake(node, "a rule has one conclusion, without `not`.")
        else:
            conclusion = self._clause(node, parts["conclusion"], "output", known.outputs)
        weight = number(parts["weight"] or "1")
        if weight is None or not 0 <= weight <= 1:
            raise self._mistake(node, f"a rule's weight is from 0 to 1, not {quote(parts['weight'])}.")
        return Rule(table, conditions, conclusion, float(np.float32(weight)))

    def _clause(self, node: yaml.Node, text: str, what: str, classes: Sequence[FuzzyClass]) -> Clause:
        if not (parts := _CLAUSE.fullmatch(text)):
            raise self._mistake(node, f"{quote(text)} should read `{what.upper()} is CLASS`.")
        names = self._vocabulary.features if what == "sensor" else self._vocabulary.outputs
        variable = self._known(node, what, parts[1], names)
        own = [one.name for one in classes if one.variable == variable]
        return Clause(variable, self._known(node, f"class of {variable}", parts[3], own), bool(parts[2]))
