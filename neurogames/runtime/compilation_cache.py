"""The files of JAX's compilation cache, with a cap on their size, and with damaged ones replaced.

JAX's own store writes an entry in place and never replaces it, so a kill or a full disk spoils the entry for good.
Its cap takes a lock and reads the whole folder for every program. JAX has no public way to give it another store, so
`install` wraps two of its private functions. The files are JAX's in name and content.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

MAX_BYTES = 10**9
_SUFFIX = "-cache"
_ENTRY_OR_PARTIAL = re.compile(rf".+{_SUFFIX}(\.\w+\.partial)?")
_SLACK = 0.02
"""The share of the cap that a process may write before it measures the folder again."""


class Store:
    """Compiled programs by key. Any number of processes can share the folder without a lock.

    A full disk or a deleted file only costs a compilation, so no such error is raised.
    """

    def __init__(self, folder: Path, max_bytes: int | None) -> None:
        self._path = folder  # JAX reads this name.
        self._max_bytes = max_bytes
        self._room = 0

    def get(self, key: str) -> bytes | None:
        file = self._path / f"{key}{_SUFFIX}"
        try:
            content = file.read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(file)  # The entries that were used longest ago are the first to go.
        return content

    def put(self, key: str, content: bytes) -> None:
        if self._max_bytes is not None and len(content) > self._max_bytes:
            return
        with suppress(OSError):
            self._path.mkdir(parents=True, exist_ok=True)
            self._make_room(len(content))
            self._write(self._path / f"{key}{_SUFFIX}", content)

    def _write(self, file: Path, content: bytes) -> None:
        partial = file.with_name(f"{file.name}.{os.urandom(8).hex()}.partial")
        try:
            partial.write_bytes(content)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)

    def _make_room(self, needed: int) -> None:
        if self._max_bytes is None:
            return
        if needed > self._room:
            self._room = max(needed, int(_SLACK * self._max_bytes))
            self._trim_to(self._max_bytes - self._room)
        self._room -= needed

    def _trim_to(self, size: int) -> None:
        entries = []
        for entry in os.scandir(self._path):
            if _ENTRY_OR_PARTIAL.fullmatch(entry.name):
                with suppress(OSError):
                    entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.name))
        for _, entry_size, name in sorted(entries, reverse=True):
            size -= entry_size
            if size < 0:
                with suppress(OSError):
                    (self._path / name).unlink()


@cache
def install(own_folder: Path) -> None:
    """Makes JAX use a `Store`, without importing JAX for it.

    `own_folder` is capped. Any other may hold what other programs need, so only JAX's own setting caps it.
    """
    import wrapt

    def open_store(usual: Callable[[str], Any], _: None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        import jax

        path = str(args[0])
        if "://" in path:
            return usual(*args, **kwargs)
        max_bytes = jax.config.values["jax_compilation_cache_max_size"]
        if max_bytes < 0:
            max_bytes = MAX_BYTES if Path(path) == own_folder else None
        return Store(Path(path), max_bytes), path

    def wrap(module: ModuleType) -> None:
        with suppress(AttributeError):  # A JAX without these functions keeps its own store.
            wrapt.wrap_function_wrapper(module, "get_file_cache", open_store)
            wrapt.wrap_function_wrapper(module, "get_executable_and_time", _load_or_miss)

    wrapt.register_post_import_hook(wrap, "jax._src.compilation_cache")


def _load_or_miss(load: Callable[..., Any], _: None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Treats an entry that does not load as absent, so that JAX compiles the program and stores it anew."""
    try:
        return load(*args, **kwargs)
    except Exception:  # Each compressor has its own error, and so has XLA.
        return None, None
