"""Typed settings: how they are declared, merged and checked."""

import dataclasses
import math
import re
import types
import typing
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import quote as percent_encode
from urllib.parse import unquote as percent_decode

from neurogames.errors import UserError, quote, unknown

T = TypeVar("T")

MAX_LIST_ITEMS = 64
NONE_WORDS = ("", "null", "none", "~")
QUOTED = r'"(?:[^"]|"")*+"'
"""A value in double quotes, in which a double quote is written twice."""
_TYPE_WORDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


def setting(
    default: Any,
    doc: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
) -> Any:
    """A dataclass field with its help text and its limits. For a list, the limits hold for each item."""
    metadata = {"doc": doc, "low": low, "high": high, "choices": choices}
    if isinstance(default, list):
        return dataclasses.field(default_factory=default.copy, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


def probability(default: float, doc: str) -> Any:
    return setting(default, doc, low=0, high=1)


def make_settings(schema: type[T], *layers: Mapping[str, Any], prefix: str = "") -> T:
    """The dataclass `schema` with each layer laid over the last. Text is converted to each field's type."""
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    fields = {field.name: field for field in dataclasses.fields(schema)}  # type: ignore[arg-type]
    hints = typing.get_type_hints(schema)
    merged = OmegaConf.structured(schema)
    OmegaConf.set_readonly(merged, False)
    for layer in layers:
        for name, value in layer.items():
            if name not in fields:
                raise unknown("setting", prefix + name, (prefix + known for known in fields))
            try:
                merged.merge_with({name: _as_typed(value, hints[name])})
            except (OmegaConfBaseException, ValueError, TypeError, OverflowError):
                wanted = _describe(hints[name])
                raise UserError(f"{prefix}{name} must be {wanted}, not {quote(value)}.") from None
    values = typing.cast(dict[str, Any], OmegaConf.to_container(merged, resolve=False))
    return schema(**{name: _checked(prefix + name, values[name], fields[name].metadata) for name in fields})


def split_items(text: str) -> list[str]:
    """Splits at the commas that are outside brackets, and outside the quotes of a `key="value"`."""
    items, depth, start = [], 0, 0
    for found in re.finditer(rf"=\s*+{QUOTED}|[],[]", text):
        depth += {"[": 1, "]": -1}.get(found[0], 0)
        if found[0] == "," and depth == 0:
            items.append(text[start : found.start()].strip())
            start = found.end()
    return [*items, text[start:].strip()]


def as_item(value: str) -> str:
    """In quotes if, after `key=`, `split_items` would otherwise cut it or misread what follows."""
    return '"' + value.replace('"', '""') + '"' if re.search(r'[],["]', value) else value


def unquoted(value: str) -> str:
    return value.strip()[1:-1].replace('""', '"') if re.fullmatch(QUOTED, value.strip()) else value


def _parts(hint: Any) -> tuple[type, bool, bool]:
    """The scalar type, whether the field is a list of them, and whether it may be None."""
    optional = isinstance(hint, types.UnionType)
    if optional:
        hint = typing.get_args(hint)[0]
    is_list = typing.get_origin(hint) is list
    return (typing.get_args(hint)[0] if is_list else hint), is_list, optional


def _describe(hint: Any) -> str:
    scalar, is_list, _ = _parts(hint)
    word = _TYPE_WORDS[scalar]
    return f"a list in brackets, of at most {MAX_LIST_ITEMS} items, each {word}" if is_list else word


def _as_typed(value: Any, hint: Any) -> Any:
    scalar, is_list, optional = _parts(hint)
    if optional and (value is None or (isinstance(value, str) and value.strip().lower() in NONE_WORDS)):
        return None
    if not is_list:
        return _as_scalar(value, scalar)
    if isinstance(value, str) and value.strip().startswith("[") and value.strip().endswith("]"):
        inside = value.strip()[1:-1]
        value = split_items(inside) if inside.strip() else []
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > MAX_LIST_ITEMS:
        raise ValueError(value)
    return [_as_scalar(item, scalar) for item in items]


def _as_scalar(value: Any, scalar: type) -> Any:
    if value is None or isinstance(value, Mapping | list | tuple):
        raise TypeError(value)
    text = str(value) if "\n" in str(value) else str(value).strip()
    if scalar is int and not text.lstrip("+-").isdigit() and float(text).is_integer():
        text = str(int(float(text)))  # 1e6 and 1_000
    if scalar is bool and text.lstrip("+-").isdigit() and text not in ("0", "1"):
        raise ValueError(value)
    # Encoded, no text can look to OmegaConf like an interpolation or a missing value.
    return percent_encode(text, safe="+", errors="surrogatepass")


def _checked(name: str, value: Any, limits: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return [_checked(name, item, limits) for item in value]
    if isinstance(value, str):
        value = percent_decode(value, errors="surrogatepass")
        if limits.get("choices") and value.lower() not in limits["choices"]:
            raise unknown(name, value, limits["choices"])
        return value.lower() if limits.get("choices") else value
    if isinstance(value, float) and not math.isfinite(value):
        raise UserError(f"{name} must be a finite number, not {value}.")
    if value is not None and limits.get("low") is not None and value < limits["low"]:
        raise UserError(f"{name} must be at least {limits['low']:,}, not {quote(value)}.")
    if value is not None and limits.get("high") is not None and value > limits["high"]:
        raise UserError(f"{name} must be at most {limits['high']:,}, not {quote(value)}.")
    return value
