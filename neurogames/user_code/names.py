"""The user's own classes and functions, by name: `FILE.py:Name`, or `python:Name` for an object in memory.

A name is only text until the user gives it directly, on a command line or in a call. So no file of settings and no
run folder can make code run.
"""

import copy
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any, Self

from neurogames.errors import UserError, quote, unknown
from neurogames.files.text import is_file, local_path
from neurogames.settings import Spec
from neurogames.user_code.importing import import_file, imported_files

IN_MEMORY = "python:"
_IN_FILE = re.compile(r"(.+\.py)\s*:\s*(\w+)", re.IGNORECASE)
_IN_MEMORY = re.compile(rf"{IN_MEMORY}[^:,]+")
_WITHIN_A_VALUE = re.compile(rf'(?:^|[=,"[])([^=,"[]+?\.py\s*:\s*\w+|{IN_MEMORY}[^]:,"]+)', re.IGNORECASE)
_LONGEST_VALUE = 10_000
_IMPORTING_ID = re.compile(r"gymnasium:[^:]*:.*", re.IGNORECASE | re.DOTALL)
"""Gymnasium imports the module of an ID like `module:Game-v0`."""
_allowed: dict[str, Any] = {}
"""By name, the latest last: a file's whole path, or an object."""
_written: dict[Path, dict[str, "GivenName"]] = {}
"""The code of the runs that this process has written, by their config file and by setting."""


def is_code(name: object) -> bool:
    """Returns whether the whole of `name` is a name of code."""
    forms = _IN_MEMORY, _IN_FILE, _IMPORTING_ID
    return isinstance(name, str) and any(form.fullmatch(name.strip()) for form in forms)


def names_in(value: object) -> list[str]:
    """Returns the names of code in a setting's value, which may be a sweep, or a PLAYER with settings of its own."""
    if not isinstance(value, str) or "\n" in value or len(value) > _LONGEST_VALUE:
        return []
    file = file_of(value)
    if is_code(value) and (file is None or is_file(file) or not re.search("[=,]", value)):
        return [stripped(value)]
    return [found[1].strip() for found in _WITHIN_A_VALUE.finditer(value)]


def short(name: str) -> str:
    """Drops a file's folders, which depend on where a command is given."""
    found = _IN_FILE.fullmatch(name.strip())
    return f"{PureWindowsPath(found[1]).name}:{found[2]}" if found else name.strip()


def file_of(name: str) -> Path | None:
    found = _IN_FILE.fullmatch(name.strip())
    return local_path(found[1]) if found else None


class GivenName(str):
    """A name that still knows which file or object it was given for, since two may have the same name."""

    target: Any

    def __new__(cls, name: str, target: Any) -> Self:
        given = super().__new__(cls, name)
        given.target = target
        return given

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def stripped(name: str) -> str:
    return name if isinstance(name, GivenName) else name.strip()


def allow(given: Any) -> Any:
    """Allows the code that the user has given to run, and returns its name. Anything else is returned as it is."""
    target = given
    if isinstance(given, str):
        if not is_code(given) or given.startswith(IN_MEMORY) or isinstance(given, GivenName):
            return given
        name = given.strip()
        if found := _IN_FILE.fullmatch(name):
            target = local_path(found[1]).resolve()
    elif callable(given) or hasattr(given, "step") or isinstance(given, Spec):
        name = IN_MEMORY + getattr(given, "__name__", type(given).__name__)
        target = copy.copy(given) if _can_change(given) else given
    else:
        return given
    _allowed.pop(name, None)
    _allowed[name] = target
    return GivenName(name, target)


def allow_all(value: str) -> str:
    """Allows each name of code in a setting's value to run, and returns the value."""
    names = [allow(name) for name in names_in(value)]
    return names[0] if names == [value.strip()] else value


def is_allowed(name: str) -> bool:
    return any(short(known) == short(name) for known in _allowed)


def is_in_a_named_file(thing: Any) -> bool:
    """Returns whether the thing is what some `FILE.py:Name` stands for."""
    return any(value is thing for module in imported_files().values() for value in vars(module).values())


def _can_change(thing: Any) -> bool:
    """Returns whether the object is a mutable game.

    A run keeps the game as it was given, whatever the user does to the object later.
    """
    is_frozen = getattr(getattr(thing, "__dataclass_params__", None), "frozen", False)
    return hasattr(thing, "step") and not isinstance(thing, type | ModuleType) and not is_frozen


def remember(config: Path, names: Mapping[str, Any]) -> None:
    """Notes what the settings of these names stood for, when this process wrote them to a run's `config`."""
    _written[config.resolve()] = {
        key: GivenName(name, _target(name, key)) for key, name in names.items() if is_code(name) and is_allowed(name)
    }


def recalled(config: Path, layer: dict[str, Any]) -> dict[str, Any]:
    """Returns the settings of `config`, with the files and objects that this process meant by their names."""
    written = _written.get(config.resolve(), {})
    return layer | {key: name for key, name in written.items() if layer.get(key) == name}


def fields_of(name: object) -> set[str]:
    """Returns the names of the settings whose values come with a game or a spec that was given as an object."""
    game = name.target if isinstance(name, GivenName) else None
    if not (hasattr(game, "step") or isinstance(game, Spec)) or isinstance(game, type):
        return set()
    fields = set(getattr(game, "__dataclass_fields__", ()))
    return fields | {"max_steps"} if hasattr(game, "max_steps") else fields


def _target(name: str, key: str) -> Any:
    alike = [target for known, target in _allowed.items() if short(known) == short(name)]
    if alike:
        return name.target if isinstance(name, GivenName) else _allowed.get(name, alike[-1])
    if name.startswith(IN_MEMORY):
        raise UserError(f"{name[len(IN_MEMORY) :]} was given as an object in Python. Give it again, as {key}=.")
    raise UserError(f"{name} is code, which runs only when you name it yourself. If you trust it, add {key}={name}.")


def for_another_process(name: str, key: str) -> str | None:
    """Returns what another process must allow to load the same; None for an object in memory."""
    target = _target(name, key)
    if isinstance(target, Path):
        return f"{target}:{name.rpartition(':')[2].strip()}"
    return target if isinstance(target, str) else None


def load(name: str, key: str) -> Any:
    """Loads the user's code. `key` is the setting that holds the name."""
    target = _target(name, key)
    if not isinstance(target, Path):
        return target
    if not is_file(target):
        raise UserError(f"there is no Python file at {quote(name.rpartition(':')[0].strip())}.")
    module, wanted = import_file(target), name.rpartition(":")[2].strip()
    if not hasattr(module, wanted):
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        raise unknown(f"name in {target.name}", wanted, own)
    return getattr(module, wanted)
