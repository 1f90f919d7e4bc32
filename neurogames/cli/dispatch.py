"""Finds the command, runs it, and turns what happens into messages and an exit status."""

import importlib
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import neurogames
from neurogames.cli.arguments import Arguments, MachineSettings, Stopped, parse, say
from neurogames.cli.terminal import discard, outliving_readers
from neurogames.errors import Notice, UserError, unknown
from neurogames.records.json_text import to_json
from neurogames.runtime import xla
from neurogames.settings import make_settings

COMMANDS = {
    "train": "evolve a player, or resume a run",
    "evaluate": "a player's score on test episodes",
    "compare": "several methods over several seeds, at equal budgets",
    "visualize": "a run's curves, topologies, replay and report",
    "play": "play a champion or any player in the browser, or watch two",
    "league": "a round robin, with ratings",
    "search": "find the settings of a method that give the best validation score",
    "tune": "evolve a game's own parameters for skill depth",
    "diff": "how a fuzzy controller or a utility AI has changed, in plain language",
    "levels": "easy, medium and hard versions of a player, each with the score that you ask for",
    "export": "a champion as one file of Python, JavaScript, C, C# or GDScript, or as ONNX or JSON",
    "moves": "a board position's legal moves, and perft",
    "uci": "a chess champion as an engine for any chess program",
    "list": "the tasks, encodings, optimizers and players, and their settings",
}
_SHARING = ("train", "evaluate", "league", "levels", "tune")
"""The commands that share their games among the cores."""
_SAVING = ("train", "compare", "search", "tune", "levels", "play")
"""The commands whose work is a folder, and so is worth finishing when nobody reads their output."""
_HELP_WORDS = ("-h", "--help")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _import_from_current_folder_last()
    with outliving_readers() if words and words[0].lower() in _SAVING else nullcontext():
        return _exit_status(words)


def _import_from_current_folder_last() -> None:
    """Moves the current folder to the end of the import path.

    `python -m neurogames` puts the current folder first, where a user's neat.py would hide the library's.
    """
    launched = getattr(sys.modules["__main__"].__spec__, "name", "")
    home = Path(neurogames.__file__).parent.parent
    if launched.startswith("neurogames.") and not sys.flags.safe_path and Path(sys.path[0]) != home:
        sys.path.append(sys.path.pop(0))


def _exit_status(words: list[str]) -> int:
    try:
        with warnings.catch_warnings():
            _show_notices_plainly()
            return _run(words)
    except UserError as error:
        say(f"error: {error}")
        return 2
    except Stopped as stop:
        return 128 + stop.signal
    except KeyboardInterrupt:
        say("interrupted")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        discard(sys.stdout)
        return 1


def _run(words: list[str]) -> int:
    if not words or words[0] in (*_HELP_WORDS, "help"):
        listed = "\n".join(f"  {name:<10} {purpose}" for name, purpose in COMMANDS.items())
        print(f"usage: neurogames COMMAND [key=value ...] [--json]\n\n{listed}\n\nMore: neurogames COMMAND --help")
        return 0
    if words[0] == "--version":
        print(neurogames.__version__)
        return 0
    if words[0].lower() not in COMMANDS:
        raise unknown("command", words[0], COMMANDS)
    command = importlib.import_module(f"neurogames.cli.{words[0].lower()}")
    if any(word in _HELP_WORDS for word in words):
        print(command.usage())
        return 0
    arguments = parse(words[1:])
    xla.configure(devices=_devices(arguments) if words[0].lower() in _SHARING else None)
    result = command.run(arguments)
    if result.text:
        print(result.text, file=sys.stderr if arguments.json else sys.stdout)
    if arguments.json:
        print(to_json(result.value, indent=2))
    return result.status


def _devices(arguments: Arguments) -> int | None:
    if "devices" not in arguments.settings:
        return xla.usual_devices()
    return make_settings(MachineSettings, {"devices": arguments.settings.pop("devices")}).devices


def _show_notices_plainly() -> None:
    usual, seen = warnings.showwarning, set()

    def show(message: Any, category: type[Warning], *details: Any, **options: Any) -> None:
        if not issubclass(category, Notice):
            usual(message, category, *details, **options)
        elif str(message) not in seen:
            seen.add(str(message))
            say(f"note: {message}")

    warnings.showwarning = show
