"""Reads a neat-python INI file, from release 0.92 on, into our settings."""

import configparser
import warnings
from dataclasses import fields
from typing import Any

from neurogames.encodings.neat import Neat
from neurogames.errors import Notice, UserError, quote, unknown
from neurogames.optimizers.neat.settings import StockNeat
from neurogames.settings import make_settings
from neurogames.textfiles import read_text

_OPTIMIZER_KEYS = {field.name for field in fields(StockNeat)} - {
    "config",
    "random_activation",
    "random_aggregation",
}
_TRANSLATED_KEYS = {
    *("pop_size", "seed", "feed_forward", "num_inputs", "num_outputs"),
    *("activation_default", "activation_options", "aggregation_default", "aggregation_options"),
}
_STOPPING_KEYS = {"fitness_criterion", "fitness_threshold", "no_fitness_termination", "reset_on_extinction"}
"""The budget and the task's success test end a run, and species cannot all die out."""
_UNUSED_KEYS = {name.replace("bias", "time_constant") for name in _OPTIMIZER_KEYS if name.startswith("bias_")}
_LIBRARY_DEFAULTS = {
    "target_species": "0",
    "species_fitness_func": "mean",
    "species_elitism": "0",
    "elitism": "0",
    "initial_connection": "unconnected",
}
"""What neat-python assumes for a key that is left out, where ours differs."""
_OLD_CONNECTIONS = {"full": "full_nodirect", "partial": "partial_nodirect", "fs_neat": "fs_neat_nohidden"}


def read_ini(path: str) -> tuple[dict[str, Any], tuple[int | None, int | None]]:
    """Settings by dotted name, and the file's numbers of inputs and outputs."""
    values = _entries(path)
    try:
        shape = _count(values, "num_inputs"), _count(values, "num_outputs")
        return _translate(_LIBRARY_DEFAULTS | values), shape
    except UserError as error:
        raise UserError(f"in {path}: {error}") from None


def _entries(path: str) -> dict[str, str]:
    """Every key of every section. Section names vary with the classes in use, and no key is in two."""
    parser = configparser.ConfigParser(interpolation=None, default_section="\0")
    lines = [line.partition("#")[0].partition(";")[0].strip() for line in read_text(path, "NEAT config").split("\n")]
    try:
        parser.read_string("\n".join(lines), source=path)
    except configparser.Error as error:
        raise UserError(f"{path} is not a valid INI file: {' '.join(str(error).split())[:300]}") from None
    values: dict[str, str] = {}
    for key, value in (entry for name in parser.sections() for entry in parser.items(name)):
        if key not in (known := _OPTIMIZER_KEYS | _TRANSLATED_KEYS | _STOPPING_KEYS | _UNUSED_KEYS):
            raise UserError(f"in {path}: {unknown('key', key, known)}")
        if key in values:
            raise UserError(f"{path} sets {key} twice.")
        values[key] = value.strip("\"'").strip().lower()
    if not values:
        raise UserError(f"{path} has no settings.")
    return values


def _count(values: dict[str, str], key: str) -> int | None:
    if key in values and not (values[key].isdecimal() and len(values[key]) < 10):
        raise UserError(f"{key} must be a whole number, not {quote(values[key])}.")
    return int(values[key]) if key in values else None


def _truth(values: dict[str, str], key: str) -> bool:
    if values[key] not in configparser.ConfigParser.BOOLEAN_STATES:
        raise UserError(f"{key} must be true or false, not {quote(values[key])}.")
    return configparser.ConfigParser.BOOLEAN_STATES[values[key]]


def _translate(values: dict[str, str]) -> dict[str, Any]:
    optimizer: dict[str, Any] = {key: value for key, value in values.items() if key in _OPTIMIZER_KEYS}
    optimizer |= _connection(values["initial_connection"])
    if values.get("structural_mutation_surer", "default") == "default":
        optimizer["structural_mutation_surer"] = values.get("single_structural_mutation", "false")
    if "enabled_default" in values:
        is_random = values["enabled_default"] in ("random", "none")
        optimizer["enabled_default"] = "random" if is_random else str(_truth(values, "enabled_default"))
    optimizer |= {key: "gaussian" for key, value in values.items() if key.endswith("_init_type") and value == "normal"}
    if values["species_elitism"] == "0":
        warnings.warn("species_elitism is raised from 0 to 1, so that the run cannot die out.", Notice, stacklevel=2)
        optimizer["species_elitism"] = 1

    encoding: dict[str, Any] = {"recurrent": not _truth(values, "feed_forward")} if "feed_forward" in values else {}
    for function in ("activation", "aggregation"):
        default = values.get(f"{function}_default", "random")
        is_random = default in ("random", "none")
        options = [
            *([] if is_random else [default]),
            *values.get(f"{function}_options", "").replace(",", " ").split(),
        ]
        if options:
            encoding[f"{function}s"] = list(dict.fromkeys(options))
            optimizer[f"random_{function}"] = is_random
    make_settings(StockNeat, optimizer)
    make_settings(Neat, encoding)

    settings = {f"optimizer.{key}": value for key, value in optimizer.items()}
    settings |= {f"encoding.{key}": value for key, value in encoding.items()}
    if "pop_size" in values:
        settings["population"] = _count(values, "pop_size")
    if values.get("seed", "none") not in ("none", ""):
        settings["seed"] = values["seed"]
    return settings


def _connection(text: str) -> dict[str, str]:
    scheme, *fraction = text.split() or [""]
    scheme = _OLD_CONNECTIONS.get(scheme, scheme)
    if len(fraction) != scheme.startswith("partial"):
        raise UserError(f"initial_connection takes one fraction if it is partial, and none otherwise: {quote(text)}.")
    return {"initial_connection": scheme} | ({"connection_fraction": fraction[0]} if fraction else {})
