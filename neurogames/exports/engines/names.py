"""Turns users' names into identifiers and comments, in which nothing that they hold can act as code."""

import json
import re
import unicodedata
from collections.abc import Sequence

_RESERVED = ("PI", "TAU", "INF", "NAN")
"""GDScript's only keywords in capitals."""


def snake_case(name: str) -> str:
    """Returns the name's ASCII letters and digits, with underscores between its words. It may be empty."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", plain).lower()))


def owner_name(file_stem: str) -> str:
    """Returns what the policy in a file is called, in snake case and without the word `policy`."""
    name = snake_case(file_stem).removesuffix("policy").rstrip("_")
    return name if name[:1].isalpha() else f"evolved_{name}".rstrip("_")


def constant_names(names: Sequence[str]) -> list[str]:
    """Returns a different identifier in capitals for each name."""
    taken = dict.fromkeys(_RESERVED)
    for number, name in enumerate(names):
        identifier = snake_case(name).upper()
        identifier = identifier if identifier[:1].isalpha() else f"N{identifier or number}"
        while identifier in taken:
            identifier += f"_{number}"
        taken[identifier] = None
    return list(taken)[len(_RESERVED) :]


def quoted(text: str) -> str:
    """Returns it as one line of ASCII that is safe at the end of a comment, even in a page's script."""
    return json.dumps(text).replace("<", r"\u003c").replace("??", r"?\u003f")
