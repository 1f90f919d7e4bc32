"""A run folder as bytes, for another machine."""

import io
import re
import zipfile

from neurogames.errors import UserError, quote
from neurogames.records.archive import MAX_BYTES
from neurogames.records.files import write_atomically, writing
from neurogames.records.folder import RunFolder

_NAME = re.compile(r"(\w+/)*\w+\.(yaml|xml|txt|jsonl?|npz|png|svg|gif|html|pgn|pdn)", re.ASCII)
_LAST = ("checkpoint.npz", "summary.json")
"""Each of these says that what comes before it is there."""


def pack(folder: RunFolder) -> bytes:
    """Returns the run as a zip file, without its earlier results or any file that a run could not have written."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as bundle:
        for file in sorted(folder.path.rglob("*")):
            name = file.relative_to(folder.path).as_posix()
            if _NAME.fullmatch(name) and not name.startswith("earlier/"):
                bundle.write(file, name)
    return buffer.getvalue()


def unpack(content: bytes, folder: RunFolder) -> None:
    """Brings the folder up to the bundle. If that is cut short, the run can still be resumed."""
    with zipfile.ZipFile(io.BytesIO(content)) as bundle:
        names = sorted(bundle.namelist(), key=lambda name: _LAST.index(name) if name in _LAST else -1)
        if strange := [name for name in names if not _NAME.fullmatch(name)]:
            raise UserError(f"another machine sent {quote(strange[0])}, which is no file of a run.")
        if sum(member.file_size for member in bundle.infolist()) > MAX_BYTES:
            raise UserError(f"another machine sent a run of more than {MAX_BYTES:,} bytes.")
        for name in names:
            file = folder.path / name
            with writing(file):
                file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, bundle.read(name), durable=not name.startswith("history/"))
    for file in folder.history().values():
        if f"history/{file.name}" not in names:
            file.unlink()
