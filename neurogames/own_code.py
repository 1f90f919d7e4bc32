"""The user's own games and fitness functions, by name: `FILE.py:Name`, or `python:Name` for an object in memory.

A name is only text until the user gives it directly, on a command line or in a call. So no file of settings and no
run folder can make code run.
"""

import copy
import hashlib
import importlib.machinery
import importlib.util
import re
import sys
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any

from neurogames.errors import UserError, quote, unknown
from neurogames.mistakes import explained
from neurogames.textfiles import is_file, local_path

IN_MEMORY = "python:"
_IN_FILE = re.compile(r"(.+\.py)\s*:\s*(\w+)", re.IGNORECASE)
_IMPORTING_ID = re.compile(r"gymnasium:[^:]*:.*", re.IGNORECASE | re.DOTALL)
"""Gymnasium imports the module of an ID like `module:Game-v0`."""
_admitted: dict[str, Any] = {}
"""By name, the latest last: a file's whole path, or an object."""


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


def admit(given: Any) -> Any:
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
    _admitted.pop(name, None)
    _admitted[name] = target
    return name


def _can_change(thing: Any) -> bool:
    """Compiled code is kept by a game's identity, so one that may have changed since needs a new one."""
    is_frozen = getattr(getattr(thing, "__dataclass_params__", None), "frozen", False)
    return hasattr(thing, "step") and not isinstance(thing, type | ModuleType) and not is_frozen


def fields_of(name: object) -> set[str]:
    """Those whose values came with a game that was given as an object."""
    game = _admitted.get(name) if isinstance(name, str) and name.startswith(IN_MEMORY) else None
    if not hasattr(game, "step") or isinstance(game, type):
        return set()
    return {*getattr(game, "__dataclass_fields__", ()), *["max_steps"] * hasattr(game, "max_steps")}


def _target(name: str, key: str) -> Any:
    alike = [target for known, target in _admitted.items() if short(known) == short(name)]
    if name in _admitted or alike:
        return _admitted.get(name, alike[-1])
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
    module, wanted = _module(target), name.rpartition(":")[2].strip()
    if not hasattr(module, wanted):
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        raise unknown(f"name in {target.name}", wanted, own)
    return getattr(module, wanted)


def _module(path: Path) -> ModuleType:
    """Imported once for each content. It can import the files beside it."""
    with explained(f"reading {path.name}"):
        name = f"_neurogames_own_{hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:12]}"
        if name not in sys.modules:
            loader = importlib.machinery.SourceFileLoader(name, str(path))
            spec = importlib.util.spec_from_file_location(name, path, loader=loader)
            assert spec is not None
            sys.modules[name] = importlib.util.module_from_spec(spec)
            sys.path.insert(0, str(path.parent))
            try:
                loader.exec_module(sys.modules[name])
            except BaseException:
                del sys.modules[name]
                raise
            finally:
                sys.path.remove(str(path.parent))
            sys.path.append(str(path.parent))  # For the imports inside its functions.
    return sys.modules[name]
