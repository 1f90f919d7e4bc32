"""Reads a neat-python INI file, of a release from 0.92 to 2.1, into our settings."""

import configparser
import math
import warnings
from dataclasses import fields
from typing import Any

from neurogames.encodings.neat import Neat
from neurogames.errors import Notice, UserError, quote
from neurogames.optimizers.neat.ini_sections import read_entries
from neurogames.optimizers.neat.settings import FastSettings, StockSettings
from neurogames.settings import NONE_WORDS, make_settings

_OPTIMIZER_KEYS = {field.name for field in fields(StockSettings)} - {
    "config",
    "random_activation",
    "random_aggregation",
}
_ARRAY_KEYS = {
    "compatibility_excess_coefficient": ("compatibility_excess_coefficient", "auto"),
    "compatibility_include_node_genes": ("compatibility_include_node_genes", "true"),
    "compatibility_enable_penalty": ("compatibility_enable_penalty", "1.0"),
    "fitness_sharing": ("fitness_sharing", "normalized"),
    "spawn_method": ("spawn_method", "smoothed"),
    "interspecies_crossover_prob": ("interspecies_prob", "0.0"),
}
"""Keys of release 2.1 that the installed classes lack: our setting for each, and what every release does without it."""
_STEERING_DEFAULTS = {"threshold_adjust_rate": "0.1", "threshold_min": "0.1", "threshold_max": "100.0"}
_TRANSLATED_KEYS = {
    *_ARRAY_KEYS,
    *("fitness_criterion", "fitness_threshold", "no_fitness_termination", "target_num_species"),
    *("pop_size", "seed", "feed_forward", "num_inputs", "num_outputs"),
    *("activation_default", "activation_options", "aggregation_default", "aggregation_options"),
}
_UNUSED_KEYS = {
    "reset_on_extinction",
    *(name.replace("bias", "time_constant") for name in _OPTIMIZER_KEYS if name.startswith("bias_")),
}
"""Species cannot all die out, and networks have no continuous time."""
_LIBRARY_DEFAULTS = {
    "target_species": "0",
    "species_fitness_func": "mean",
    "species_elitism": "0",
    "elitism": "0",
    "initial_connection": "unconnected",
}
"""What neat-python assumes for a key that is left out, where ours differs."""
_OLD_CONNECTIONS = {"full": "full_nodirect", "partial": "partial_nodirect", "fs_neat": "fs_neat_nohidden"}


def read_ini(path: str, schema: type[StockSettings]) -> tuple[dict[str, Any], tuple[int | None, int | None]]:
    """Returns settings by dotted name, and the file's numbers of inputs and outputs."""
    values = read_entries(path, _OPTIMIZER_KEYS | _TRANSLATED_KEYS | _UNUSED_KEYS)
    try:
        shape = _count(values, "num_inputs"), _count(values, "num_outputs")
        return _translate(_LIBRARY_DEFAULTS | values, schema) | _goal(values), shape
    except UserError as error:
        raise UserError(f"in {path}: {error}") from None


def _count(values: dict[str, str], key: str) -> int | None:
    if key in values and not (values[key].isdecimal() and len(values[key]) < 10):
        raise UserError(f"{key} must be a whole number, not {quote(values[key])}.")
    return int(values[key]) if key in values else None


def _truth(values: dict[str, str], key: str) -> bool:
    if values[key] not in configparser.ConfigParser.BOOLEAN_STATES:
        raise UserError(f"{key} must be true or false, not {quote(values[key])}.")
    return configparser.ConfigParser.BOOLEAN_STATES[values[key]]


def _translate(values: dict[str, str], schema: type[StockSettings]) -> dict[str, Any]:
    optimizer: dict[str, Any] = {key: value for key, value in values.items() if key in _OPTIMIZER_KEYS}
    optimizer |= _connection(values["initial_connection"]) | _array_settings(values, schema)
    if values.get("target_num_species", "none") not in NONE_WORDS:
        optimizer = _STEERING_DEFAULTS | optimizer | {"target_species": _count(values, "target_num_species")}
    if values.get("fitness_criterion") == "min":  # The optimizer sees such a fitness negated.
        function = values["species_fitness_func"]
        optimizer["species_fitness_func"] = {"min": "max", "max": "min"}.get(function, function)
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
    make_settings(schema, optimizer)
    make_settings(Neat, encoding)

    settings = {f"optimizer.{key}": value for key, value in optimizer.items()}
    settings |= {f"encoding.{key}": value for key, value in encoding.items()}
    if "pop_size" in values:
        settings["population"] = _count(values, "pop_size")
    if values.get("seed", "none") not in ("none", ""):
        settings["seed"] = values["seed"]
    return settings


def _array_settings(values: dict[str, str], schema: type[StockSettings]) -> dict[str, Any]:
    """Returns what makes our own classes speciate and breed as the file asks. The stock classes have no choice."""

    def settings_of(given: dict[str, str]) -> dict[str, Any]:
        texts = {name: given.get(key, default) for key, (name, default) in _ARRAY_KEYS.items()}
        is_auto = texts["compatibility_excess_coefficient"] == "auto"
        return texts | ({"compatibility_excess_coefficient": "none"} if is_auto else {})

    if issubclass(schema, FastSettings):
        return settings_of(values) | {"distance": "neat_python"}
    asked, usual = (make_settings(FastSettings, settings_of(given)) for given in (values, {}))
    for key, (name, default) in _ARRAY_KEYS.items():
        if getattr(asked, name) != getattr(usual, name):
            raise UserError(
                f"{key} = {values[key][:40]} is new in neat-python 2.1, but optimizer=neat_stock runs the classes of "
                f"2.0, in which it is always {default}. Use optimizer=neat."
            )
    return {}


def _goal(values: dict[str, str]) -> dict[str, Any]:
    """Returns the settings for which way fitness counts, and for the fitness at which the run ends."""
    criterion = values.get("fitness_criterion", "max")
    if criterion not in ("max", "min", "mean"):
        raise UserError(f"fitness_criterion must be max, min or mean, not {quote(criterion)}.")
    settings: dict[str, Any] = {"task.minimize": True} if criterion == "min" else {}
    if "no_fitness_termination" in values and _truth(values, "no_fitness_termination"):
        return settings | {"until_solved": False}
    try:
        threshold = float(values.get("fitness_threshold", "inf"))
    except ValueError:
        raise UserError(f"fitness_threshold must be a number, not {quote(values['fitness_threshold'])}.") from None
    if not math.isfinite(threshold):
        return settings
    if criterion == "mean":
        message = "fitness_threshold is not used with fitness_criterion = mean: only a champion's score can end a run."
        warnings.warn(message, Notice, stacklevel=2)
        return settings
    return settings | {"task.solved_at": threshold, "until_solved": True}


def _connection(text: str) -> dict[str, str]:
    scheme, *fraction = text.split() or [""]
    scheme = _OLD_CONNECTIONS.get(scheme, scheme)
    if len(fraction) != scheme.startswith("partial"):
        raise UserError(f"initial_connection takes one fraction if it is partial, and none otherwise: {quote(text)}.")
    return {"initial_connection": scheme} | ({"connection_fraction": fraction[0]} if fraction else {})
