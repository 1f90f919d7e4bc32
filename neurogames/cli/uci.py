"""neurogames uci PLAYER

Speaks the Universal Chess Interface on standard input and output, so that any chess program can play a champion.
PLAYER is a chess run's folder, or material. The option Depth starts as the depth that the run was tested at."""

import itertools
import math
import os
import sys
import threading
from typing import TYPE_CHECKING

from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError, quote
from neurogames.version import __version__

if TYPE_CHECKING:
    from neurogames.api.uci_engine import Engine, Thought

_SPEAKING = threading.Lock()
_MOVES_TO_PLAN_FOR = 30
_PATIENCE_SECONDS = 0.2
"""How long a search may go on after `quit`, for scripts that send all their lines at once."""


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1 or arguments.settings or arguments.json:
        raise UserError("uci takes one PLAYER and nothing else: a chess run's folder, or material.")

    from neurogames.api.uci_engine import Engine

    dialogue = _Dialogue(Engine(arguments.words[0]))
    for line in sys.stdin.buffer:
        words = line.decode("utf-8-sig", errors="replace").split()
        if words[:1] == ["quit"]:
            dialogue.finish(_PATIENCE_SECONDS)
            break
        dialogue.hear(words)
    dialogue.finish()
    if any(isinstance(thread, _Search) for thread in threading.enumerate()):
        os._exit(0)  # A compiled ply cannot be interrupted, and nothing is left to write.
    return Result("", None)


def _say(line: str) -> None:
    with _SPEAKING:
        print(line, flush=True)


class _Search(threading.Thread):
    """One `go`. It runs beside the reading of commands, and can answer while a ply is still being searched."""

    def __init__(self, engine: "Engine", depth: int, seconds: float, waits: bool) -> None:
        super().__init__(daemon=True)
        self.waits = waits  # whether it answers only when it is stopped
        self._thoughts = engine.deepen(depth, seconds, lambda: not self.answered.is_set())
        self._move = "0000"
        self._answering, self._can_answer, self.answered = threading.Lock(), threading.Event(), threading.Event()

    def run(self) -> None:
        try:
            for thought in self._thoughts:
                with self._answering:
                    if not self.answered.is_set():
                        self._move = thought.move
                        _say(_info(thought))
                self._can_answer.set()
        finally:
            self._can_answer.set()
            if not self.waits:
                self.answer()

    def answer(self) -> None:
        """Gives the move of the deepest ply that has ended, once only."""
        self._can_answer.wait()
        with self._answering:
            if not self.answered.is_set():
                _say(f"bestmove {self._move}")
                self.answered.set()


class _Dialogue:
    """Carries out the commands of a chess program."""

    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self._search: _Search | None = None
        self._has_position = True

    def hear(self, words: list[str]) -> None:
        """Handles one line. As the protocol asks, unknown words before a command are skipped."""
        commands = {
            "uci": self._introduce,
            "isready": self._ready,
            "setoption": self._set_option,
            "ucinewgame": self._new_game,
            "position": self._position,
            "go": self._go,
            "stop": lambda _: self.finish(patience=0),
            "ponderhit": lambda _: self.finish(patience=0),
        }
        if words := list(itertools.dropwhile(lambda word: word not in commands, words)):
            try:
                commands[words[0]](words[1:])
            except UserError as error:
                _say(f"info string error: {error}")

    def finish(self, patience: float | None = None) -> None:
        """Ends the search. One with a limit may first run to it, for `patience` seconds or else as long as it takes."""
        if self._search:
            if not self._search.waits:
                self._search.answered.wait(patience)
            self._search.answer()

    def _introduce(self, words: list[str]) -> None:
        from neurogames.players.search.negamax import MAX_DEPTH

        _say(f"id name neurogames {__version__}\nid author the neurogames project")
        _say(f"option name Depth type spin default {self._engine.depth} min 1 max {MAX_DEPTH}\nuciok")

    def _ready(self, words: list[str]) -> None:
        self._engine.warm_up()
        _say("readyok")

    def _set_option(self, words: list[str]) -> None:
        if [word.lower() for word in words[:3]] != ["name", "depth", "value"]:
            raise UserError(f"the only option is Depth, not {quote(' '.join(words))}.")
        self._engine.depth = _depth(_number(words, words[2]))

    def _new_game(self, words: list[str]) -> None:
        self.finish()
        self._engine.new_game()
        self._has_position = True

    def _position(self, words: list[str]) -> None:
        self.finish()
        end = words.index("moves") if "moves" in words else len(words)
        self._has_position = False
        self._engine.set_position(" ".join(words[:end]).removeprefix("fen "), words[end + 1 :])
        self._has_position = True

    def _go(self, words: list[str]) -> None:
        self.finish()
        self._engine.warm_up()
        depth = _depth(_number(words, "depth") or self._engine.depth) if self._has_position else 0
        self._search = _Search(self._engine, depth, self._seconds(words), "infinite" in words or "ponder" in words)
        self._search.start()

    def _seconds(self, words: list[str]) -> float:
        side = "wb"[self._engine.colour]
        if (fixed := _number(words, "movetime")) is not None:
            return fixed / 1000
        if (clock := _number(words, f"{side}time")) is None:
            return math.inf
        share = clock / max(_number(words, "movestogo") or _MOVES_TO_PLAN_FOR, 2) + (_number(words, f"{side}inc") or 0)
        return min(share, clock / 2) / 1000


def _number(words: list[str], name: str) -> int | None:
    """Returns the whole number after this word, if there is one."""
    try:
        return min(int(words[words.index(name) + 1]), 10**12)
    except (ValueError, IndexError):
        return None


def _depth(asked: int | None) -> int:
    from neurogames.players.search.negamax import MAX_DEPTH

    if asked is None:
        raise UserError(f"Depth must be a whole number from 1 to {MAX_DEPTH}.")
    return min(max(asked, 1), MAX_DEPTH)


def _info(thought: "Thought") -> str:
    return f"info depth {thought.depth} score {_score(thought)} nodes {thought.nodes} pv {thought.move}"


def _score(thought: "Thought") -> str:
    from neurogames.players.search.negamax import BEST_GUESS, WIN

    if abs(thought.value) <= BEST_GUESS + 1:
        return f"cp {round(100 * thought.value)}"
    moves = (round(WIN - abs(thought.value)) + 1) // 2
    return f"mate {moves if thought.value > 0 else -moves}"
