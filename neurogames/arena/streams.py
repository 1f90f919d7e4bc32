"""Games for two that are played some steps at a time, for learners that change their player in between.

A lane plays one episode after another, so every call gives the same number of steps and none is padding.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.arena.batch import local_executor
from neurogames.arena.jax_executors import JaxExecutor
from neurogames.arena.match import level_of
from neurogames.players.rollout import Rollout, RolloutState
from neurogames.types import Params, PyTree, Rules


class Source(NamedTuple):
    """What a stream's episodes are made from."""

    levels: Rules
    key: Array
    lanes: np.int32  # how many there are, and so how far apart one lane's episodes lie


class Lane(NamedTuple):
    position: RolloutState
    episode: Array


class Step(NamedTuple):
    note: PyTree
    reward: Array  # at an episode's end, 1 if the first seat has won and -1 if it has lost; else 0
    is_last: Array  # of its episode
    model_calls: Array


@dataclass(frozen=True)
class GameStream:
    """Plays lanes of games. `note(rollout, rules, before, after)` says what to keep of a step between two positions."""

    rollout: Rollout
    note: Callable[[Rollout, Rules, RolloutState, RolloutState], PyTree]
    executor: JaxExecutor = field(default_factory=local_executor)

    def _lane(self, source: Source, params: Params, episode: Array) -> Lane:
        keys = self.rollout.episode_keys(source.key, episode)
        return Lane(self.rollout.open(level_of(source.levels, episode), params, keys), episode)

    @partial(jax.jit, static_argnums=0)
    def begin(self, source: Source, params: Params, episodes: Array) -> Lane:
        """Returns a lane at the start of each of `episodes`, [lanes]. `params` has those of each seat."""
        return jax.vmap(partial(self._lane, source, params))(episodes)

    def _calls(self, position: RolloutState) -> Array:
        calls = (player.model_calls(its) for player, its in zip(self.rollout.players, position.memories, strict=True))
        return sum((count for count in calls if count is not None), jnp.float32(0))

    def step(self, source: Source, params: Params, lane: Lane) -> tuple[Lane, Step]:
        """Takes one step in one lane, which moves on to its next episode if this one ends."""
        rollout, (before, episode) = self.rollout, lane
        rules = level_of(source.levels, episode)
        after = rollout.turn(rules, params, rollout.episode_keys(source.key, episode), before)
        is_last = ~rollout.is_running(rules, after)
        result = is_last * jnp.sign(after.returns[0].sum() - after.returns[1].sum())
        step = Step(self.note(rollout, rules, before, after), result, is_last, self._calls(after) - self._calls(before))
        return lax.cond(
            is_last, lambda: self._lane(source, params, episode + source.lanes), lambda: Lane(after, episode)
        ), step

    @partial(jax.jit, static_argnums=(0, 4))
    def run_steps(self, source: Source, params: Params, lanes: Lane, steps: int) -> tuple[Lane, Step]:
        """Returns the lanes after `steps` steps each, and those steps, [lanes, steps]."""
        source = source._replace(levels=jax.tree.map(jnp.asarray, source.levels))

        def along(lane: Lane) -> tuple[Lane, Step]:
            return lax.scan(lambda now, _: self.step(source, params, now), lane, length=steps)

        return self.executor.map_lanes(along, lanes)
