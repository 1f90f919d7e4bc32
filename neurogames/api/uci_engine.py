"""A chess player that is given positions one at a time, as a chess program gives them."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import numpy as np

from neurogames.config.resolve import resolve
from neurogames.errors import UserError, quote
from neurogames.experiment.players import make_player, names_a_run
from neurogames.experiment.run import load
from neurogames.players.search.alphabeta import Searcher, Thoughts
from neurogames.players.search.negamax import MAX_DEPTH, Search
from neurogames.runtime.devices import on_cpu
from neurogames.sims.boards.chess import Chess
from neurogames.tasks.boards import BoardTask

NULL_MOVE = "0000"
_GROWTH = 8
"""About how many times longer each further ply takes."""


class Thought(NamedTuple):
    depth: int
    move: str
    value: float  # for the side to move; see `players.search.WIN`
    nodes: int


class Engine:
    """`depth` starts as the one that the player was tested at."""

    def __init__(self, player: str) -> None:
        self._sim = sim = Chess()
        stored = load(player, "chess").settings if names_a_run(player) else {}
        limits: dict[str, Any] = {key: stored[key] for key in ("task.depth", "task.extension") if key in stored}
        usual = resolve({"task": "chess", **limits}).task.settings
        assert isinstance(usual, BoardTask)
        searcher, self._params = make_player(player, sim, 0, Search(usual.depth, usual.extension))
        if not isinstance(searcher, Searcher):
            raise UserError(f"{player} does not search. Give a chess run, material or alphabeta.")
        self.depth = searcher.limits.depth
        self._searcher = Searcher(sim, 0, searcher.judge, searcher.limits._replace(depth=MAX_DEPTH))
        self._after = on_cpu()(jax.jit(sim.after))
        self._think = on_cpu()(jax.jit(self._searcher.think))
        self._line: tuple[str, list[str]] = "", []
        self._is_warm = False
        self.new_game()

    def new_game(self) -> None:
        self._memory: Thoughts = self._searcher.start(self._params, jax.random.key(0))
        self.set_position("startpos", [])

    def set_position(self, fen: str, moves: Sequence[str]) -> None:
        """Sets the position by playing the moves out, so that repetitions are known.

        If one is illegal, nothing changes.
        """
        known_fen, known = self._line
        goes_on = fen == known_fen and list(moves[: len(known)]) == known
        board = self._board if goes_on else self._sim.parse(_forgiven(fen))
        for move in moves[len(known) if goes_on else 0 :]:
            if move == NULL_MOVE:
                board = self._sim.parse(_after_null_move(self._sim.format(board)))
                continue
            legal = self._sim.move_names(board)
            if move.lower() not in legal:
                raise UserError(f"{quote(move)} is not legal in {self._sim.format(board)}.")
            board = jax.device_get(self._after(board, np.int32(legal.index(move.lower()))))
        self._board: Any = board
        self._line = fen, list(moves)

    @property
    def colour(self) -> int:
        return int(self._sim.colour(self._board))

    def warm_up(self) -> None:
        """Compiles everything, so that no clock runs meanwhile."""
        if not self._is_warm:
            self._after(self._board, np.int32(0))
            self._think(self._params, self._memory, self._board, jax.random.key(0), np.int32(1))
            self._is_warm = True

    def deepen(self, depth: int, seconds: float, go_on: Callable[[], bool]) -> Iterator[Thought]:
        """Yields the best move at each depth in turn. A ply is begun only if it should end in time.

        A compiled ply cannot be interrupted. After the first, one that ends when `go_on` is false leaves no trace.
        """
        legal, started = self._sim.move_names(self._board), time.monotonic()
        think = partial(self._think, self._params, self._memory, self._board, jax.random.key(len(self._line[1])))
        for ply in range(1, depth + 1 if legal else 0):
            found, memory = jax.device_get(think(np.int32(ply)))
            if ply > 1 and not go_on():
                break
            self._memory = memory
            yield Thought(ply, legal[found.move], float(found.value), int(found.nodes))
            if not go_on() or (time.monotonic() - started) * _GROWTH > seconds:
                break


_CASTLINGS = {"K": ("e1", "h1", "KR"), "Q": ("e1", "a1", "KR"), "k": ("e8", "h8", "kr"), "q": ("e8", "a8", "kr")}


def _forgiven(fen: str) -> str:
    """Returns the FEN without the stale castling rights that the position editors of chess programs leave."""
    fields = fen.split()
    if len(fields) < 4:
        return fen
    squares = re.sub(r"[1-8]", lambda run: "-" * int(run[0]), fields[0]).replace("/", "")
    pieces = dict(zip((file + rank for rank in "87654321" for file in "abcdefgh"), squares, strict=False))
    stale = {right for right, (*homes, wanted) in _CASTLINGS.items() if [*map(pieces.get, homes)] != [*wanted]}
    fields[2] = "".join(right for right in fields[2] if right not in stale) or "-"
    return " ".join(fields)


def _after_null_move(fen: str) -> str:
    placement, colour, rights, _, clock, number = fen.split()
    other, next_number = ("b", int(number)) if colour == "w" else ("w", int(number) + 1)
    return f"{placement} {other} {rights} - {int(clock) + 1} {next_number}"
