"""Nested dicts of arrays and JSON values in one .npz file, with a format version and without pickle."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from neurogames.errors import UserError
from neurogames.records.files import write_atomically

FORMAT_VERSION = 1
MAX_BYTES = 2**33
_INDEX = "index.json"
_ARRAY = "$array"


def save(path: Path, tree: dict[str, Any], durable: bool = True) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> dict[str, str]:
        if not isinstance(value, np.ndarray):
            raise TypeError(f"cannot store a {type(value).__name__}")
        name = f"array_{len(arrays)}"
        arrays[name] = value
        return {_ARRAY: name}

    index = json.dumps({"format": FORMAT_VERSION, **tree}, default=set_aside)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_INDEX), index)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    write_atomically(path, buffer.getvalue(), durable)


def load(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise UserError(f"{path} is missing.")
    try:
        tree = _read(path)
        version = int(tree["format"])
    except PermissionError as error:
        raise UserError(f"cannot read {path}: {error.strerror}.") from error
    except Exception as error:  # zipfile, zlib, json and NumPy each have their own ways to refuse a file.
        raise damaged(path, error) from error
    check_version(path, version)
    return tree


def check_version(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise UserError(f"{path} has format {version}, from a newer neurogames. Upgrade to open it.")


@contextmanager
def unpacking(path: Path) -> Iterator[None]:
    """Wraps code that takes a loaded tree apart, where a missing or misshapen entry means that the file is damaged."""
    try:
        yield
    except UserError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged(path, repr(error)) from error


def damaged(path: Path, cause: object) -> UserError:
    return UserError(f"{path} is damaged or truncated ({cause}). Nothing was changed.")


def _read(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES:,} bytes")

        def restore(value: dict[str, Any]) -> Any:
            if _ARRAY not in value:
                return value
            return np.load(io.BytesIO(archive.read(f"{value[_ARRAY]}.npy")), allow_pickle=False)

        return json.loads(archive.read(_INDEX), object_hook=restore)
