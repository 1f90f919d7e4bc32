"""Writing files so that a reader, or a crash, never finds half of one."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from neurogames.errors import UserError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Reports a full disk or a missing permission as the user's to mend."""
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}. What was saved before is unharmed.") from error


def write_atomically(path: Path, content: bytes | str, durable: bool = True) -> None:
    """`durable` waits for the disk, so that the file also outlasts a power cut."""
    partial = path.with_name(path.name + PARTIAL_SUFFIX)
    with writing(path):
        try:
            with partial.open("wb") as file:
                file.write(content.encode("utf-8", errors="replace") if isinstance(content, str) else content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Keeps other processes from writing to the folder. The system lets go however this process ends."""
    try:
        import fcntl
    except ImportError:  # Windows
        yield
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"another process is writing to {folder}.") from None
        except OSError:
            pass  # Some network file systems have no locks.
        yield
    finally:
        os.close(descriptor)
