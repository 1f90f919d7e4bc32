"""One Python file: `standalone.py`, with the champion's numbers filled in."""

import re
import textwrap
from importlib import resources

from neurogames.encodings.circuit import Circuit
from neurogames.records.interface import Interface


def _wrapped(text: str, indent: int) -> str:
    """Wraps source text, which must have no strings that hold spaces."""
    return textwrap.fill(text, 120, initial_indent=" " * indent, subsequent_indent=" " * (indent + 1))


def _template() -> str:
    """Returns `standalone.py`, with the source of the functions in place of its one import from this package."""
    template = (resources.files(__package__) / "standalone.py").read_text(encoding="utf-8")
    functions = (resources.files("neurogames.encodings") / "scalar_functions.py").read_text(encoding="utf-8")
    definitions = functions[functions.index("\ndef ") :].rstrip()
    template = template.replace("import random\n", "import random\nimport statistics\n", 1)
    template = template.replace("import Sequence\n", "import Callable, Sequence\n", 1)
    return re.sub(r"^from neurogames\..*$", lambda _: definitions, template, count=1, flags=re.MULTILINE)


def python_file(circuit: Circuit, interface: Interface) -> str:
    advice = "".join(f"\n\n{textwrap.fill(paragraph, 120)}" for paragraph in interface.advice())
    template = _template().replace("standard library.", f"standard library.{advice}", 1)
    entries = [f"    {key!a}: {value!a}," for key, value in (interface._asdict() | {"limit": circuit.limit}).items()]
    units = [_wrapped(f"{(*unit[:-1], list(map(tuple, unit.links)))!a},", 8) for unit in circuit.units]
    return "\n".join([template.rstrip().removesuffix("}"), *entries, "    'units': [", *units, "    ],", "}", ""])
