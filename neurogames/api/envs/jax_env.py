"""A batch of games for trainers that are written in JAX."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.arena import Match
from neurogames.arena.stepping import Game, Stepper, legal_actions
from neurogames.sims import RUNNING, Seat, Sim
from neurogames.types import Numeric

_TIME_LIMIT = "time_out"


class TimeStep(NamedTuple):
    """Every array starts with [num_envs]. A game that has ended is replaced at once by a new one."""

    observation: Array  # float32 [units?, features]; of the new game, where one has ended
    legal: Array | None  # bool [units?, actions], if the actions are discrete
    reward: Array
    terminated: Array
    truncated: Array
    final_observation: Array  # before any new game; its value counts where the old one was truncated


class EnvState(NamedTuple):
    game: Game
    key: Array


def terminated_and_truncated(sim: Sim, ending: Numeric) -> tuple[Numeric, Numeric]:
    """Tells whether a game has ended by its rules, or was cut off. Between rivals, the clock is one of the rules."""
    has_rivals = sim.is_symmetric or bool(sim.winners)
    is_late = ending == (sim.endings.index(_TIME_LIMIT) if _TIME_LIMIT in sim.endings and not has_rivals else -1)
    return np.bool_(True) & (ending != RUNNING) & ~is_late, is_late


class JaxEnv:
    """`reset` and `step` are pure, so they work under `jit` and `scan`. `seat` names the features and actions."""

    def __init__(self, match: Match, num_envs: int) -> None:
        self._stepper, self._seat_index, self.num_envs = Stepper(match), match.open_seat, num_envs
        self.seat: Seat = match.sim.seats[match.open_seat]

    def reset(self, key: Array) -> tuple[EnvState, TimeStep]:
        """Starts all the games. The rewards of the first time step are zero."""

        def reset_one(key: Array) -> tuple[EnvState, TimeStep]:
            key, game_key = jax.random.split(key)
            game, no = self._stepper.begin(game_key), jnp.bool_(False)
            observation, legal = self._seen(game)
            return EnvState(game, key), TimeStep(observation, legal, jnp.float32(0), no, no, observation)

        return jax.vmap(reset_one)(jax.random.split(key, self.num_envs))

    def step(self, state: EnvState, actions: Array) -> tuple[EnvState, TimeStep]:
        """Plays each game's action, and its opponents' replies."""
        return jax.vmap(self._step_one)(state, jnp.asarray(actions))

    def _step_one(self, state: EnvState, action: Array) -> tuple[EnvState, TimeStep]:
        stepper, (key, game_key) = self._stepper, jax.random.split(state.key)
        played, rewards = stepper.step(state.game, {self._seat_index: action})
        ending = stepper.ending(played)
        game = jax.lax.cond(ending == RUNNING, lambda: played, lambda: stepper.begin(game_key))
        flags = terminated_and_truncated(stepper.sim, ending)
        return EnvState(game, key), TimeStep(
            *self._seen(game), rewards[self._seat_index], *flags, self._seen(played)[0]
        )

    def _seen(self, game: Game) -> tuple[Array, Array | None]:
        sim, rules, state = self._stepper.sim, self._stepper.rules(game), game.position.state
        return sim.observe(rules, state, self._seat_index), legal_actions(sim, self._seat_index, rules, state)
