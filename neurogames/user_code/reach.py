"""Finds the code and the values that a user's function or object can reach, and gives each a digest.

It reads compiled functions, so comments, docstrings and layout do not count. It follows global names, closures, imports
and those attributes whose names the code mentions. It stops at libraries, and leaves out the drawing.
"""

import dis
import functools
import hashlib
import importlib
import importlib.util
import os
import sys
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from importlib.machinery import ModuleSpec
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from neurogames.user_code.errors import is_users_file

BASIS = f"{sys.implementation.name} {sys.version_info.major}.{sys.version_info.minor}"
"""Digests can be compared only within one of these, since each Python compiles in its own way."""
_PRESENTATION = frozenset(
    {"scene", "scene_for", "keys", "choices", "side", "steps_per_second", "metadata", "close", "__repr__", "__str__"}
)
_ANY_ATTRIBUTE = frozenset({"getattr", "vars", "__dict__", "asdict", "astuple", "attrgetter", "methodcaller"})
"""Code that uses one of these may read attributes without naming them."""
_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, range, slice)
_MAX_DEPTH = 40


class Reach(NamedTuple):
    digests: dict[str, str | None]  # by name; None for a global variable that the code itself assigns to
    foreign: list[Any]  # the objects of libraries that it holds, such as random generators and jitted functions


def reach(root: Any, names: Iterable[str] = ()) -> Reach:
    """Returns a digest of everything that the code can reach.

    `names` are the attributes that are used from outside, besides those that override a library's.
    """
    known = set(names)
    while True:
        walk = _Walk(root, frozenset(known))
        if walk.mentioned <= known:
            digests = {name: _digest(sorted(found)) for name, found in sorted(walk.parts.items())}
            return Reach(digests | dict.fromkeys(sorted(walk.assigned)), walk.foreign)
        known |= walk.mentioned


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def array_digest(array: np.ndarray) -> str:
    content = hashlib.sha256(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data).hexdigest()
    return _digest((str(array.dtype), array.shape, content))


class _Walk:
    """One pass over all that `root` reaches through the attributes of the given `names`."""

    def __init__(self, root: Any, names: frozenset[str]) -> None:
        self.parts: dict[str, set[str]] = defaultdict(set)
        self.mentioned: set[str] = set()
        self.assigned: set[str] = set()
        self.foreign: list[Any] = []
        self._names = names
        self._package = str(getattr(root, "__module__", "")).partition(".")[0]
        self._described: dict[int, tuple[Any, str]] = {}
        self._waiting: deque[tuple[str, Any]] = deque([("the game", root)])
        self._queued: set[tuple[str, int]] = set()
        while self._waiting:
            name, value = self._waiting.popleft()
            self.parts[name].add(self._describe(value, name, 0))

    def _add_part(self, name: str, value: Any) -> None:
        if (name, id(value)) not in self._queued and not name.rpartition(".")[2].startswith("render"):
            self._queued.add((name, id(value)))
            self._waiting.append((name, value))

    def _is_own(self, module_name: object) -> bool:
        package = str(module_name).partition(".")[0]
        module = sys.modules.get(str(module_name))
        if package in ("neurogames", *sys.builtin_module_names) or package in sys.stdlib_module_names:
            return False
        file = vars(module).get("__file__") if module else None
        return package == self._package or file is None or is_users_file(file)

    def _describe(self, value: Any, name: str, depth: int) -> str:
        """Returns a digest of a value, the parts of which are queued under names that begin with `name`."""
        if isinstance(value, str | PurePath) and os.path.isabs(value):  # noqa: PTH117
            return PurePath(value).name if PurePath(value).suffix else "a folder"  # A game may be moved.
        if type(value) in _PLAIN:
            return hex(value) if type(value) is int else ascii(value)
        if id(value) not in self._described and depth < _MAX_DEPTH:
            self._described[id(value)] = value, "itself"
            self._described[id(value)] = value, _digest(self._contents(value, name, depth + 1))
        return self._described.get(id(value), (None, "too deep"))[1]

    def _contents(self, value: Any, name: str, depth: int) -> object:
        def each(items: Iterable[Any]) -> list[str]:
            return [self._describe(item, name, depth) for item in items]

        if isinstance(value, Enum):
            return each([value.name, value.value, type(value)])
        if isinstance(value, list | tuple | deque):
            own_class = each([type(value)]) if self._is_own(type(value).__module__) else []
            return own_class, list(value) if set(map(type, value)) <= {bool, float} else each(value)
        if isinstance(value, set | frozenset):
            return sorted(each(value))
        if isinstance(value, Mapping) and value is not os.environ:
            return each(value.keys()), each(value.values())
        if isinstance(value, FunctionType) and self._is_own(value.__globals__.get("__name__")):
            return self._function(value, name, depth)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType):
            return self._module(value)
        if inner := _wrapped(value):
            self.foreign.append(value)
            return each(inner)
        return self._object(value, name, depth)

    def _function(self, function: FunctionType, name: str, depth: int) -> object:
        for variable, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # The cell is still empty.
                self._add_part(variable, cell.cell_contents)
        defaults = self._describe((function.__defaults__, function.__kwdefaults__), name, depth)
        return self._code(function.__code__, function.__globals__), defaults

    def _code(self, code: CodeType, namespace: dict[str, Any]) -> list[object]:
        instructions = [one for one in dis.get_instructions(code) if one.opname not in ("NOP", "EXTENDED_ARG")]
        offsets = [instruction.offset for instruction in instructions]
        listing: list[object] = []
        for instruction in instructions:
            operation, argument = instruction.opname, instruction.argval
            if instruction.opcode in dis.hasconst and instruction.arg is not None:
                argument = self._constant(code.co_consts[instruction.arg], namespace)
            elif instruction.opcode in dis.hasjrel:
                argument = bisect_left(offsets, argument)
            elif instruction.opcode in dis.hasname:
                self._follow(operation, argument, namespace)
                if argument in ("__doc__", "__firstlineno__") and operation == "STORE_NAME":
                    listing.pop()  # These belong to a class inside the function, and are no part of what it does.
                    continue
            listing.append((operation, argument))
        return listing

    def _constant(self, constant: Any, namespace: dict[str, Any]) -> object:
        if isinstance(constant, CodeType):
            return self._code(constant, namespace)
        return sorted(map(ascii, constant)) if isinstance(constant, frozenset) else ascii(constant)

    def _follow(self, operation: str, name: str, namespace: dict[str, Any]) -> None:
        if operation == "STORE_GLOBAL":
            self.assigned.add(name)
        elif operation == "IMPORT_NAME":
            self._import(name, namespace.get("__package__"))
        elif not operation.startswith(("STORE", "DELETE")):
            self.mentioned.add(name)
            if operation in ("LOAD_GLOBAL", "LOAD_NAME") and name in namespace and not name.startswith("__"):
                self._add_part(name, namespace[name])

    def _import(self, name: str, package: str | None) -> None:
        """Follows an import inside a function.

        If it fails, it will fail with its own message when the function gets there.
        """
        for whole in [name, f"{package}.{name}".rstrip(".")] if package else [name]:
            with suppress(Exception):
                spec = importlib.util.find_spec(whole.partition(".")[0])
                if spec and _is_users_module(spec):
                    self._add_part(whole, importlib.import_module(whole))

    def _is_used(self, attribute: str) -> bool:
        if attribute in self._names:
            return not attribute.startswith("__")
        return not self._names.isdisjoint(_ANY_ATTRIBUTE) and not attribute.startswith("__")

    def _module(self, module: ModuleType) -> object:
        if not self._is_own(module.__name__):
            return module.__name__
        for attribute, value in list(vars(module).items()):
            if self._is_used(attribute):
                self._add_part(attribute, value)
        return "a module"

    def _class(self, kind: type) -> object:
        own = [base for base in kind.__mro__ if self._is_own(base.__module__)]
        inherited = {attribute for base in kind.__mro__ if base not in own for attribute in vars(base)}
        for base in own:
            for attribute, value in list(vars(base).items()):
                is_special = attribute.startswith("__") and isinstance(value, FunctionType)
                overrides = attribute in inherited and not attribute.startswith("_")
                if attribute not in _PRESENTATION and (is_special or overrides or self._is_used(attribute)):
                    self._add_part(f"{base.__name__}.{attribute}", value)
        return [base.__name__ for base in kind.__mro__] if own else kind.__name__

    def _object(self, value: Any, name: str, depth: int) -> object:
        kind = type(value)
        if self._is_own(kind.__module__) or is_dataclass(value) or kind.__name__.endswith("Namespace"):
            slots = (slot for base in kind.__mro__ for slot in vars(base).get("__slots__", ()))
            attributes = {slot: getattr(value, slot, None) for slot in slots} | getattr(value, "__dict__", {})
            for attribute, held in attributes.items():
                if attribute not in _PRESENTATION and self._is_used(attribute):
                    self._add_part(f"{kind.__name__}.{attribute}", held)
            return self._describe(kind, name, depth)
        self.foreign.append(value)
        if hasattr(kind, "__array__"):
            with suppress(TypeError, ValueError, RuntimeError):  # Not all arrays have numbers to give.
                array = np.asarray(value)
                return self._describe(array.tolist(), name, depth) if array.dtype.hasobject else array_digest(array)
        return getattr(value, "__name__", kind.__name__) if callable(value) else kind.__name__


def _is_users_module(spec: ModuleSpec) -> bool:
    if spec.submodule_search_locations:
        return all(map(is_users_file, spec.submodule_search_locations))
    return spec.has_location and is_users_file(str(spec.origin))


def _wrapped(value: Any) -> list[Any]:
    """Returns what a decorator or a binding stands for."""
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, property | functools.cached_property):
        return [value.fget, value.fset] if isinstance(value, property) else [value.func]
    if callable(value) or isinstance(value, classmethod):
        if (owner := getattr(value, "__self__", None)) is not None and not isinstance(owner, ModuleType):
            return [getattr(value, "__name__", ""), owner]
        if (inner := getattr(value, "__wrapped__", None)) is not None:
            return [inner]
    return []
