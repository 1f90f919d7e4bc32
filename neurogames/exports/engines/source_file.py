"""Puts a champion's file together: its skeleton, its names, the translated program and its numbers."""

import math
import string
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources

import numpy as np

from neurogames.encodings.circuit import Circuit
from neurogames.errors import UserError
from neurogames.exports.engines import constants, names
from neurogames.exports.engines.constants import Constant
from neurogames.exports.engines.languages import Language
from neurogames.exports.engines.specialization import specialized
from neurogames.exports.engines.translation import Translator
from neurogames.records.interface import Interface

_WIDTH = 100
_MAIN_METHODS = {"value": "value", "outputs": "outputs"}
"""By the kind of action. Any other kind has an `act_` method."""
_RESULT_TYPES = {
    **{"discrete": "int", "multi_discrete": "Integers", "buttons": "Flags"},
    **{"continuous": "Singles", "value": "float", "outputs": "Singles"},
}


def source_file(language: Language, circuit: Circuit, interface: Interface, file_stem: str) -> str:
    """Returns the text of the file. The policy in it is named after the file, so that a game can hold several."""
    values = constants.of_network(circuit) | constants.of_interface(interface)
    main = _MAIN_METHODS.get(interface.kind, f"act_{interface.kind}")
    public = ["reset", "outputs", main, *(("reseed", "slips") if interface.slips else ())]
    flags = {name: value for name, value in values.items() if isinstance(value, bool)}
    program = specialized(flags, constants.activations_of(circuit), public)
    writer = Translator(language, program, names.owner_name(file_stem))
    depths = language.depths

    def indented(lines: Iterable[str], depth: int) -> str:
        return textwrap.indent("\n".join(lines).strip("\n"), language.indent * depth)

    features, actions = (names.constant_names(each) for each in (interface.features, interface.actions))
    skeleton = (resources.files(__package__) / "skeletons" / f"policy{language.suffix}.txt").read_text("utf-8")
    return string.Template(skeleton).substitute(
        about="\n".join(_about(writer, interface)),
        owner=writer.owner,
        OWNER=writer.owner.upper(),
        Owner=writer.owner.title().replace("_", ""),
        first_feature=features[0],
        feature_count=len(features),
        result_type=writer.type(_RESULT_TYPES[interface.kind]),
        result="action" if main.startswith("act_") else main,
        main=writer.method(main),
        mask=", legal" if interface.kind == "discrete" else "",
        features=indented(_indices(writer, "FEATURE", features, interface.features, 0), depths.indices),
        actions=indented(
            _indices(writer, "ACTION", actions, interface.actions, interface.first_action), depths.indices
        ),
        constants=indented(_constants(writer, values, are_tables=False), depths.functions),
        tables=indented(_constants(writer, values, are_tables=True), depths.functions),
        fields=indented(_fields(writer), depths.fields),
        sizes=indented(_sizes(writer), 1),
        functions=indented(
            (line for one in program.functions for line in ("", *writer.definition(one))), depths.functions
        ),
        methods=indented((line for one in program.methods for line in ("", *writer.definition(one))), depths.methods),
    )


def _about(writer: Translator, interface: Interface) -> list[str]:
    paragraphs = [f"A game player that was evolved with neurogames. It needs nothing but {writer.language.title}."]
    paragraphs += interface.advice()
    blank = writer.language.comment.rstrip()
    return [line for paragraph in paragraphs for line in (*writer.comment(paragraph), blank)]


def _indices(writer: Translator, kind: str, identifiers: Sequence[str], given: Sequence[str], first: int) -> list[str]:
    """Numbers the features or the actions. A comment has the game's own name, wherever the identifier hides that."""
    lines = []
    for number, (identifier, name) in enumerate(zip(identifiers, given, strict=True), start=first):
        line = writer.fill(writer.language.index_name, KIND=kind, name=identifier, number=number)
        is_plain = identifier == name.upper().replace(" ", "_")
        lines.append(line if is_plain else f"{line}  {writer.language.comment}{names.quoted(name)}")
    return lines


def _constants(writer: Translator, values: Mapping[str, Constant], are_tables: bool) -> list[str]:
    language, lines = writer.language, []
    for name, (kind, note) in writer.program.constants.items():
        value = values[name]
        if isinstance(value, Sequence) != are_tables:
            continue
        lines += writer.comment(note)
        parts = {"name": writer.constant(name), "type": writer.type(kind), "item": writer.type(f"{kind}[]")}
        if isinstance(value, Sequence):
            listed = ", ".join(_literal(number, kind == "Integers") for number in value)
            rows = textwrap.indent(textwrap.fill(listed, _WIDTH, break_on_hyphens=False), language.indent)
            lines += writer.fill(language.table, values=rows, **parts).splitlines()
        else:
            lines.append(writer.fill(language.constant, value=_literal(value, kind == "int"), **parts))
    return lines


def _literal(number: float, is_whole: bool) -> str:
    """Writes a real number with the digits that its 32 bits need."""
    if not math.isfinite(number):
        raise UserError("this champion has a number that is not finite, so it cannot be written as source code.")
    return str(int(number)) if is_whole else str(np.float32(number))


def _fields(writer: Translator) -> list[str]:
    language = writer.language
    return [
        writer.fill(
            language.array_field if length else language.field,
            name=language.variable_case(name),
            type=writer.type(kind),
            item=writer.type(f"{kind}[]"),
            length=writer.constant(length),
        )
        for name, (kind, length) in writer.program.fields.items()
    ]


def _sizes(writer: Translator) -> list[str]:
    """GDScript gives an array its length only once it exists."""
    return [f"{name}.resize({length})" for name, (_, length) in writer.program.fields.items() if length]
