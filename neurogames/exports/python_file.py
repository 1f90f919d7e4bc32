"""One Python file: `standalone.py`, with the champion's numbers filled in."""

import textwrap
from importlib import resources

from neurogames.exports.circuit import Circuit
from neurogames.records.interface import Interface


def _wrapped(text: str, indent: int) -> str:
    """Wraps source text, which must have no strings that hold spaces."""
    return textwrap.fill(text, 120, initial_indent=" " * indent, subsequent_indent=" " * (indent + 1))


def python_file(circuit: Circuit, interface: Interface) -> str:
    template = (resources.files(__package__) / "standalone.py").read_text(encoding="utf-8")
    entries = [f"    {key!a}: {value!a}," for key, value in (interface._asdict() | {"limit": circuit.limit}).items()]
    units = [_wrapped(f"{(*unit[:-1], list(map(tuple, unit.links)))!a},", 8) for unit in circuit.units]
    return "\n".join([template.rstrip().removesuffix("}"), *entries, "    'units': [", *units, "    ],", "}", ""])
