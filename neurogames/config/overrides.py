"""Settings by their dotted names: from the user or a file, and one set laid over another."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from neurogames.config import objective, snapshots
from neurogames.config.given_code import is_same_name, named
from neurogames.config.migrations import migrated
from neurogames.errors import UserError, quote
from neurogames.files.text import local_path
from neurogames.files.yaml import read_yaml
from neurogames.records.archive import check_version
from neurogames.registry import ENCODINGS, OPTIMIZERS, PARTS
from neurogames.user_code import names as code_names

BUDGET = ("generations", "steps", "minutes")
FlatConfig = dict[str, Any]
"""Returns settings by dotted name. A part's own name is under `task`, `encoding` or `optimizer`."""


def as_given(settings: Mapping[str, Any]) -> FlatConfig:
    """Returns settings that come from the user directly, so that the code which they name may run."""
    return {key: named(key, value) for key, value in flatten(settings).items()}


def flatten(settings: Mapping[str, Any]) -> FlatConfig:
    flat = _flatten(settings, "")
    if weights := section(flat, objective.KEY):
        if objective.KEY in flat:
            raise UserError(f"{objective.KEY} is set twice.")
        flat = {key: value for key, value in flat.items() if not key.startswith(f"{objective.KEY}.")}
        flat[objective.KEY] = f"[{objective.as_text(weights)}]"
    return flat


def _flatten(settings: Mapping[str, Any], prefix: str) -> FlatConfig:
    flat: FlatConfig = {}
    for key, value in settings.items():
        name = prefix + str(key).strip().lower()
        if isinstance(value, Mapping):
            entries = _flatten(value, f"{name}.")
        else:
            name = name.removesuffix(".name") if name.removesuffix(".name") in PARTS else name
            entries = {name: os.fspath(value) if isinstance(value, os.PathLike) else value}
        if twice := flat.keys() & entries.keys():
            raise UserError(f"{min(twice)} is set twice.")
        flat |= entries
    return flat


def section(flat: FlatConfig, part: str) -> FlatConfig:
    return {key.removeprefix(f"{part}."): value for key, value in flat.items() if key.startswith(f"{part}.")}


def of_parts(flat: FlatConfig, *parts: str) -> FlatConfig:
    """Returns the names and settings of these parts."""
    return {key: value for key, value in flat.items() if key.partition(".")[0] in parts}


def overlay(below: FlatConfig, above: FlatConfig) -> FlatConfig:
    """Lays `above` over `below`.

    Another name for a part drops that part's old settings, and a budget replaces the old one.
    """

    def renames(part: str) -> bool:
        return None not in (below.get(part), above.get(part)) and not is_same_name(below[part], above[part])

    dropped = {part for part in PARTS if renames(part)}
    if renames("encoding") and genome_kind(below["encoding"]) != genome_kind(above["encoding"]):
        dropped.add("optimizer")
    if any(above.get(key) is not None for key in BUDGET):
        dropped.update(BUDGET)
    brought = {f"{part}.{field}" for part in PARTS for field in code_names.fields_of(above.get(part))}
    kept = {key: value for key, value in below.items() if key.partition(".")[0] not in dropped and key not in brought}
    return kept | {key: value for key, value in above.items() if value is not None or key not in PARTS}


def genome_kind(encoding: object) -> str | None:
    """Returns the kind of an encoding's genomes; None for a sweep of encodings, or for one that cannot be loaded."""
    return (
        ENCODINGS.load(encoding).genome_kind if isinstance(encoding, str) and ENCODINGS.is_available(encoding) else None
    )


def read_settings(path: str | Path) -> tuple[FlatConfig, bool]:
    """Returns a YAML file's settings, and whether a run wrote it."""
    flat = snapshots.located(flatten(read_yaml(path)), Path(path).parent)
    version = flat.pop("format", None)
    if version is not None:
        if not re.fullmatch(r"[1-9][0-9]{0,8}", str(version)):
            raise UserError(f"format in {path} must be a version number, not {quote(version)}.")
        check_version(Path(path), int(version))
        flat = code_names.recalled(local_path(path), migrated(flat))
    return flat, version is not None


def with_file(given: FlatConfig) -> FlatConfig:
    """Returns the settings laid over those of their `config=` file."""
    given = dict(given)
    if (path := given.pop("config", None)) is None:
        return overlay({}, given)
    flat, is_complete = read_settings(path)
    if is_complete and "preset" in given and str(given["preset"]).lower() != flat.get("preset"):
        raise UserError(f"{path} has every setting, so preset= would change nothing. Leave out one of the two.")
    replaced = _settings_in_optimizers_file(given.get("optimizer") or flat.get("optimizer") or "neat", given)
    return overlay({key: value for key, value in flat.items() if key not in replaced}, given)


def _settings_in_optimizers_file(optimizer: object, given: FlatConfig) -> FlatConfig:
    """Returns those of a file, such as NEAT's INI, that `given` names. They come after the settings of `config=`."""
    if not any(key.startswith("optimizer.") for key in given):
        return {}
    declared = OPTIMIZERS.load(
        optimizer if isinstance(optimizer, str) and OPTIMIZERS.is_available(optimizer) else "neat"
    )
    path = given.get(f"optimizer.{declared.settings_file_field}")
    return declared.read_settings_file(path).settings if path else {}
