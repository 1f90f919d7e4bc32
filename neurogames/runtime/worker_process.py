"""What a worker process does to end with its parent, and to tell where the user's code hung or crashed."""

import faulthandler
import math
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import psutil

_POLL_SECONDS = 0.2
_LEEWAY = 0.1
"""Setting the alarm takes longer than many steps do, so it is set this share late, and only that often."""


class _Alarm:
    """It rings in a thread of the interpreter's own, so even a loop in compiled code that holds the GIL ends."""

    file: TextIO | None = None
    seconds = math.inf
    is_good_until = math.inf


def leave_last_words_in(folder: Path, timeout: float) -> None:
    """Makes this process write its stack into the folder and exit, if it crashes or is silent for `timeout` seconds."""
    _Alarm.file, _Alarm.seconds = (folder / f"{os.getpid()}.txt").open("w", encoding="utf-8"), timeout
    faulthandler.enable(_Alarm.file, all_threads=False)
    at_rest()


def still_alive() -> None:
    """Gives the user's code the whole timeout anew. Outside a worker it does nothing."""
    if _Alarm.file and (now := time.monotonic()) > _Alarm.is_good_until:
        _Alarm.is_good_until = now + _LEEWAY * _Alarm.seconds
        faulthandler.dump_traceback_later((1 + _LEEWAY) * _Alarm.seconds, exit=True, file=_Alarm.file)


def at_rest() -> None:
    """Stops the clock until `still_alive` is next called."""
    faulthandler.cancel_dump_traceback_later()
    _Alarm.is_good_until = -math.inf if math.isfinite(_Alarm.seconds) else math.inf


def die_with(pid: int) -> None:
    """Kills this process, and all that it has started, as soon as the process `pid` is gone."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_POLL_SECONDS)
        kill_family(os.getpid())

    threading.Thread(target=watch, daemon=True).start()


def kill_family(pid: int) -> None:
    """Kills what a process has started, such as a game's emulator, and then the process."""
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        for member in (*head.children(recursive=True), head):
            with suppress(psutil.Error):
                member.kill()
