"""Finds NEAT's entries in an INI file, which may also have sections of the user's own."""

import configparser
import re
from collections.abc import Set

from neurogames.errors import UserError, unknown
from neurogames.files.text import read_text

Section = dict[str, str]

_ROLES = {
    "neat": re.compile("pop_size|seed|fitness_(criterion|threshold)|no_fitness_termination|reset_on_extinction"),
    "speciesset": re.compile("compatibility_threshold|target_.*|threshold_.*"),
    "stagnation": re.compile("species_.*|max_stagnation"),
    "reproduction": re.compile("elitism|survival_threshold|min_species_size|fitness_sharing|spawn_method|inter.*"),
    "genome": re.compile(".*"),
}
"""How the name of each of neat-python's sections ends, and its keys. A key belongs to the first that matches it."""
_SPIKING_KEY = re.compile("[abcd]_init_mean")


def read_entries(path: str, known: Set[str]) -> Section:
    """Returns the values by key, in lower case. A key in two sections counts where neat-python would read it."""
    sections = _sections(path)
    roles = _roles(sections)
    values: Section = {}
    for name, role in roles.items():
        if name.lower() == "izgenome" or any(map(_SPIKING_KEY.fullmatch, sections[name])):
            raise UserError(f"{path} is for spiking networks (IZGenome), which are not supported.")
        values |= {key: value for key, value in sections[name].items() if _home(key) == role}

    taken, at_home = {key for name in roles for key in sections[name]}, set(values)
    read = [name for name in sections if name in roles or _is_for_neat(sections[name], known, taken)]
    for key, value in (entry for name in read for entry in sections[name].items()):
        if key not in known:
            raise UserError(f"in {path}: {unknown('key', key, known)}")
        if key not in at_home and values.setdefault(key, value) != value:
            raise UserError(f"{path} sets {key} twice, to different values.")
    if not values:
        raise UserError(f"{path} has no settings for NEAT.")
    return values


def _home(key: str) -> str:
    return next(role for role, keys in _ROLES.items() if keys.fullmatch(key))


def _roles(sections: dict[str, Section]) -> dict[str, str]:
    """Returns the role of each section that has one. Sections are named after classes, and the default class wins."""
    roles: dict[str, str] = {}
    for role in _ROLES:
        endings = (role, f"default{role}")
        exact = [name for name in sections if name.lower() in endings]
        subclasses = [name for name in sections if role != "neat" and name.lower().endswith(role)]
        roles |= dict.fromkeys(exact[:1] or subclasses[:1], role)
    return roles


def _is_for_neat(section: Section, known: Set[str], taken: Set[str]) -> bool:
    """Says whether a section of any other name holds mostly NEAT's keys, with some that no usual section has."""
    keys = (section.keys() & known) - {"seed"}
    return 2 * len(keys) > len(section.keys() - {"seed"}) and not keys <= taken


def _sections(path: str) -> dict[str, Section]:
    parser = configparser.ConfigParser(interpolation=None, default_section="\0")
    try:
        parser.read_string("\n".join(map(_tidied, read_text(path, "NEAT config").split("\n"))), source=path)
    except configparser.Error as error:
        raise UserError(f"{path} is not a valid INI file: {' '.join(str(error).split())[:300]}") from None
    return {
        name.strip(): {key: value.strip().strip("\"'").strip().lower() for key, value in parser.items(name)}
        for name in parser.sections()
    }


def _tidied(line: str) -> str:
    """Drops a comment, and the indent of a heading or an entry. Any other indented line continues a value."""
    line = line.partition("#")[0].partition(";")[0].rstrip()
    return line.strip() if re.match(r"\s*(\[[\w .-]+\]$|\w+\s*[=:])", line) else line
