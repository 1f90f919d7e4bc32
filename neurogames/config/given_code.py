"""Settings whose values are the user's own code: how they are allowed to run, and given again for a stored run."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from neurogames.config.player_names import player_text, rejoined
from neurogames.config.pools import listed
from neurogames.registry import PARTS, REGISTRIES
from neurogames.settings import Spec
from neurogames.user_code import names as code_names


def named(key: str, value: Any) -> Any:
    """Returns a setting's value as text if it is a class, an object or a function, and allows its code to run."""
    if type(value) is tuple:  # A sweep, or a field of a user's game.
        return tuple(named(key, one) for one in value)
    if isinstance(value, list) and (key.startswith("task.") or key == "opponent"):  # A pool.
        return [named(key, one) for one in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, str):
        return code_names.allow_all(value)
    if key not in PARTS:
        return player_text(value) if callable(value) or isinstance(value, Spec) else value
    registered = REGISTRIES[key].name_of(type(value) if isinstance(value, Spec) else value)
    return code_names.GivenName(registered, value) if registered else code_names.allow(value)


def code_in(flat: Mapping[str, Any]) -> dict[str, list[str]]:
    """Returns the names of code in the settings that have any, by the setting."""
    found = {key: [name for one in _each(value) for name in code_names.names_in(one)] for key, value in flat.items()}
    return {key: names for key, names in found.items() if names}


def _each(value: Any) -> Sequence[Any]:
    """Returns the values of a sweep or of a pool, or else the one value."""
    if type(value) is tuple:
        return [one for swept in value for one in _each(swept)]
    return value if isinstance(value, list) else [value]


def allowed_code_in(flat: Mapping[str, Any]) -> dict[str, str]:
    """Returns each name of code that the user has allowed, with a setting that holds it."""
    return {name: key for key, names in code_in(flat).items() for name in names if code_names.is_allowed(name)}


def without_repeated_code(given: dict[str, Any], stored: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Returns the settings without those whose only point is to let a stored run's code be loaded."""
    if stored is None:
        return {key: value for key, value in given.items() if key not in code_in(given)}
    used = {_comparable(name) for names in code_in(stored).values() for name in names}

    def is_repeated(key: str) -> bool:
        if key in PARTS:
            return is_same_name(given[key], stored.get(key))
        items, stored_items = (list(map(_comparable, _texts(side.get(key)))) for side in (given, stored))
        return set(items) <= {*used, *stored_items}

    repeated = list(filter(is_repeated, code_in(given)))
    return {key: value for key, value in given.items() if key not in repeated}


def _texts(value: Any) -> list[str]:
    """Returns each PLAYER of a pool, or else the one value, as text."""
    return rejoined(list(map(str, listed(value) or [value])))


def with_code_as_given(stored: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a run's settings, whose names of code stand for the files and objects that are now given for them."""
    return stored | {
        key: code_names.GivenName(stored[key], name.target)
        for key, name in given.items()
        if isinstance(name, code_names.GivenName) and is_same_name(name, stored.get(key))
    }


def is_same_name(first: Any, second: Any) -> bool:
    return _comparable(str(first)) == _comparable(str(second))


def _comparable(text: str) -> str:
    """Drops a file's folders, which depend on where a command is given."""
    for name in code_names.names_in(text):
        text = text.replace(name, code_names.short(name))
    return text.strip().lower()


def fields_of_objects(flat: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the settings that come with the parts that were given as objects, such as `Mlp(hidden=[4])`."""
    given = {part: flat[part].target for part in PARTS if isinstance(flat.get(part), code_names.GivenName)}
    return {
        f"{part}.{name}": code_names.allow_all(value) if isinstance(value, str) else value
        for part, spec in given.items()
        if isinstance(spec, Spec)
        for name, value in spec.as_dict().items()
    }
