"""The signals that ask a process to stop: Ctrl-C, `kill`, and a terminal that is closed."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

HANG_UP = getattr(signal, "SIGHUP", None)
"""A closed terminal sends this, often twice. Windows has none."""
HASTY_SECONDS = 3
"""A signal that follows the first so soon may be a slip of the finger, so it must cost no work."""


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
    try:
        yield numbers
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
