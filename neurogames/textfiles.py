"""Reads text files as people save them."""

import codecs
import os
from pathlib import Path

from neurogames.errors import UserError, quote

MAX_BYTES = 1_000_000


def local_path(path: str | Path) -> Path:
    """With a leading ~ expanded, where it names a home."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises for an unknown user.


def is_file(path: str | Path) -> bool:
    """Whether there is a regular file at `path`. A name that cannot be a path is not a file."""
    try:
        return local_path(path).is_file()
    except (OSError, ValueError):
        return False


def read_text(path: str | Path, what: str, *, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, without a byte-order mark and with Unix line ends. `what` names it in errors."""
    if not is_file(path):
        raise UserError(f"there is no {what} file at {quote(str(path))}.")
    try:
        with local_path(path).open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"cannot read the {what} file {path}: {error.strerror}.") from error
    if len(raw) > max_bytes:
        raise UserError(f"the {what} file {path} is larger than the limit of {max_bytes:,} bytes.")
    text = _decode(raw)
    if "\0" in text:
        raise UserError(f"the {what} file {path} is not text.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def plainly_spaced(text: str) -> str:
    return text.replace("\xa0", " ").expandtabs(4)


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")
