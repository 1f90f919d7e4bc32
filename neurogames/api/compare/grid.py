"""Expands a comparison's settings into methods, each with every setting resolved and the same budget."""

import itertools
import re
import zlib
from dataclasses import dataclass, fields, replace
from typing import Any

from neurogames.config.overrides import FlatConfig, flatten, overlay
from neurogames.config.player_names import split_players
from neurogames.config.resolve import NEAT_FILE, Config, check_keys, resolve, takes_neat_file
from neurogames.errors import UserError
from neurogames.experiment.run import with_inheritance
from neurogames.registry import ENCODINGS, OPTIMIZERS, PARTS
from neurogames.settings import as_typed, setting
from neurogames.user_code import names as code_names

MAX_METHODS = 64
_ENCODING_IN_A_FILE = re.compile(r"(.+?\.py:\w+)(?:/(.*))?")
_SAME_FOR_ALL = ("task", "seed", "steps")
_NOT_PART_OF_A_METHOD = ("seed", "plots", "checkpoint_seconds", "tensorboard", "task.timeout")


@dataclass(frozen=True)
class CompareSettings:
    seeds: int = setting(5, "runs of each method, with seeds counting up from seed=", low=1, high=1000)
    workers: int | None = setting(None, "runs at a time; one a GPU, or else one a core, if unset", low=1, high=1024)
    scheduler: str | None = setting(None, "tcp://HOST:PORT of a Dask cluster to do the runs on")
    target: float | None = setting(None, "the validation score that costs are counted to; 90% of the best if unset")
    random_search: bool = setting(True, "also run random search on the same budget, as a floor")
    out: str | None = setting(None, "the folder for the runs and the results")
    resume: str | None = setting(None, "the folder of an interrupted comparison")


OWN_KEYS = tuple(field.name for field in fields(CompareSettings))


def alternatives(key: str, value: Any) -> list[Any]:
    """Returns the values that a setting sweeps: a tuple, a list for a top-level key, or text with bare commas."""
    if isinstance(value, tuple) or (isinstance(value, list) and "." not in key):
        return list(value)
    if not isinstance(value, str) or "\n" in value:
        return [value]
    items = split_players(value)
    return [value] if items == [value] else items


def plan_methods(given: FlatConfig) -> dict[str, Config]:
    check_keys(dict.fromkeys(given), also=("methods", *OWN_KEYS))
    for key in ("generations", "minutes"):
        if given.get(key) is not None:
            raise UserError(f"compare gives every method the same number of game steps: use steps=, not {key}=.")
    axes = {key: alternatives(key, value) for key, value in given.items()}
    for key, values in axes.items():
        if len(set(map(str, values))) < len(values):
            raise UserError(f"a bare comma sweeps, and {key} repeats a value. A list takes brackets, as in [16,16].")
    for key in _SAME_FOR_ALL:
        if len(axes.get(key, [])) > 1:
            raise UserError(f"{key} is the same for all methods" + ("; use seeds=N." if key == "seed" else "."))
    if "methods" in axes and ("encoding" in axes or "optimizer" in axes):
        raise UserError("methods= names encodings and optimizers, so leave out encoding= and optimizer=.")
    points = list(itertools.islice(itertools.product(*axes.values()), MAX_METHODS + 1))
    if not 0 < len(points) <= MAX_METHODS:
        raise UserError(f"a comparison takes from 1 to {MAX_METHODS} methods.")

    flats = [with_inheritance(_with_method(dict(zip(axes, point, strict=True)))) for point in points]
    for flat in flats:
        check_keys(flat)
    applicable = [_applicable(flat) for flat in flats]
    for key in flats[0].keys() - {key for flat in applicable for key in flat}:
        resolve(applicable[0] | {key: flats[0][key]})  # No method has this setting: say so.
        if key == "task.teacher":
            raise UserError("task.teacher is for optimizer=alphazero, which is not among these methods.")

    methods: dict[str, Config] = {}
    swept = [key for key, values in axes.items() if len(values) > 1 and key not in ("methods", *PARTS)]
    for flat in applicable:
        config = resolve({"plots": False} | flat)
        name = config.encoding.name + (f"/{config.optimizer.name}" if flat.get("optimizer") else "")
        name = " ".join([name, *(f"{key}={flat[key]}" for key in swept if key in flat)])
        if config not in methods.values():
            methods[name] = config
    return _at_equal_steps(methods)


def _with_method(flat: FlatConfig) -> FlatConfig:
    if "methods" in flat:
        method = str(flat.pop("methods")).strip()
        encoding, _, optimizer = method.partition("/")
        if encoding not in ENCODINGS and (found := _ENCODING_IN_A_FILE.fullmatch(method)):
            encoding, optimizer = found[1], found[2]
        flat |= {"encoding": code_names.allow(encoding), "optimizer": code_names.allow(optimizer or None)}
    return flat


def _applicable(flat: FlatConfig) -> FlatConfig:
    """Drops the settings that this method's encoding and optimizer do not have."""
    general = {key: value for key, value in flat.items() if not key.startswith(("encoding.", "optimizer."))}
    config = resolve(general)
    known = flatten(config.to_dict())
    if NEAT_FILE in flat and takes_neat_file(flat):
        known[NEAT_FILE] = flat[NEAT_FILE]
    if "task.teacher" in flat and _has_teacher(config) and not config.optimizer.settings.imitates_teacher:
        del general["task.teacher"], known["task.teacher"]
    return {key: value for key, value in flat.items() if key in general or key in known}


def _has_teacher(config: Config) -> bool:
    return "teacher" in config.task.settings.player_fields


def _at_equal_steps(methods: dict[str, Config]) -> dict[str, Config]:
    budgets = {config.run.steps for config in methods.values()}
    if len(budgets) > 1 or None in budgets:
        raise UserError("these presets have no common budget in game steps. Give one with steps=.")
    return methods


def random_search_for(config: Config) -> Config:
    """Returns a random search of the same task and budget: over the same network, or a dense one of like memory."""
    changes = {"optimizer": "random_search", "init": None}
    if _has_teacher(config):
        changes["task.teacher"] = None
    if config.encoding.settings.genome_kind not in OPTIMIZERS.load("random_search").genome_kinds:
        changes["encoding"] = "rnn" if config.encoding.settings.has_memory else "mlp"
    return resolve(overlay(flatten(config.to_dict()), changes))


def conditions_of_test(config: Config) -> dict[str, Any]:
    """Returns the task's settings that decide what its test score means."""
    return {"name": code_names.short(config.task.name), **_as_stored(config).task.settings.test_conditions()}


def _as_stored(config: Config) -> Config:
    """Returns the config as a run stores it, so that an opponent that is a run has one name wherever it lies."""
    return config.as_stored()[0]


def with_seed(config: Config, offset: int) -> Config:
    return replace(config, run=replace(config.run, seed=config.run.seed + offset))


def _of_the_method(config: Config) -> FlatConfig:
    flat = flatten(_as_stored(config).to_dict())
    return {key: value for key, value in flat.items() if key not in _NOT_PART_OF_A_METHOD}


def method_settings(config: Config) -> FlatConfig:
    """Returns the settings that runs of one method share, each as a number, a flag or a line of text."""
    return {
        key: _short(value) if isinstance(value, list | str) else value for key, value in _of_the_method(config).items()
    }


def name_methods(configs: list[Config]) -> list[str]:
    """Returns a name for each run's method, made of what sets it apart. Runs that differ only by seed share one."""
    settings = list(map(_of_the_method, configs))
    names = []
    for own in settings:
        same_encoding = [other for other in settings if other["encoding"] == own["encoding"]]
        same_method = [other for other in same_encoding if other["optimizer"] == own["optimizer"]]
        name = own["encoding"] + (f"/{own['optimizer']}" if len(same_method) < len(same_encoding) else "")
        differing = [key for key in own if key != "task" and any(other.get(key) != own[key] for other in same_method)]
        if own["init"] and "init" not in differing:
            differing.append("init")
        names.append(" ".join([name, *(f"{key}={_short(own[key])}" for key in differing)]))
    return names


def _short(value: Any) -> str:
    text = as_typed(value) if isinstance(value, list) else str(value)
    return f"custom-{zlib.crc32(text.encode()):08x}" if "\n" in text else text
