"""The signals that ask a process to stop: Ctrl-C, `kill`, and a terminal that is closed."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

HANG_UP = getattr(signal, "SIGHUP", None)
"""A closed terminal sends this, often twice. Windows has none."""
HASTY_SECONDS = 3
"""A signal that follows the first so soon may be a slip of the finger, so it must cost no work."""
_replaced: list[dict[int, Any]] = []
"""The handlers that each `handled` in force has set aside."""


@contextmanager
def handled(handle: Callable[[int], None]) -> Iterator[list[int]]:
    """Calls `handle` with each such signal in place of dying, and yields the numbers of those that it takes.

    A hang-up that is ignored, as under `nohup`, stays so. Outside the main thread no signal can be taken.
    """
    numbers: list[int] = []
    if threading.current_thread() is threading.main_thread():
        numbers += [signal.SIGINT, signal.SIGTERM]
        if HANG_UP and signal.getsignal(HANG_UP) != signal.SIG_IGN:
            numbers.append(HANG_UP)
    before = {number: signal.signal(number, lambda number, _: handle(number)) for number in numbers}
    _replaced.append(before)
    _spare_forked_children()
    try:
        yield numbers
    finally:
        _replaced.remove(before)
        _restore(before)


@contextmanager
def held() -> Iterator[None]:
    """Holds these signals back from this thread until the block ends. A process that it starts must `release` them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def release() -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})


def _restore(handlers: dict[int, Any]) -> None:
    for number, handler in handlers.items():
        signal.signal(number, handler)


@cache
def _spare_forked_children() -> None:
    """Restores the default signal handlers in forked children.

    A fitness function may fork a pool, and end it by SIGTERM. That must end the pool, and not stop the run.
    """
    if not hasattr(os, "register_at_fork"):
        return
    masks = threading.local()

    def hold() -> None:
        masks.usual = signal.pthread_sigmask(signal.SIG_BLOCK, {number for old in _replaced for number in old})

    def release() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, masks.usual)

    def release_in_child() -> None:
        for before in reversed(_replaced):
            signal.set_wakeup_fd(-1)
            _restore(before)
        release()

    os.register_at_fork(before=hold, after_in_parent=release, after_in_child=release_in_child)
