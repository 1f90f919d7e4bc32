"""Sets of scorers in XML: ScorerSet, Scorer, Consideration, Variable. Names ignore letter case."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from neurogames.encodings.rulebooks import mistake, number, written
from neurogames.encodings.utility.scorers import (
    HIGHEST_RANK,
    MULTIPLIER,
    NEUTRAL,
    RANK,
    THRESHOLD,
    Scorers,
    Slot,
    all_considerations,
    variables,
)
from neurogames.errors import UserError, quote, unknown
from neurogames.sims.agenda import Agenda

MAX_CONSIDERATIONS = 64
"""Of one scorer."""
_SUFFIX = "Consideration"
_TAGS = ("ScorerSet", "Scorer", "Consideration", "Variable")
_ATTRIBUTES = {"Scorer": ("taskId",), "Consideration": ("name",), "Variable": ("name", "value", "type")}
_TYPES = ("NamedFloat", "NamedInt")


def write(scorers: Scorers) -> str:
    root = ElementTree.Element("ScorerSet")
    for task, slots in scorers.items():
        scorer = ElementTree.SubElement(root, "Scorer", taskId=task)
        for one, values in slots:
            element = ElementTree.SubElement(scorer, "Consideration", name=one.name.removesuffix(_SUFFIX) + _SUFFIX)
            for name, place, is_whole in variables(one):
                if place == THRESHOLD or values[place] != NEUTRAL[place]:
                    attributes = {"type": _TYPES[is_whole], "name": name, "value": written(values[place])}
                    ElementTree.SubElement(element, "Variable", attributes)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode") + "\n"


@dataclass
class _Element:
    source: str
    line: int
    tag: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["_Element"] = field(default_factory=list)

    def mistake(self, problem: object) -> UserError:
        return mistake(self.source, self.line, problem)

    def __getitem__(self, attribute: str) -> str:
        if attribute not in self.attributes:
            raise self.mistake(f'{self.tag} needs {attribute}="...".')
        return self.attributes[attribute]

    def known(self, what: str, name: str, choices: Iterable[str], suffix: str = "") -> str:
        """Returns the name as the choices spell it. The suffix may be left out."""
        spellings = {choice.lower().removesuffix(suffix.lower()): choice for choice in choices}
        if (key := name.lower().removesuffix(suffix.lower())) not in spellings:
            raise self.mistake(
                unknown(what, name, (choice.removesuffix(suffix) + suffix for choice in spellings.values()))
            )
        return spellings[key]

    def named_children(self, what: str, attribute: str, choices: Iterable[str]) -> Iterator[tuple[str, "_Element"]]:
        seen = set()
        for child in self.children:
            if (name := child.known(what, child[attribute], choices)) in seen:
                raise child.mistake(f"the {what} {name} is there twice.")
            seen.add(name)
            yield name, child


def _parse(text: str, source: str) -> _Element:
    """Entities can be declared only in a DOCTYPE, which is refused."""
    parser, path = expat.ParserCreate("utf-8"), [_Element(source, 1)]
    skipped = text[: len(text) - len(text.lstrip())].count("\n")  # XML allows nothing before its declaration.

    def here() -> _Element:
        return _Element(source, parser.CurrentLineNumber + skipped)

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = here()
        if len(path) > len(_TAGS) or tag.lower() != _TAGS[len(path) - 1].lower():
            raise element.mistake(f"{quote(tag)} does not belong here. The elements nest as {', '.join(_TAGS)}.")
        element.tag = _TAGS[len(path) - 1]
        for name, value in attributes.items() if element.tag in _ATTRIBUTES else ():
            if (name := element.known("attribute", name, _ATTRIBUTES[element.tag])) in element.attributes:
                raise element.mistake(f"the attribute {name} is there twice.")
            element.attributes[name] = value.strip()
        path[-1].children.append(element)
        path.append(element)

    def characters(data: str) -> None:
        if data.strip():
            raise here().mistake(f"{quote(data.strip())} is outside any tag. A comment goes in <!-- -->.")

    def doctype(*_: object) -> None:
        raise here().mistake("a DOCTYPE and entities are not allowed.")

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: path.pop()
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters, doctype
    try:
        parser.Parse(text.lstrip().encode("utf-8", "replace"), True)
    except expat.ExpatError as error:
        raise mistake(source, error.lineno + skipped, f"not valid XML: {expat.ErrorString(error.code)}.") from None
    return path[0].children[0]


def read(text: str, source: str, agenda: Agenda) -> Scorers:
    """Parses a utility AI's file. `source` is how errors refer to the text. A task without a scorer is never chosen."""
    scorers: Scorers = {task: [] for task in agenda.tasks}
    for task, scorer in _parse(text, source).named_children("task", "taskId", agenda.tasks):
        if len(scorer.children) > MAX_CONSIDERATIONS:
            raise scorer.mistake(f"a scorer has at most {MAX_CONSIDERATIONS} considerations.")
        scorers[task] = [_slot(element, agenda) for element in scorer.children]
    return scorers


def _slot(element: _Element, agenda: Agenda) -> Slot:
    known = {one.name: one for one in all_considerations(agenda)}
    one = known[element.known("consideration", element["name"], known, _SUFFIX)]
    own, values = {variable.name: variable for variable in variables(one)}, list(NEUTRAL)
    missing = dict(own)
    for name, child in element.named_children("variable", "name", own):
        _, place, is_whole = missing.pop(name)
        child.known("type", child.attributes.get("type", _TYPES[0]), _TYPES)
        if (value := number(child["value"])) is None or (is_whole and not value.is_integer()):
            wanted = "a whole number" if is_whole else "a number like 0.5"
            raise child.mistake(f"{name} must be {wanted} of at most nine digits, not {quote(child['value'])}.")
        if (place == RANK and not 0 <= value <= HIGHEST_RANK) or (place == MULTIPLIER and value < 0):
            raise child.mistake(f"{name} must be {f'from 0 to {HIGHEST_RANK}' if place == RANK else 'at least 0'}.")
        values[place] = float(np.float32(value))
    for name, place, _ in missing.values():
        if place == THRESHOLD:
            raise element.mistake(f"{one.name} needs the variable {name}.")
    return Slot(one, tuple(values))
