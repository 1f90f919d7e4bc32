"""What a command receives and returns."""

import os
import re
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from tqdm import tqdm

from neurogames import backend, own_code
from neurogames.errors import UserError, quote
from neurogames.settings import setting

_SETTING = re.compile(r"\s*([A-Za-z_][\w.]*)\s*=(.*)", re.DOTALL)


class Arguments(NamedTuple):
    words: list[str]  # those that are not key=value
    settings: dict[str, str]
    json: bool


@dataclass(frozen=True)
class MachineSettings:
    """Those that the commands which play many games have in common."""

    devices: int | None = setting(None, "CPU cores to play on; all if unset", low=1, high=backend.MAX_DEVICES)


class Result(NamedTuple):
    text: str
    value: Any  # for --json
    status: int = 0


def parse(words: list[str]) -> Arguments:
    plain, settings = [], {}
    for word in words:
        if word == "--json":
            continue
        if word.startswith("--"):
            name, _, value = word[2:].partition("=")
            raise UserError(f"unknown option {quote(word)}. Settings are written {name}={value or 'VALUE'}.")
        if (setting := _SETTING.fullmatch(word)) and not os.path.isdir(word):  # noqa: PTH112
            if setting[1].lower() in settings:
                raise UserError(f"{setting[1].lower()} is set twice.")
            settings[setting[1].lower()] = setting[2]
        else:
            plain.append(word)
    return Arguments(plain, settings, "--json" in words)


def again(folder: os.PathLike[str], arguments: Arguments) -> str:
    """The settings that resume a folder: its name, and the user's own code once more."""
    code = [f"{key}={value}" for key, value in arguments.settings.items() if own_code.is_code(value)]
    return shlex.join([f"resume={folder}", *code])


def say(text: str) -> None:
    """Writes to stderr without breaking a progress bar."""
    tqdm.write(text, file=sys.stderr)


@dataclass
class Stopped(Exception):
    """A command has saved its work and stopped, as a signal asked."""

    signal: int = 0


@contextmanager
def terminated_as_by_ctrl_c() -> Iterator[None]:
    """For a command whose usual end is Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def stopping_gently() -> Iterator[Stopped]:
    """Notes Ctrl-C or SIGTERM in what it yields, in place of dying. A second signal ends the process at once."""
    stop = Stopped()
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()

    def note(number: int, frame: object) -> None:
        stop.signal = number
        for either in numbers:
            signal.signal(either, signal.SIG_DFL)

    before = {number: signal.signal(number, note) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
