"""The standard weighted piece counter of Yoshioka and others, the usual yardstick of evolved Othello players."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from jax import Array

from neurogames.players.contract import Agent, PlayerContext, PlayerSpec
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.negamax import MAX_DEPTH, Search
from neurogames.players.search.value_functions import ValueFunction
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.boards.othello import Othello
from neurogames.types import Board, Memory, Params

_QUARTER = np.array([[100, -25, 10, 5], [-25, -25, 1, 1], [10, 1, 5, 2], [5, 1, 2, 1]], np.float32)
WEIGHTS = np.pad(_QUARTER, (0, 4), mode="symmetric").ravel()
"""In hundredths, so that equal positions have exactly equal sums."""


@dataclass(frozen=True)
class SquareJudge(ValueFunction):
    """Its params are the squares' weights."""

    tie_margin: ClassVar[float] = 0.5

    def value(self, params: Params, memory: Memory, sim: Any, board: Board, colour: Array) -> tuple[Array, Memory]:
        return (params * sim.squares(board, colour)).reshape(8, 8).sum(axis=0).sum(), memory


@dataclass(frozen=True)
class Wpc(PlayerSpec):
    """Othello: the standard weighted piece counter, which loves corners and shuns the squares beside them."""

    search_fields = ("depth",)

    depth: int = setting(1, "plies of search", low=1, high=MAX_DEPTH)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Othello)

    def build(self, context: PlayerContext) -> Agent:
        """Builds the player, which as a benchmark ignores how far others search."""
        sim, seat = context.sim, context.seat
        assert isinstance(sim, Othello)
        return Agent(Searcher(sim, seat, SquareJudge(), Search(self.depth)), WEIGHTS)
