"""One episode, a step at a time: for pictures, for a person at the keys, and for tests."""

from collections.abc import Mapping
from contextlib import closing
from functools import partial
from typing import Any

import jax
import numpy as np
from jax import Array

from neurogames.arena import python_envs
from neurogames.arena.match import Match, level_of
from neurogames.errors import UserError
from neurogames.players import Entrant
from neurogames.players.network.roles import activity
from neurogames.players.rollout import Dice, Games, Position, Table
from neurogames.sims import RUNNING, Sim
from neurogames.sims.python_env import SteppedGame, WithOwnLuck, global_generators_kept
from neurogames.user_code.errors import explained


class LiveGame:
    """The episode that `play` would number so. `rules` and `position` hold NumPy arrays."""

    position: Position
    ending: int
    to_move: np.ndarray = np.ones(1, bool)

    def __init__(self, match: Match, entrant: Entrant, key: Array, episode: int) -> None:
        self._table, self.rules = match.table(entrant.player), level_of(match.levels, episode)
        self._rules, self._params = jax.device_put((self.rules, match.params(entrant.params)))
        self._open(key, episode)

    @property
    def is_running(self) -> bool:
        return self.ending == RUNNING

    def _open(self, key: Array, episode: int) -> None:
        self._dice, *opened = _opened(self._table, self._rules, self._params, key, episode)
        self.position, self.ending, self.to_move = jax.tree.map(np.asarray, opened)

    def turn(self, changes: Mapping[int, Any] | None = None) -> None:
        """One step. `changes` has other params for some seats, for this step alone."""
        self._turn(tuple((changes or {}).get(seat, usual) for seat, usual in enumerate(self._params)))

    def _turn(self, params: tuple[Any, ...]) -> None:
        turned = _turned(self._table, self._rules, params, self._dice, self.position)
        self.position, self.ending, self.to_move = jax.tree.map(np.asarray, turned)

    def legal(self, seat: int) -> np.ndarray:
        return np.asarray(_legal(self._table.sim, seat, self._rules, self.position.state))

    def activity(self, seat: int, network: Entrant) -> np.ndarray:
        """The values of the nodes of the network that has the seat's memory."""
        now = self.position
        return np.asarray(activity(network.player, network.params, now.memories[seat], self._rules, now.state))

    def outcome(self) -> Games:
        """As one candidate's one game."""
        return jax.tree.map(lambda leaf: np.asarray(leaf)[None, None], self._closed())

    def close(self) -> None:
        """Lets go of what a game in Python holds open."""

    def _closed(self) -> Games:
        return _closed(self._table, self._rules, self.position)


class _LiveHostedGame(LiveGame):
    def _open(self, key: Array, episode: int) -> None:
        game, player = self._table.sim, self._table.players[0]
        assert isinstance(game, SteppedGame)
        self._seed, self._episodes = python_envs.episode_seeds(key, episode + 1)[-1], WithOwnLuck(game.episodes())
        try:
            with explained(game.name), global_generators_kept():
                features = self._episodes.start(self._seed)
        except UserError:
            self.close()
            raise
        memory, action = player.start(self._params[0], key), game.seats[0].idle_action()
        self.position, self.ending = Position(features, (memory,), (np.float64(0),), 0, (), (action,)), RUNNING

    def _turn(self, params: tuple[Any, ...]) -> None:
        now, progress = self.position, np.array([0, self._seed, self.position.steps], np.uint32)
        lane = jax.tree.map(lambda leaf: np.asarray(leaf)[None], (params[0], now.memories[0], now.state, progress))
        decided = python_envs.decide(self._table.players[0], *lane)
        action, memory = jax.tree.map(lambda leaf: np.asarray(leaf)[0], decided)
        with explained(self._table.sim.name), global_generators_kept():
            features, reward, self.ending = self._episodes.step(action)
        self.position = Position(features, (memory,), (now.returns[0] + reward,), now.steps + 1, (), (action,))

    def close(self) -> None:
        with explained(f"closing {self._table.sim.name}"):
            self._episodes.close()

    def _closed(self) -> Games:
        return Games(self.position.steps, self.ending, self.position.returns, {})


def begin(match: Match, entrant: Entrant, key: Array, episode: int) -> LiveGame:
    return (_LiveHostedGame if isinstance(match.sim, SteppedGame) else LiveGame)(match, entrant, key, episode)


def replay(match: Match, entrant: Entrant, key: Array, episode: int, most_steps: int) -> tuple[Any, list[Position]]:
    """An episode's rules, and its positions."""
    with closing(begin(match, entrant, key, episode)) as game:
        positions = [game.position]
        while game.is_running and len(positions) <= most_steps:
            game.turn()
            positions.append(game.position)
    return game.rules, positions


@partial(jax.jit, static_argnums=0)
def _opened(table: Table, rules: Any, params: Any, key: Array, episode: int) -> tuple[Dice, Position, Array, Array]:
    dice = table.dice(key, episode)
    position = table.open(rules, params, dice)
    return dice, position, table.sim.ending(rules, position.state), table.sim.to_move(rules, position.state)


@partial(jax.jit, static_argnums=0)
def _turned(table: Table, rules: Any, params: Any, dice: Dice, position: Position) -> tuple[Position, Array, Array]:
    position = table.turn(rules, params, dice, position)
    return position, table.sim.ending(rules, position.state), table.sim.to_move(rules, position.state)


@partial(jax.jit, static_argnums=(0, 1))
def _legal(sim: Sim, seat: int, rules: Any, state: Any) -> Array:
    return sim.legal(rules, state, seat)


_closed = jax.jit(Table.close, static_argnums=0)
