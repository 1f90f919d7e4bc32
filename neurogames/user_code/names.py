"""The user's own games and fitness functions, by name: `FILE.py:Name`, or `python:Name` for an object in memory.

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
from neurogames.user_code.importing import import_file

IN_MEMORY = "python:"
_IN_FILE = re.compile(r"(.+\.py)\s*:\s*(\w+)", re.IGNORECASE)
_IMPORTING_ID = re.compile(r"gymnasium:[^:]*:.*", re.IGNORECASE | re.DOTALL)
"""Gymnasium imports the module of an ID like `module:Game-v0`."""
_allowed: dict[str, Any] = {}
"""By name, the latest last: a file's whole path, or an object."""
_written: dict[Path, dict[str, "GivenName"]] = {}
"""The code of the runs that this process has written, by their config file and by setting."""


def is_code(name: object) -> bool:
    if not isinstance(name, str):
        return False
    return name.startswith(IN_MEMORY) or any(form.fullmatch(name.strip()) for form in (_IN_FILE, _IMPORTING_ID))


def short(name: str) -> str:
    """Without a file's folders, which depend on where a command is given."""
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
        if not is_code(given) or given.startswith(IN_MEMORY):
            return given
        name = given.strip()
        if found := _IN_FILE.fullmatch(name):
            if not is_file(found[1]):
                raise UserError(f"there is no Python file at {quote(found[1])}.")
            target = local_path(found[1]).resolve()
    elif callable(given) or hasattr(given, "step"):
        name = IN_MEMORY + getattr(given, "__name__", type(given).__name__)
        target = copy.copy(given) if _can_change(given) else given
    else:
        return given
    _allowed.pop(name, None)
    _allowed[name] = target
    return GivenName(name, target)


def _can_change(thing: Any) -> bool:
    """A run keeps the game as it was given, whatever the user does to the object later."""
    is_frozen = getattr(getattr(thing, "__dataclass_params__", None), "frozen", False)
    return hasattr(thing, "step") and not isinstance(thing, type | ModuleType) and not is_frozen


def remember(config: Path, names: Mapping[str, Any]) -> None:
    """Notes what the settings of these names stood for, when this process wrote them to a run's `config`."""
    _written[config.resolve()] = {
        key: GivenName(name, _target(name, key)) for key, name in names.items() if is_code(name)
    }


def recalled(config: Path, layer: dict[str, Any]) -> dict[str, Any]:
    """Settings that were read from `config`, with the files and objects that this process meant by their names."""
    written = _written.get(config.resolve(), {})
    return layer | {key: name for key, name in written.items() if layer.get(key) == name}


def fields_of(name: object) -> set[str]:
    """The names of the settings whose values come with a game that was given as an object."""
    game = name.target if isinstance(name, GivenName) and name.startswith(IN_MEMORY) else None
    if not hasattr(game, "step") or isinstance(game, type):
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
    """What another process must admit to load the same; None for an object in memory."""
    target = _target(name, key)
    if isinstance(target, Path):
        return f"{target}:{name.rpartition(':')[2].strip()}"
    return target if isinstance(target, str) else None


def load(name: str, key: str) -> Any:
    """`key` is the setting that holds the name."""
    target = _target(name, key)
    if not isinstance(target, Path):
        return target
    module, wanted = import_file(target), name.rpartition(":")[2].strip()
    if not hasattr(module, wanted):
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        raise unknown(f"name in {target.name}", wanted, own)
    return getattr(module, wanted)
