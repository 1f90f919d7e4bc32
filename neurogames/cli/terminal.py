"""Output that can lose its reader without ending the work: a closed terminal, or a pipe whose end has gone."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

_NO_READER = (errno.EIO, errno.EPIPE, errno.EINVAL)
"""From a closed terminal, from a closed pipe, and from a closed pipe on Windows."""


class _Unfailing:
    """A stream that drops what is written to it, from the moment that its reader has gone."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, output: Callable[[], object]) -> None:
        try:
            output()
        except OSError as error:
            if error.errno not in _NO_READER:
                raise
            discard(self._stream)


def discard(stream: TextIO) -> None:
    """Sends all further output of the stream nowhere, including what it still holds."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def outliving_readers() -> Iterator[None]:
    """Keeps a progress bar or a game's own `print` from failing when its reader has gone."""
    out: Any = sys.stdout and _Unfailing(sys.stdout)
    err: Any = sys.stderr and _Unfailing(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            if out:
                out.flush()
