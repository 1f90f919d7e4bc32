"""neurogames uci PLAYER

Speaks the Universal Chess Interface on standard input and output, so that any chess program can play a champion.
PLAYER is a chess run's folder, champion or material. It searches as deep as the clock allows."""

import itertools
import math
import sys
import threading
from typing import TYPE_CHECKING

from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError, quote
from neurogames.version import __version__

if TYPE_CHECKING:
    from neurogames.api.uci_engine import Engine
    from neurogames.players.search.selective.clock import Limits, Thought

_SPEAKING = threading.Lock()
_MOVES_TO_PLAN_FOR = 30
_USUAL_SECONDS = 1.0
"""For a `go` that sets no limit."""
_PATIENCE_SECONDS = 0.2
"""How long a search may go on after `quit`, for scripts that send all their lines at once."""


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1 or arguments.settings or arguments.json:
        raise UserError("uci takes one PLAYER and nothing else: a chess run's folder, champion or material.")

    from neurogames.api.uci_engine import Engine

    dialogue = _Dialogue(Engine(arguments.words[0]))
    for line in sys.stdin.buffer:
        words = line.decode("utf-8-sig", errors="replace").split()
        if words[:1] == ["quit"]:
            dialogue.finish(_PATIENCE_SECONDS)
            break
        dialogue.hear(words)
    dialogue.finish()
    return Result("", None)


def _say(line: str) -> None:
    with _SPEAKING:
        print(line, flush=True)


class _Search(threading.Thread):
    """One `go`. It runs beside the reading of commands. Without an engine, it answers with the null move."""

    def __init__(self, engine: "Engine | None", limits: "Limits", waits: bool) -> None:
        super().__init__(daemon=True)
        self._engine, self._limits = engine, limits
        self.waits = waits  # whether it answers only when it is stopped
        self.stopped = threading.Event()

    def run(self) -> None:
        move = "0000"
        if self._engine:
            legal = self._engine.legal_moves
            for thought in self._engine.think(self._limits, lambda: not self.stopped.is_set()):
                move = legal[thought.move]
                _say(_info(thought, move))
        if self.waits:
            self.stopped.wait()
        _say(f"bestmove {move}")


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
                self._search.join(patience)
            self._search.stopped.set()
            self._search.join()

    def _introduce(self, words: list[str]) -> None:
        from neurogames.players.search.selective.walk import DEEPEST

        _say(f"id name neurogames {__version__}\nid author the neurogames project")
        _say(f"option name Depth type spin default {self._engine.depth} min 1 max {DEEPEST}\nuciok")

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
        waits = "infinite" in words or "ponder" in words
        self._search = _Search(self._engine if self._has_position else None, self._limits(words, waits), waits)
        self._search.start()

    def _limits(self, words: list[str], waits: bool) -> "Limits":
        from neurogames.players.search.selective.clock import Limits

        depth, nodes, seconds = _number(words, "depth"), _number(words, "nodes"), self._seconds(words)
        if seconds == math.inf and not (depth or nodes or waits):
            seconds = _USUAL_SECONDS
        return Limits(seconds, nodes or math.inf, _depth(depth or self._engine.depth))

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
    from neurogames.players.search.selective.walk import DEEPEST

    if asked is None:
        raise UserError(f"Depth must be a whole number from 1 to {DEEPEST}.")
    return min(max(asked, 1), DEEPEST)


def _info(thought: "Thought", move: str) -> str:
    effort = f"nodes {thought.nodes} time {round(1000 * thought.seconds)}"
    return f"info depth {thought.depth} score {_score(thought)} {effort} pv {move}"


def _score(thought: "Thought") -> str:
    from neurogames.players.search.negamax import BEST_GUESS, WIN

    if abs(thought.value) <= BEST_GUESS + 1:
        return f"cp {round(100 * thought.value)}"
    moves = (round(WIN - abs(thought.value)) + 1) // 2
    return f"mate {moves if thought.value > 0 else -moves}"
