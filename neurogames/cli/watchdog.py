"""Ends a command that was asked to stop and does not, as when a fitness function hangs.

Python runs a signal's handler only between the main thread's instructions, which may be stuck in compiled code. So a
thread of its own hears the signals, through the socket to which Python writes their numbers as they come.
"""

import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from neurogames.runtime.signals import HANG_UP, HASTY_SECONDS

GRACE_SECONDS = 30
"""How long a command gets to save after a signal that nobody may be there to repeat."""


@contextmanager
def watching(numbers: list[int], say: Callable[[str], None], last_words: Callable[[], str]) -> Iterator[None]:
    """Answers the first of these signals at once, and exits the process if the work then goes on for too long."""
    if not numbers:
        yield
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    tracker = threading.Thread(target=_watch, args=(reader, numbers, say, last_words), daemon=True)
    before = signal.set_wakeup_fd(writer.fileno())
    with reader, writer:
        tracker.start()
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
            writer.shutdown(socket.SHUT_WR)
            tracker.join()


def _watch(
    reader: socket.socket, numbers: list[int], say: Callable[[str], None], last_words: Callable[[], str]
) -> None:
    def next_signal(deadline: float | None) -> int | None:
        """Waits for the next signal, and returns None once the work has ended.

        At the deadline it raises TimeoutError.
        """
        while True:
            reader.settimeout(None if deadline is None else max(deadline - time.monotonic(), 0.001))
            heard = reader.recv(1)
            if not heard or heard[0] in numbers:
                return heard[0] if heard else None

    first = next_signal(None)
    if first is None:
        return
    start = time.monotonic()
    if first == signal.SIGINT:
        deadline = None
        say("Stopping after this generation, to save. Ctrl-C again does not wait for it.")
    else:
        deadline = start + GRACE_SECONDS
        say(f"Stopping after this generation, to save, or else in {GRACE_SECONDS} s.")
    with suppress(TimeoutError):
        while number := next_signal(deadline):
            if number != HANG_UP:
                deadline = start + HASTY_SECONDS
        return

    from neurogames.api.compare.processes import kill_workers

    try:
        kill_workers()
        say(last_words())
    finally:
        os._exit(128 + first)
