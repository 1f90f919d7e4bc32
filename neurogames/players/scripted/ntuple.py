"""A published n-tuple network for Othello, read from its `.player` file."""

from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
from jax import Array

from neurogames.encodings.ntuple import NTupleNetwork, player_file
from neurogames.errors import UserError
from neurogames.files.text import read_text
from neurogames.players.contract import Agent, PlayerContext, PlayerSpec
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.negamax import MAX_DEPTH, Search
from neurogames.players.search.value_functions import ValueFunction
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.boards.othello import Othello
from neurogames.types import Board, Memory, Params

_SIDE, _BLACK = 8, 0


@dataclass(frozen=True)
class TupleJudge(ValueFunction):
    """Its tables value a board for Black."""

    network: NTupleNetwork
    negates: bool  # whether White takes the negative of that value, and does not swap the colours

    def value(self, params: Params, memory: Memory, sim: Any, board: Board, colour: Array) -> tuple[Array, Memory]:
        sign = jnp.where(colour == _BLACK, 1.0, -1.0) if self.negates else 1.0
        return sign * self.network.apply(params, (), sign * sim.squares(board, colour))[0][0], memory


@dataclass(frozen=True)
class NTuplePlayer(PlayerSpec):
    """Othello: an n-tuple network from a .player file."""

    file_fields = ("file",)
    search_fields = ("depth",)

    file: str | None = setting(None, "the network")
    depth: int = setting(1, "plies of search", low=1, high=MAX_DEPTH)
    white: str = setting("invert", "as White it swaps the colours, or negates its value", choices=("invert", "negate"))

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Othello)

    def build(self, context: PlayerContext) -> Agent:
        if self.file is None:
            raise UserError("ntuple needs its file, as in ntuple:file=PATH.")
        text = read_text(self.file, "player", max_bytes=player_file.MAX_BYTES)
        tables, weights = player_file.parse(text, self.file, _SIDE**2)
        network = NTupleNetwork(_SIDE**2, 1, (_SIDE, _SIDE, 1), tuple(range(_SIDE**2)), tables)
        judge = TupleJudge(network, self.white == "negate")
        largest = max(float(abs(weights).max()), 1.0)  # A search keeps great values for won games.
        return Agent(
            Searcher(context.sim, context.seat, judge, Search(self.depth)), {"tables": weights[:, None] / largest}
        )
