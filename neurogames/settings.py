"""Typed settings: how they are declared, merged and checked."""

import dataclasses
import inspect
import math
import re
import types
import typing
from collections.abc import Mapping
from typing import Any, Self, TypeVar

from neurogames.errors import UserError, quote, unknown

T = TypeVar("T")

MAX_LIST_ITEMS = 64
MAX_VERBATIM_ITEMS = 100_000
NONE_WORDS = ("", "null", "none", "~")
QUOTED = r'"(?:[^"]|"")*+"'
"""A value in double quotes, in which a double quote is written twice."""
_TYPE_WORDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
_FLAGS = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(("false", "no", "n", "off", "0"), False)


@dataclasses.dataclass(frozen=True)
class Spec:
    """What all that can be registered has in common: it is a frozen dataclass, and each of its fields is a setting.

    The first line of a subclass's docstring appears in `neurogames list`.
    """

    def self_contained(self) -> Self:
        """Returns the settings with the text of each file that they name, so that a run outlives those files."""
        return self

    def as_dict(self) -> dict[str, Any]:
        """Returns the settings by name, as a run stores them."""
        values = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return {name: list(value) if isinstance(value, list) else value for name, value in values.items()}


def check_declaration(declared: type[Spec], base: type[Spec]) -> None:
    """Refuses a plug-in's class of settings that could not work, with the cause. It is a subclass of `base`."""
    title = declared.__name__
    if "__dataclass_fields__" not in vars(declared):
        annotated = (name for name, hint in inspect.get_annotations(declared).items() if "ClassVar" not in str(hint))
        if any(annotated):
            raise UserError(f"{title} has settings, so it needs the decorator @dataclass(frozen=True).")
    if inspect.isabstract(declared):
        raise UserError(f"{title} needs the method build.")
    for field in dataclasses.fields(declared):
        if field.name in (*dir(base), "name") or field.name != field.name.lower():
            cause = f"it must be in lower case, and not a name that {base.__name__} uses"
            raise UserError(f"{title}.{field.name} cannot be a setting: {cause}.")


def setting(
    default: Any,
    doc: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    verbatim: bool = False,
) -> Any:
    """Returns a dataclass field with its help text and its limits. For a list, the limits hold for each item.

    A `verbatim` setting holds a game's own data: its text keeps its outer spaces, and its list may be long.
    """
    metadata = {"doc": doc, "low": low, "high": high, "choices": choices, "verbatim": verbatim}
    if isinstance(default, list):
        return dataclasses.field(default_factory=default.copy, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


def probability(default: float, doc: str) -> Any:
    return setting(default, doc, low=0, high=1)


def make_settings(schema: type[T], *layers: Mapping[str, Any], prefix: str = "") -> T:
    """Returns the dataclass `schema` with each layer laid over the last. Text is converted to each field's type."""
    fields = {field.name: field for field in dataclasses.fields(schema)}  # type: ignore[arg-type]
    hints = typing.get_type_hints(schema)
    values = {name: _default(field) for name, field in fields.items()}
    for layer in layers:
        for name, value in layer.items():
            if name not in fields:
                raise unknown("setting", prefix + name, (prefix + known for known in fields))
            values[name] = value
    if missing := [name for name, value in values.items() if value is dataclasses.MISSING]:
        raise UserError(f"{prefix}{missing[0]} has no default, so it must be given.")
    return schema(
        **{name: converted(prefix + name, values[name], hints[name], fields[name].metadata) for name in fields}
    )


def _default(field: dataclasses.Field[Any]) -> Any:
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()


def converted(name: str, value: Any, hint: Any, limits: Mapping[str, Any]) -> Any:
    """Returns the value of the setting `name` as the type `hint`. `limits` are those that `setting` declares."""
    verbatim = limits.get("verbatim", False)
    try:
        typed = _as_typed(value, hint, verbatim)
    except (ValueError, TypeError, LookupError, OverflowError):
        raise UserError(f"{name} must be {_describe(hint, verbatim)}, not {quote(value)}.") from None
    return _checked(name, typed, limits)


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
    """Quotes the value if, after `key=`, `split_items` would otherwise cut it or misread what follows."""
    return '"' + value.replace('"', '""') + '"' if re.search(r'[],["]', value) else value


def as_typed(value: Any) -> str:
    """Returns a value as one would write it after key=."""
    if isinstance(value, list):
        return f"[{','.join(map(as_typed, value))}]"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def unquoted(value: str) -> str:
    return value.strip()[1:-1].replace('""', '"') if re.fullmatch(QUOTED, value.strip()) else value


def _parts(hint: Any) -> tuple[type, bool, bool]:
    """Returns the scalar type, whether the field is a list of them, and whether it may be None."""
    optional = typing.get_origin(hint) in (types.UnionType, typing.Union)
    if optional:
        hint = typing.get_args(hint)[0]
    is_list = typing.get_origin(hint) is list
    return (typing.get_args(hint)[0] if is_list else hint), is_list, optional


def _most_items(verbatim: bool) -> int:
    return MAX_VERBATIM_ITEMS if verbatim else MAX_LIST_ITEMS


def _describe(hint: Any, verbatim: bool) -> str:
    scalar, is_list, _ = _parts(hint)
    word = _TYPE_WORDS.get(scalar, f"a {getattr(scalar, '__name__', scalar)}")
    return f"a list in brackets, of at most {_most_items(verbatim):,} items, each {word}" if is_list else word


def _as_typed(value: Any, hint: Any, verbatim: bool) -> Any:
    scalar, is_list, optional = _parts(hint)
    if optional and (value is None or (isinstance(value, str) and value.strip().lower() in NONE_WORDS)):
        return None
    if not is_list:
        return _as_scalar(value, scalar, verbatim)
    if isinstance(value, str) and value.strip().startswith("[") and value.strip().endswith("]"):
        inside = value.strip()[1:-1]
        value = split_items(inside) if inside.strip() else []
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > _most_items(verbatim):
        raise ValueError(value)
    return [_as_scalar(item, scalar, verbatim) for item in items]


def _as_scalar(value: Any, scalar: type, verbatim: bool) -> Any:
    if scalar not in _TYPE_WORDS:  # A plug-in's field of a type that cannot be written as text.
        return value
    if value is None or isinstance(value, Mapping | list | tuple):
        raise TypeError(value)
    text = value if isinstance(value, str) else str(value)
    if scalar is str:  # The name of a user's code is a subclass of `str`, and stays one.
        return text if verbatim or "\n" in text or text == text.strip() else text.strip()
    if not text.strip().isascii():
        raise ValueError(value)
    if scalar is bool:
        return _FLAGS[text.strip().lower()]
    if scalar is int and not text.strip().lstrip("+-").isdigit() and float(text).is_integer():
        return int(float(text))  # 1e6 and 1_000
    return scalar(text)


def _checked(name: str, value: Any, limits: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return [_checked(name, item, limits) for item in value]
    if isinstance(value, str):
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
