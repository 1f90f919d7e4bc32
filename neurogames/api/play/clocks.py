"""The machines that think under a clock. The host runs their search, and hands the compiled game each move."""

from dataclasses import replace

import jax
import numpy as np

from neurogames.api.play.lineup import Lineup, seated
from neurogames.arena import LiveGame, Match
from neurogames.experiment.players import names_a_run
from neurogames.players import Agent
from neurogames.players.person import Person
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.negamax import ONE_PLY, Search
from neurogames.players.search.selective.clock import ClockedSearch, Limits
from neurogames.players.search.selective.player import DeepeningSearcher, can_deepen
from neurogames.sims.boards.turn_tree import root_of
from neurogames.types import Params

_root_of = jax.jit(root_of, static_argnums=(0, 3))
_WITH_DICE = Search(depth=2, width=8)
"""It takes a few milliseconds, so it needs no clock."""


class Clocks:
    """A trained judge of positions gets the selective search, for so many `seconds` a move. With 0, none does."""

    def __init__(self, lineup: Lineup, seconds: float) -> None:
        self._sim, self._limits = lineup.match.sim, Limits(seconds)
        self._searches: dict[int, ClockedSearch] = {}
        self._stand_ins: dict[int, Agent] = {}
        for seat, name in enumerate(lineup.players):
            player, params = seated(lineup, seat)
            is_trained = seat != lineup.person and name and names_a_run(name)
            if not (seconds and is_trained and isinstance(player, Searcher)):
                continue
            if player.tree.chances and player.limits == ONE_PLY:
                self._stand_ins[seat] = Agent(replace(player, limits=_WITH_DICE), params)
            elif can_deepen(self._sim):
                self._searches[seat] = ClockedSearch(DeepeningSearcher(player.sim, seat, player.judge), params)
                told = Person(self._sim, seat, replace(player, limits=ONE_PLY))
                self._stand_ins[seat] = Agent(told, (np.int32(0), params))

    def new_game(self, match: Match) -> Match:
        """Returns the match with these seats' stand-ins. Under a clock, they make the moves that they are given."""
        for seat, search in self._searches.items():
            search.new_game(jax.random.key(seat))
        for seat, stand_in in self._stand_ins.items():
            match = match.with_seat(seat, stand_in)
        return match

    def warm_up(self, game: LiveGame) -> None:
        """Compiles the searches, so that no clock runs meanwhile."""
        for seat in self._searches:
            self._move(game, seat, Limits(depth=1))

    def moves(self, game: LiveGame) -> dict[int, Params]:
        """Thinks, if one of these seats is to move. Returns the params with which the game makes that move."""
        return {seat: self._move(game, seat, self._limits) for seat in self._searches if game.to_move[seat]}

    def _move(self, game: LiveGame, seat: int, limits: Limits) -> Params:
        board = _root_of(self._sim, game.rules, game.position.state, seat, jax.random.key(int(game.position.steps)))
        return self._searches[seat].best_action(board, limits).astype(np.int32), self._stand_ins[seat].params[1]
