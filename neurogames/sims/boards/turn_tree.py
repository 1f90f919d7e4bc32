"""Any game for two with turns and named actions, as the board game that alpha-beta searches.

A board game's colours alternate strictly. So where a seat moves twice in a row, the other gets one empty move between.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, NoReturn

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.sims.boards.contract import BoardGame
from neurogames.sims.boards.hashing import hash_of
from neurogames.sims.contract import RUNNING, Discrete, Sim
from neurogames.sims.multi_action import MultiActionGame
from neurogames.sims.python_env import PythonEnv
from neurogames.types import Board, Numeric, Rules, State


class Position(NamedTuple):
    rules: Rules
    state: State
    colour: Numeric  # a seat
    legal: Numeric  # bool [actions], for the seat that really moves next
    must_wait: Numeric  # whether that is the other seat
    lead: Numeric  # the first seat's rewards since the root, less the second's
    luck: Numeric  # the words of a key for the game's random numbers, which is not the one that the game will use


def is_searchable(sim: Sim) -> bool:
    """Returns whether the game is a board game, or can be searched as one."""
    if isinstance(sim, BoardGame | MultiActionGame | PythonEnv):
        return isinstance(sim, BoardGame)
    seat = sim.seats[0]
    has_named_moves = isinstance(seat.actions, Discrete) and seat.units is None
    return sim.is_symmetric and sim.has_turns and has_named_moves and not sim.hides_state


@dataclass(frozen=True)
class TurnTree(BoardGame):
    """It has only what a search asks of a board game. A colour is a seat of the `game`."""

    game: Sim

    piece_values: ClassVar[Mapping[str, float]] = {"the game's own estimate": 1.0}

    @property
    def most_moves(self) -> int:  # type: ignore[override]
        return len(self.game.seats[0].actions.names)

    def root(self, rules: Rules, state: State, seat: int, key: Array) -> Position:
        return self._position(rules, state, jnp.int32(seat), jnp.float32(0), jax.random.key_data(key))

    def _position(self, rules: Rules, state: State, colour: Array, lead: Array, luck: Array) -> Position:
        is_seconds_turn = self.game.to_move(rules, state)[1]
        legal = jnp.where(is_seconds_turn, self.game.legal(rules, state, 1), self.game.legal(rules, state, 0))
        rules, state = jax.tree.map(jnp.asarray, (rules, state))
        return Position(rules, state, colour, legal, is_seconds_turn != (colour == 1), lead, luck)

    def colour(self, board: Position) -> Array:
        return board.colour

    def count(self, board: Position) -> Array:
        return jnp.where(board.must_wait, 1, jnp.maximum(board.legal.sum(dtype=jnp.int32), 1))

    def action(self, board: Position, index: Array) -> Array:
        return (jnp.cumsum(board.legal) > index).argmax().astype(jnp.int32)

    def after(self, board: Position, action: Array) -> Position:
        def moved() -> Position:
            key = jax.random.wrap_key_data(board.luck, impl="threefry2x32")
            state, (first, second) = self.game.advance(board.rules, board.state, (action, action), key)
            luck = board.luck + jnp.array([1, 0], jnp.uint32)
            return self._position(board.rules, state, 1 - board.colour, board.lead + first - second, luck)

        return lax.cond(
            board.must_wait, lambda: board._replace(colour=1 - board.colour, must_wait=jnp.bool_(False)), moved
        )

    def verdict(self, board: Position) -> Array:
        return jnp.asarray(self.game.ending(board.rules, board.state), jnp.int32)

    def result(self, board: Position) -> Array:
        lead = jnp.where(board.colour == 0, board.lead, -board.lead)
        return jnp.where(self.verdict(board) == RUNNING, 0.0, jnp.sign(lead))

    def features(self, board: Position, colour: Array) -> Array:
        seen_by = [lambda seat=seat: self.game.observe(board.rules, board.state, seat) for seat in (0, 1)]
        return lax.switch(colour, seen_by)

    def balances(self, board: Position, colour: Array) -> Array:
        first, second = (self.game.heuristic(board.rules, board.state, seat) for seat in (0, 1))
        return jnp.where(colour == 0, first + board.lead, second - board.lead)[None]

    def hash(self, board: Position) -> Array:
        return hash_of((board.state, board.colour, board.lead))

    def _only_for_search(self, *arguments: Any, **named: Any) -> NoReturn:
        raise NotImplementedError("a TurnTree is only searched")

    start = parse = format = move_names = picture = _only_for_search


def board_game_of(sim: Sim) -> BoardGame:
    """Returns what a search of this game walks through. The game must be searchable."""
    return sim if isinstance(sim, BoardGame) else TurnTree(sim)


def root_of(sim: Sim, rules: Rules, state: State, seat: int, key: Array) -> Board:
    """Returns the board of `board_game_of(sim)` in this state. `key` stands in for the game's own random numbers."""
    return state.board if isinstance(sim, BoardGame) else TurnTree(sim).root(rules, state, seat, key)
