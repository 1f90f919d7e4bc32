"""Writing files so that a reader, or a crash, never finds half of one."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from neurogames.errors import UserError

PARTIAL_SUFFIX = ".partial"
_REPLACE_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)
"""In seconds."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Reports a full disk or a missing permission as the user's to mend."""
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}. What was saved before is unharmed.") from error


def write_atomically(path: Path, content: bytes | str, durable: bool = True) -> None:
    """Writes a file whole or not at all. `durable` waits for the disk, so that the file also outlasts a power cut."""
    partial = path.with_name(path.name + PARTIAL_SUFFIX)
    with writing(path):
        try:
            with partial.open("wb") as file:
                file.write(content.encode("utf-8", errors="replace") if isinstance(content, str) else content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            _replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either file open, which is seldom for long."""
    for pause in _REPLACE_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Keeps other processes from writing to the folder. The system lets go however this process ends."""
    with ExitStack() as held:
        try:
            held.enter_context(_file_locked(folder) if sys.platform == "win32" else _folder_locked(folder))
        except (BlockingIOError, TimeoutError):
            raise UserError(f"another process is writing to {folder}.") from None
        except OSError:
            pass  # Some network file systems have no locks.
        yield


@contextmanager
def _folder_locked(folder: Path) -> Iterator[None]:
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _file_locked(folder: Path) -> AbstractContextManager[object]:
    """Windows locks only files. A folder that holds nothing but partial ones still counts as empty."""
    from filelock import FileLock

    return FileLock(folder / f"lock{PARTIAL_SUFFIX}", blocking=False)
