"""A chess player that is given positions one at a time, as a chess program gives them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jax
import numpy as np

from neurogames.errors import UserError, quote
from neurogames.experiment.players import make_player, own_search
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.selective.clock import ClockedSearch, Limits, Thought
from neurogames.players.search.selective.player import DeepeningSearcher
from neurogames.players.search.selective.techniques import FULL_WIDTH
from neurogames.players.search.selective.walk import DEEPEST
from neurogames.runtime.devices import on_cpu
from neurogames.sims.boards.chess import Chess

NULL_MOVE = "0000"


class Engine:
    """It uses the selective search. A PLAYER that sets its own depth searches every move, and no deeper than that."""

    def __init__(self, player: str) -> None:
        self._sim = sim = Chess()
        searcher, params = make_player(player, sim, 0)
        self.depth: int = own_search(player).get("depth", DEEPEST)
        if isinstance(searcher, Searcher) and self.depth < DEEPEST:
            searcher = DeepeningSearcher(searcher.sim, 0, searcher.judge, techniques=FULL_WIDTH)
        elif isinstance(searcher, Searcher):
            searcher = DeepeningSearcher(searcher.sim, 0, searcher.judge)
        if not isinstance(searcher, DeepeningSearcher):
            raise UserError(f"{player} does not search. Give a chess run, champion or material.")
        self._search = ClockedSearch(searcher, params)
        self._after = on_cpu()(jax.jit(sim.after))
        self._line: tuple[str, list[str]] = "", []
        self._is_warm = False
        self.new_game()

    def new_game(self) -> None:
        self._search.new_game(jax.random.key(0))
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

    @property
    def legal_moves(self) -> list[str]:
        return self._sim.move_names(self._board)

    def warm_up(self) -> None:
        """Compiles everything, so that no clock runs meanwhile."""
        if not self._is_warm:
            first = self._sim.parse("startpos")
            self._after(first, np.int32(0))
            self._search.best_action(first, Limits(depth=2))
            self._search.new_game(jax.random.key(0))
            self._is_warm = True

    def think(self, limits: Limits, go_on: Callable[[], bool]) -> Iterator[Thought]:
        """Yields the best move so far, as a place in `legal_moves`, until a limit is reached or `go_on` is false."""
        if self.legal_moves:
            yield from self._search.think(self._board, limits, go_on)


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
