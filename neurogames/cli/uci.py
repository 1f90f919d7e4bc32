"""neurogames uci PLAYER

Speaks the Universal Chess Interface on standard input and output, so that any chess program can play a champion.
PLAYER is a chess run's folder, or material. The option Depth starts as the depth that the run was tested at."""

import itertools
import math
import os
import sys
import threading
from typing import TYPE_CHECKING

import neurogames
from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError, quote

if TYPE_CHECKING:
    from neurogames.api.engine import Engine, Thought

_MOVES_TO_PLAN_FOR = 30
_PATIENCE_SECONDS = 1.0


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1 or arguments.settings or arguments.json:
        raise UserError("uci takes one PLAYER and nothing else: a chess run's folder, or material.")

    from neurogames.api.engine import Engine

    dialogue = _Dialogue(Engine(arguments.words[0]))
    for line in sys.stdin.buffer:
        words = line.decode("utf-8-sig", errors="replace").split()
        if words[:1] == ["quit"]:
            if dialogue.outlasts_patience():
                os._exit(0)  # A compiled search cannot be interrupted, and nothing is left to write.
            break
        dialogue.hear(words)
    dialogue.stop()
    return Result("", None)


class _Dialogue:
    """The engine thinks in a thread of its own, so that `isready` and `stop` are heard meanwhile."""

    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self._thinker: threading.Thread | None = None
        self._stopped, self._speaking = threading.Event(), threading.Lock()
        self._has_position = True
        self._waits = False

    def outlasts_patience(self) -> bool:
        """Waits a moment for the search, and says whether it still runs."""
        if self._waits:
            self._stopped.set()
        if self._thinker:
            self._thinker.join(_PATIENCE_SECONDS)
        return bool(self._thinker and self._thinker.is_alive())

    def _say(self, line: str) -> None:
        with self._speaking:
            print(line, flush=True)

    def hear(self, words: list[str]) -> None:
        """As the protocol asks, unknown words before a command are skipped."""
        commands = {
            "uci": self._introduce,
            "isready": self._ready,
            "setoption": self._set_option,
            "ucinewgame": self._new_game,
            "position": self._position,
            "go": self._go,
            "stop": lambda _: self.stop(at_once=True),
            "ponderhit": lambda _: self.stop(at_once=True),
        }
        if words := list(itertools.dropwhile(lambda word: word not in commands, words)):
            try:
                commands[words[0]](words[1:])
            except UserError as error:
                self._say(f"info string error: {error}")

    def stop(self, at_once: bool = False) -> None:
        """Waits for the search. One with a limit runs to it, unless `at_once`."""
        if at_once or self._waits:
            self._stopped.set()
        if self._thinker:
            self._thinker.join()

    def _introduce(self, words: list[str]) -> None:
        from neurogames.players.search import MAX_DEPTH

        self._say(f"id name neurogames {neurogames.__version__}\nid author the neurogames project")
        self._say(f"option name Depth type spin default {self._engine.depth} min 1 max {MAX_DEPTH}\nuciok")

    def _ready(self, words: list[str]) -> None:
        self._engine.warm_up()
        self._say("readyok")

    def _set_option(self, words: list[str]) -> None:
        if [word.lower() for word in words[:3]] != ["name", "depth", "value"]:
            raise UserError(f"the only option is Depth, not {quote(' '.join(words))}.")
        self._engine.depth = _depth(_number(words, words[2]))

    def _new_game(self, words: list[str]) -> None:
        self.stop()
        self._engine.new_game()
        self._has_position = True

    def _position(self, words: list[str]) -> None:
        self.stop()
        end = words.index("moves") if "moves" in words else len(words)
        self._has_position = False
        self._engine.set_position(" ".join(words[:end]).removeprefix("fen "), words[end + 1 :])
        self._has_position = True

    def _go(self, words: list[str]) -> None:
        self.stop()
        self._stopped.clear()
        self._engine.warm_up()
        self._waits = "infinite" in words or "ponder" in words
        depth = _depth(_number(words, "depth") or self._engine.depth)
        self._thinker = threading.Thread(target=self._think, args=(depth, self._seconds(words)))
        self._thinker.start()

    def _seconds(self, words: list[str]) -> float:
        side = "wb"[self._engine.colour]
        if (fixed := _number(words, "movetime")) is not None:
            return fixed / 1000
        if (clock := _number(words, f"{side}time")) is None:
            return math.inf
        share = clock / max(_number(words, "movestogo") or _MOVES_TO_PLAN_FOR, 2) + (_number(words, f"{side}inc") or 0)
        return min(share, clock / 2) / 1000

    def _think(self, depth: int, seconds: float) -> None:
        move = "0000"
        for thought in self._engine.deepen(depth * self._has_position, seconds, lambda: not self._stopped.is_set()):
            move = thought.move
            self._say(f"info depth {thought.depth} score {_score(thought)} nodes {thought.nodes} pv {move}")
        if self._waits:
            self._stopped.wait()
        self._say(f"bestmove {move}")


def _number(words: list[str], name: str) -> int | None:
    """The whole number after this word, if there is one."""
    try:
        return min(int(words[words.index(name) + 1]), 10**12)
    except (ValueError, IndexError):
        return None


def _depth(asked: int | None) -> int:
    from neurogames.players.search import MAX_DEPTH

    if asked is None:
        raise UserError(f"Depth must be a whole number from 1 to {MAX_DEPTH}.")
    return min(max(asked, 1), MAX_DEPTH)


def _score(thought: "Thought") -> str:
    from neurogames.players.search import BEST_GUESS, WIN

    if abs(thought.value) <= BEST_GUESS + 1:
        return f"cp {round(100 * thought.value)}"
    moves = (round(WIN - abs(thought.value)) + 1) // 2
    return f"mate {moves if thought.value > 0 else -moves}"
