"""Reads text files as people save them."""

import os
from pathlib import Path

from neurogames.errors import UserError, quote

MAX_BYTES = 1_000_000
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")
"""In the order tried, for a file without a byte-order mark. The last takes any bytes, so nothing is guessed."""


def local_path(path: str | Path) -> Path:
    """Returns the path with a leading ~ expanded, where it names a home."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises for an unknown user.


def is_file(path: str | Path) -> bool:
    """Returns whether there is a regular file at `path`. A name that cannot be a path is not a file."""
    try:
        return local_path(path).is_file()
    except (OSError, ValueError):
        return False


def read_text(path: str | Path, what: str, *, max_bytes: int = MAX_BYTES) -> str:
    """Returns the file's text, without a byte-order mark and with Unix line ends. `what` names it in errors."""
    if not is_file(path):
        raise UserError(f"there is no {what} file at {quote(str(path))}.")
    try:
        with local_path(path).open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"cannot read the {what} file {path}: {error.strerror}.") from error
    if len(raw) > max_bytes:
        raise UserError(f"the {what} file {path} is larger than the limit of {max_bytes:,} bytes.")
    from bs4 import UnicodeDammit

    text = UnicodeDammit(raw, user_encodings=_ENCODINGS).unicode_markup or ""
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    lines = [line.strip("\0") for line in text.split("\n")]  # Programs in C leave these after their strings.
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise UserError(f"the {what} file {path} is not text: it has a NUL byte within line {number}.")
    return "\n".join(lines)


def plainly_spaced(text: str) -> str:
    return text.replace("\xa0", " ").expandtabs(4)
