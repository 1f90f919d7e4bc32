"""One game, in which some seats get their actions from outside: the core of the environments for other trainers."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.arena.match import Match
from neurogames.players import Player
from neurogames.players.choosing import best_legal
from neurogames.players.rollout import EpisodeKeys, EpisodeResults, Rollout, RolloutState
from neurogames.sims import RUNNING, Buttons, Continuous, MoveList, Sim
from neurogames.sims.boards import BoardGame
from neurogames.types import Memory, Params, Rules, State


def legal_actions(sim: Sim, seat: int, rules: Rules, state: State) -> Array | None:
    """Returns a flag for each discrete action or place in the list of moves, [units?, actions]; else None."""
    actions = sim.seats[seat].actions
    if isinstance(actions, Buttons | Continuous):
        return None
    if isinstance(sim, BoardGame) and isinstance(actions, MoveList):
        return jnp.arange(sim.most_moves) < sim.count(state.board)
    return sim.legal(rules, state, seat)


@dataclass(frozen=True)
class Outsider(Player):
    """Its params are its action. One that the rules do not allow becomes the first that they do, or is clipped."""

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        sim, seat = self.sim, self.sim.seats[self.seat]
        action = jnp.asarray(params, seat.idle_action().dtype).reshape(seat.idle_action().shape)
        legal = legal_actions(sim, self.seat, rules, state)
        if legal is None:
            return jnp.nan_to_num(action).clip(-1, 1) if isinstance(seat.actions, Continuous) else action, memory
        is_asked = jnp.arange(legal.shape[-1]) == action[..., None]
        choice = best_legal(is_asked.astype(jnp.float32), legal | sim.ignores_illegal)
        is_a_place = isinstance(sim, BoardGame) and isinstance(seat.actions, MoveList)
        return sim.action(state.board, choice) if is_a_place else choice, memory  # type: ignore[attr-defined]


class Game(NamedTuple):
    """A game in progress."""

    level: Array
    keys: EpisodeKeys
    position: RolloutState


class Stepper:
    """Its methods can be traced. The match's open seats are played from outside, and the others by their agents."""

    def __init__(self, match: Match) -> None:
        self.sim, self._match = match.sim, match
        self.open_seats = [seat for seat, agent in enumerate(match.seats) if agent is None]
        players = tuple(agent.player if agent else Outsider(match.sim, seat) for seat, agent in enumerate(match.seats))
        self._rollout = Rollout(match.sim, players, match.tracker, match.opening_steps, match.noise)
        self._levels = jax.device_put(match.levels)

    def rules(self, game: Game) -> Rules:
        return jax.tree.map(lambda leaf: leaf[game.level % len(leaf)], self._levels)

    def ending(self, game: Game) -> Array:
        return self.sim.ending(self.rules(game), game.position.state)

    def results(self, game: Game) -> EpisodeResults:
        return self._rollout.close(self.rules(game), game.position)

    def begin(self, key: Array) -> Game:
        """Starts a game on a random level, and plays it up to the first decision from outside."""
        level_key, key = jax.random.split(jax.random.wrap_key_data(jax.random.bits(key, (2,)), impl="threefry2x32"))
        level, keys = jax.random.randint(level_key, (), 0, self._match.level_count), self._rollout.episode_keys(key)
        rules = self.rules(Game(level, keys, None))  # type: ignore[arg-type]
        return self._waited(Game(level, keys, self._rollout.open(rules, self._params({}), keys)))

    def step(self, game: Game, actions: dict[int, Array]) -> tuple[Game, tuple[Array, ...]]:
        """Plays these seats' actions and all that follows before the next such decision.

        Returns the game, and what each seat has been paid meanwhile, summed over its units.
        """
        before = game.position.returns
        game = game._replace(position=game.position._replace(returns=jax.tree.map(jnp.zeros_like, before)))
        game = lax.cond(self.ending(game) == RUNNING, lambda: self._waited(self._turned(game, actions)), lambda: game)
        paid = game.position.returns
        position = game.position._replace(returns=jax.tree.map(jnp.add, before, paid))
        return game._replace(position=position), tuple(rewards.sum() for rewards in paid)

    def _params(self, actions: dict[int, Array]) -> tuple[Params, ...]:
        return tuple(
            agent.params if agent else actions.get(seat, self.sim.seats[seat].idle_action())
            for seat, agent in enumerate(self._match.seats)
        )

    def _turned(self, game: Game, actions: dict[int, Array]) -> Game:
        params = jax.tree.map(jnp.asarray, self._params(actions))
        return game._replace(position=self._rollout.turn(self.rules(game), params, game.keys, game.position))

    def _waited(self, game: Game) -> Game:
        def must_wait(game: Game) -> Array:
            is_asked = self.sim.to_move(self.rules(game), game.position.state)[jnp.array(self.open_seats)].any()
            return (self.ending(game) == RUNNING) & (~is_asked | (game.position.steps < self._match.opening_steps))

        return lax.while_loop(must_wait, lambda game: self._turned(game, {}), game)
