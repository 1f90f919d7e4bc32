"""Results as JSON, which has no NaN and no infinity: such a number is written as null."""

import json
import math
from pathlib import Path
from typing import Any

from neurogames.records.files import write_atomically


def with_nulls(value: Any) -> Any:
    """Returns the value, with None in place of every number in it that is not finite."""
    if isinstance(value, dict):
        return {key: with_nulls(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_nulls(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(with_nulls(value), indent=indent, allow_nan=False)


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, to_json(value, indent=2) + "\n")
