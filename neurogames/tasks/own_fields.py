"""The fields of a user's dataclass as a task's settings, and back again."""

import dataclasses
import typing
from collections.abc import Collection
from typing import Any, NamedTuple

from neurogames.errors import UserError
from neurogames.settings import converted, setting
from neurogames.user_code.errors import wrap_errors

_SCALARS = (int, float, bool, str)
_TYPES = (*_SCALARS, list[int], list[float], list[str])


class Field(NamedTuple):
    """As `dataclasses.make_dataclass` takes it."""

    name: str
    type: Any
    declaration: Any


def settings_of(game: Any, base: type, skipped: Collection[str] = ()) -> list[Field]:
    """Returns the fields whose values can be written as key=value and read back. The others stay with the object.

    `base` is the task's class, whose own settings keep their names.
    """
    if not dataclasses.is_dataclass(game):
        return []
    with wrap_errors(f"reading the fields of {type(game).__name__}"):
        hints = typing.get_type_hints(type(game))
    found = []
    for field in dataclasses.fields(game):
        name, hint = field.name, hints[field.name]
        written_as = hint if hint in _TYPES else _list_for(hint)
        if not field.init or name in skipped or written_as is None:
            continue
        if hasattr(base, name) or name in ("name", "fitness") or name != name.lower():
            if hint in _TYPES:
                raise UserError(f"{type(game).__name__}.{name} cannot be a task's setting. Rename it.")
            continue
        value = getattr(game, name)
        try:
            default = converted(name, value, written_as, {"verbatim": True})
        except UserError:
            continue
        if hint in _TYPES or (type(value) is tuple and tuple(default) == value):
            limits = {key: field.metadata[key] for key in ("low", "high", "choices") if key in field.metadata}
            doc = field.metadata.get("doc", "of the game")
            found.append(Field(name, written_as, setting(default, doc, verbatim=not limits.get("choices"), **limits)))
    return found


def numbers_among(settings: list[Field]) -> tuple[str, ...]:
    """Returns the names of those that hold one number. A list of values for such a setting makes a pool of levels."""
    return tuple(field.name for field in settings if field.type in (int, float))


def _list_for(hint: Any) -> Any:
    """Returns the type of list that stands for a tuple of one kind of item, such as `tuple[int, ...]`; else None."""
    items = set(typing.get_args(hint)) - {...}
    if typing.get_origin(hint) is tuple and len(items) == 1 and (item := items.pop()) in _SCALARS:
        return list[item]  # type: ignore[valid-type]
    return None


def configured(game: Any, task: Any, settings: list[Field]) -> Any:
    """Returns the game with the task's values of these settings in its fields."""
    if not dataclasses.is_dataclass(game) or isinstance(game, type):
        return game
    hints = typing.get_type_hints(type(game))
    shared = {field.name for field in dataclasses.fields(game) if field.init} & {field.name for field in settings}
    values = {name: _as_declared(name, getattr(task, name), hints[name]) for name in shared}
    with wrap_errors(f"making {type(game).__name__} with these settings"):
        return dataclasses.replace(game, **values)


def _as_declared(name: str, value: Any, hint: Any) -> Any:
    if typing.get_origin(hint) is not tuple:
        return value
    items = typing.get_args(hint)
    if ... not in items and len(value) != len(items):
        raise UserError(f"task.{name} must have {len(items)} items, not {len(value):,}.")
    return tuple(value)
