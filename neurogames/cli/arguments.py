"""What a command receives and returns."""

import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from neurogames.cli.watchdog import watching
from neurogames.errors import UserError, quote
from neurogames.runtime import signals, xla
from neurogames.settings import setting
from neurogames.user_code import names as code_names

_SETTING = re.compile(r"\s*([A-Za-z_][\w.]*)\s*=(.*)", re.DOTALL)


class Arguments(NamedTuple):
    words: list[str]  # those that are not key=value
    settings: dict[str, str]
    json: bool


@dataclass(frozen=True)
class MachineSettings:
    """Those that the commands which play many games have in common."""

    devices: int | None = setting(None, "CPU cores to play on; all if unset", low=1, high=xla.MAX_DEVICES)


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
    """Returns the settings that resume a folder: its name, and the user's own code once more."""
    code = [f"{key}={value}" for key, value in arguments.settings.items() if code_names.names_in(value)]
    return shlex.join([f"resume={folder}", *code])


def say(text: str) -> None:
    """Writes to stderr without breaking a progress bar."""
    tqdm.write(text, file=sys.stderr)


@dataclass
class Stopped(Exception):
    """A command has stopped, as a signal asked, and has saved any work that it had."""

    signal: int = 0
    folder: Path | None = None  # of the work, once it has one


@contextmanager
def terminated_as_by_ctrl_c() -> Iterator[None]:
    """Treats SIGTERM as Ctrl-C, for a command whose usual end is Ctrl-C."""

    def interrupt(number: int) -> None:
        raise KeyboardInterrupt

    with signals.handled(interrupt):
        yield


@contextmanager
def stopping_gently() -> Iterator[Stopped]:
    """Notes Ctrl-C, SIGTERM or a closed terminal in what it yields, in place of dying.

    If the work does not heed that, a second signal or the watchdog's deadline ends the process.
    """
    stop = Stopped()

    def note(number: int) -> None:
        stop.signal = stop.signal or number

    def last_words() -> str:
        if stop.folder is None:
            return "Ended without waiting."
        return f"Ended without waiting. To go on from the last checkpoint, use {shlex.quote(f'resume={stop.folder}')}"

    try:
        with signals.handled(note) as numbers, watching(numbers, say, last_words):
            yield stop
    except KeyboardInterrupt:
        if stop.signal:
            raise stop from None
        raise
    finally:
        if stop.signal == signals.HANG_UP:  # The second may come when the work is saved, and must not cut off the exit.
            signal.signal(stop.signal, signal.SIG_IGN)
