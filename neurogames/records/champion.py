"""Reads a champion's file, and checks what it says of its game. The encoding checks the genome."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from neurogames.records import archive

Check = Callable[[Any], bool]
_KINDS = ("discrete", "multi_discrete", "buttons", "continuous", "value", "outputs", "moves")
_NUMBER_TYPES = r"bool|u?int(8|16|32|64)|float(16|32|64)"


def _is(kind: type) -> Check:
    return lambda value: isinstance(value, kind)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _list_of(check: Check, *lengths: int) -> Check:
    return lambda value: isinstance(value, list) and (not lengths or len(value) in lengths) and all(map(check, value))


def _dict_of(check: Check) -> Check:
    return lambda value: isinstance(value, dict) and all(map(check, value.values()))


def _are_names(value: Any) -> bool:
    return _list_of(_is(str))(value) and bool(value)


def _are_arrays(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(array, np.ndarray) for array in value.values())


_NEEDED: dict[str, Check] = {
    "genome": _are_arrays,
    "sim": _is(str),
    "rules_version": _is(int),
    "seat": _is(str),
    "features": _are_names,
    "actions": _are_names,
    "generation": _is(int),
}


def load_champion(path: Path) -> dict[str, Any]:
    stored = archive.load(path)
    for key, check in _NEEDED.items():
        if not check(stored.get(key)):
            raise archive.damaged(path, f"it has no valid {key}")
    optional = {
        "kind": lambda value: isinstance(value, str) and value in _KINDS,
        "scales": _list_of(_is_number, 0, len(stored["features"])),
        "ranges": _list_of(_list_of(lambda end: end is None or _is_number(end), 2), 0, len(stored["actions"])),
        "geometry": _list_of(_list_of(_list_of(_is_number, 3)), 2),
        "dtype": lambda value: isinstance(value, str) and re.fullmatch(_NUMBER_TYPES, value) is not None,
        "fingerprints": _dict_of(_dict_of(_dict_of(lambda digest: digest is None or isinstance(digest, str)))),
        "head_start": _is(int),
        "judge": _is(bool),
        "guide": _is(bool),
    }
    for key, check in optional.items():
        if stored.get(key) is not None and not check(stored[key]):
            raise archive.damaged(path, f"it has no valid {key}")
    return stored
