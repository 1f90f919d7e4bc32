"""One episode, a step at a time: for pictures, for a person at the keys, and for tests."""

from collections.abc import Mapping
from contextlib import closing
from functools import partial

import jax
import numpy as np
from jax import Array

from neurogames.arena import lanes, python_envs
from neurogames.arena.environments import make_room_for_an_environment
from neurogames.arena.match import Match, level_of
from neurogames.errors import UserError
from neurogames.players import Agent
from neurogames.players.network.roles import activity
from neurogames.players.rollout import EpisodeKeys, EpisodeResults, Rollout, RolloutState
from neurogames.runtime.devices import on_cpu
from neurogames.shapes import Scene
from neurogames.sims import RUNNING, Sim
from neurogames.sims.python_env import SteppedEnv, Transition, View, WithOwnLuck, global_generators_kept
from neurogames.types import Params, Rules, State
from neurogames.user_code.errors import wrap_errors


class LiveGame:
    """The episode that `play` would number so. `rules` and `position` hold NumPy arrays."""

    position: RolloutState
    ending: int
    to_move: np.ndarray = np.ones(1, bool)

    @on_cpu()
    def __init__(self, match: Match, agent: Agent, key: Array, episode: int, draws: bool = False) -> None:
        self._draws = draws
        self._rollout, self.rules = match.rollout(agent.player), level_of(match.levels, episode)
        self._rules, self._params = jax.device_put((self.rules, match.params(agent.params)))
        self._open(key, episode)

    @property
    def is_running(self) -> bool:
        return self.ending == RUNNING

    def _open(self, key: Array, episode: int) -> None:
        self._keys, *opened = _opened(self._rollout, self._rules, self._params, key, episode)
        self.position, self.ending, self.to_move = jax.tree.map(np.asarray, opened)

    @on_cpu()
    def turn(self, changes: Mapping[int, Params] | None = None) -> None:
        """Plays one step. `changes` has other params for some seats, for this step alone."""
        self._turn(tuple((changes or {}).get(seat, usual) for seat, usual in enumerate(self._params)))

    def _turn(self, params: tuple[Params, ...]) -> None:
        turned = _turned(self._rollout, self._rules, params, self._keys, self.position)
        self.position, self.ending, self.to_move = jax.tree.map(np.asarray, turned)

    @on_cpu()
    def legal(self, seat: int) -> np.ndarray:
        return np.asarray(_legal(self._rollout.sim, seat, self._rules, self.position.state))

    @on_cpu()
    def activity(self, seat: int, network: Agent) -> np.ndarray:
        """Returns the values of the nodes of the network that has the seat's memory."""
        now = self.position
        return np.asarray(activity(network.player, network.params, now.memories[seat], self._rules, now.state))

    @on_cpu()
    def scene(self, seat: int | None = None) -> Scene:
        """Returns a picture of the game, for a person in the seat or for one who watches."""
        sim, state = self._rollout.sim, self.position.state
        return sim.scene(self.rules, state) if seat is None else sim.scene_for(self.rules, state, seat)

    @on_cpu()
    def outcome(self) -> EpisodeResults:
        """Returns the result as that of one candidate's one game."""
        return jax.tree.map(lambda leaf: np.asarray(leaf)[None, None], self._closed())

    def close(self) -> None:
        """Lets go of what a game in Python holds open."""

    def _closed(self) -> EpisodeResults:
        return _closed(self._rollout, self._rules, self.position)


class _LivePythonGame(LiveGame):
    def _open(self, key: Array, episode: int) -> None:
        game, players = self._rollout.sim, self._rollout.players
        assert isinstance(game, SteppedEnv)
        self._seed = python_envs.episode_seeds(key, episode // self._rollout.repeats + 1)[-1]
        make_room_for_an_environment()
        self._episodes = WithOwnLuck(game.episodes(self._draws))
        try:
            with wrap_errors(game.name), global_generators_kept():
                transition = self._episodes.start(self.rules, self._seed)
        except UserError:
            self.close()
            raise
        memories = tuple(player.start(params, key) for player, params in zip(players, self._params, strict=True))
        actions = tuple(seat.idle_action() for seat in game.seats)
        self._arrive(transition, RolloutState(None, memories, (np.float64(0),) * len(players), 0, (), actions))

    def _arrive(self, transition: Transition, position: RolloutState) -> None:
        returns = tuple(total + reward for total, reward in zip(position.returns, transition.rewards, strict=True))
        self.position = position._replace(state=View(transition.features, transition.legal), returns=returns)
        self.ending, self.to_move = transition.ending, np.array(transition.to_move)

    def _turn(self, params: tuple[Params, ...]) -> None:
        now, rollout = self.position, self._rollout
        progress = np.array([0, self._seed, now.steps, *self.to_move], np.uint32)
        lane = jax.tree.map(lambda leaf: np.asarray(leaf)[None], (params, now.memories, now.state, progress))
        decided = lanes.decide(rollout.players, rollout.opening_steps, *lane)
        actions, memories = jax.tree.map(lambda leaf: np.asarray(leaf)[0], decided)
        with wrap_errors(rollout.sim.name), global_generators_kept():
            transition = self._episodes.step(actions)
        self._arrive(transition, now._replace(memories=memories, steps=now.steps + 1, actions=actions))

    def scene(self, seat: int | None = None) -> Scene:
        with global_generators_kept():
            return (self._draws and self._episodes.picture()) or super().scene(seat)

    def close(self) -> None:
        with wrap_errors(f"closing {self._rollout.sim.name}"):
            self._episodes.close()

    def _closed(self) -> EpisodeResults:
        return EpisodeResults(self.position.steps, self.ending, self.position.returns, {})


def begin(match: Match, agent: Agent, key: Array, episode: int, draws: bool = False) -> LiveGame:
    """Starts an episode. With `draws`, an environment in Python is made ready to render its own scenes."""
    return (_LivePythonGame if isinstance(match.sim, SteppedEnv) else LiveGame)(match, agent, key, episode, draws)


def replay(match: Match, agent: Agent, key: Array, episode: int, most_steps: int) -> tuple[Rules, list[RolloutState]]:
    """Returns an episode's rules, and its positions."""
    with closing(begin(match, agent, key, episode)) as game:
        positions = [game.position]
        while game.is_running and len(positions) <= most_steps:
            game.turn()
            positions.append(game.position)
    return game.rules, positions


@partial(jax.jit, static_argnums=0)
def _opened(
    rollout: Rollout, rules: Rules, params: Params, key: Array, episode: int
) -> tuple[EpisodeKeys, RolloutState, Array, Array]:
    keys = rollout.episode_keys(key, episode)
    position = rollout.open(rules, params, keys)
    return keys, position, rollout.sim.ending(rules, position.state), rollout.sim.to_move(rules, position.state)


@partial(jax.jit, static_argnums=0)
def _turned(
    rollout: Rollout, rules: Rules, params: Params, keys: EpisodeKeys, position: RolloutState
) -> tuple[RolloutState, Array, Array]:
    position = rollout.turn(rules, params, keys, position)
    return position, rollout.sim.ending(rules, position.state), rollout.sim.to_move(rules, position.state)


@partial(jax.jit, static_argnums=(0, 1))
def _legal(sim: Sim, seat: int, rules: Rules, state: State) -> Array:
    return sim.legal(rules, state, seat)


_closed = jax.jit(Rollout.close, static_argnums=0)
