"""Imports a user's file with the modules beside it, and again whenever one of them has changed.

Python imports a module once and knows it by name alone. In a notebook, that would give a game the `rules.py` of
another folder, or that of before an edit.
"""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, ModuleType

from neurogames.user_code.errors import is_users_file, wrap_errors


class _SourceLoader(importlib.machinery.SourceFileLoader):
    """Takes no cached bytecode, which misses an edit of equal size within one second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


@dataclass
class _Folder:
    """What has been imported for the files of one folder."""

    path: Path
    games: dict[Path, ModuleType] = field(default_factory=dict)
    modules: dict[str, ModuleType] = field(default_factory=dict)  # those that the games imported, by name
    contents: dict[Path, bytes] = field(default_factory=dict)  # a digest of each file as it was imported
    looked_at_ns: int = 0


_folders: dict[Path, _Folder] = {}


def import_file(path: Path) -> ModuleType:
    """Returns the module of a file, given its resolved path."""
    folder = _folders.setdefault(path.parent, _Folder(path.parent))
    with wrap_errors(f"reading {path.name}"):
        _forget_if_edited(folder)
        _bring_to_front(folder)
        if path not in folder.games:
            folder.games[path] = _execute(path, folder)
        folder.looked_at_ns = time.time_ns()
    return folder.games[path]


def imported_files() -> dict[Path, ModuleType]:
    """Returns the module of each file that `import_file` has been given."""
    return {path: module for folder in _folders.values() for path, module in folder.games.items()}


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Lets imports find the folder's modules, after those that are installed."""
    sys.path.append(str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.reverse()
        sys.path.remove(str(folder))
        sys.path.reverse()


def _execute(path: Path, folder: _Folder) -> ModuleType:
    name = f"_neurogames_own_{_digest(path, bytes(path)).hex()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path, loader=_SourceLoader(name, str(path)))
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _as_a_script_in(folder):
        folder.contents[path] = _digest(path)
        spec.loader.exec_module(module)
    return module


@contextmanager
def _as_a_script_in(folder: _Folder) -> Iterator[None]:
    """Puts the folder's modules first, even before those of the same name that the user has imported elsewhere."""
    set_aside = {name: sys.modules.pop(name) for name in _namesakes(folder)}
    known, writes_no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder.path))
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes_no_bytecode
        sys.path.remove(str(folder.path))
        folder.modules |= {name: module for name, module in _users_modules().items() if name not in known}
        for module in (*folder.modules.values(), *_neighbours(folder).values()):
            folder.contents.setdefault(_file(module), _digest(_file(module)))
        sys.modules.update(set_aside)


def _bring_to_front(folder: _Folder) -> None:
    """Imports inside a game's functions then find this folder's modules, and not those of another game."""
    for other in _folders.values():
        if other is not folder and str(other.path) in sys.path:
            other.modules |= {name: module for name, module in _neighbours(other).items() if _is_new(module, other)}
    for name in _namesakes(folder):
        if any(other.modules.get(name) is sys.modules[name] for other in _folders.values()):
            del sys.modules[name]
    for name, module in folder.modules.items():
        sys.modules.setdefault(name, module)
    appended = [str(path) for path in _folders if str(path) in _appended]
    if str(folder.path) not in sys.path:
        _appended.add(str(folder.path))
    ours = [str(folder.path)] if str(folder.path) in _appended else []
    ours += [entry for entry in sys.path if entry in appended and entry not in ours]
    sys.path[:] = [entry for entry in sys.path if entry not in ours] + ours


_appended: set[str] = set()
"""The entries that this module has put at the end of `sys.path`."""


def _is_new(module: ModuleType, folder: _Folder) -> bool:
    """Returns whether a module beside a game was imported after the game, as from inside one of its functions."""
    return _file(module) not in folder.contents


def _forget_if_edited(folder: _Folder) -> None:
    if not folder.contents:
        return
    late = {name: module for name, module in _neighbours(folder).items() if _is_new(module, folder)}
    folder.modules |= late
    for file in map(_file, late.values()):
        is_as_imported = file.exists() and file.stat().st_mtime_ns < folder.looked_at_ns
        folder.contents[file] = _digest(file) if is_as_imported else b"unknown"
    edited = {file for file, digest in folder.contents.items() if _digest(file) != digest}
    if not edited:
        return
    for name, module in _users_modules().items():
        if _file(module) in edited and (cached := module.__spec__ and module.__spec__.cached):
            Path(cached).unlink(missing_ok=True)
        if folder.modules.get(name) is module:
            del sys.modules[name]
    for module in _neighbours(folder).values():  # The user imported these, and holds on to them.
        if _file(module) in edited and _file(module).exists():
            with importing_from(folder.path):
                importlib.reload(module)
    folder.games, folder.modules, folder.contents = {}, {}, {}


def _users_modules() -> dict[str, ModuleType]:
    return {
        name: module
        for name, module in list(sys.modules.items())
        if isinstance(module, ModuleType)
        and isinstance(file := vars(module).get("__file__"), str)
        and file.endswith(".py")
        and is_users_file(file)
        and not name.startswith(("__", "_neurogames_own_"))
    }


def _is_found_in(folder: _Folder, name: str) -> bool:
    top = name.partition(".")[0]
    return (folder.path / f"{top}.py").is_file() or (folder.path / top).is_dir()


def _lies_in(folder: _Folder, name: str, module: ModuleType) -> bool:
    top = name.partition(".")[0]
    return _file(module) == folder.path / f"{top}.py" or _file(module).is_relative_to(folder.path / top)


def _neighbours(folder: _Folder) -> dict[str, ModuleType]:
    """Returns the folder's modules that are imported now."""
    return {name: module for name, module in _users_modules().items() if _lies_in(folder, name, module)}


def _namesakes(folder: _Folder) -> list[str]:
    """Returns the names of modules from elsewhere that stand where one of the folder's would."""
    modules = _users_modules().items()
    return [name for name, module in modules if _is_found_in(folder, name) and not _lies_in(folder, name, module)]


def _file(module: ModuleType) -> Path:
    file = Path(str(module.__file__))
    return file.parent.resolve() / file.name


def _digest(file: Path, salt: bytes = b"") -> bytes:
    return hashlib.sha256(salt + file.read_bytes()).digest() if file.is_file() else b""
