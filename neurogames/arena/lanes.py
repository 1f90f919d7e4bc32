"""Plays environments that step in Python: one step of a few dozen, and then one compiled decision for them all."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.arena.environments import pool_of
from neurogames.arena.match import level_of
from neurogames.keys import nth_key
from neurogames.players import Player
from neurogames.players.rollout import EpisodeResults
from neurogames.players.uniform import UniformPlayer
from neurogames.runtime.worker_process import still_alive
from neurogames.sims import RUNNING
from neurogames.sims.python_env import (
    Episodes,
    SteppedEnv,
    Transition,
    View,
    WithOwnLuck,
    global_generator_states,
    global_generators_kept,
    seed_global_generators,
)
from neurogames.types import Memory, Params, Rules
from neurogames.user_code.errors import wrap_errors

LANES = 32
CANDIDATE, SEED, STEPS, TO_MOVE = range(4)
"""The columns of a lane's progress. From `TO_MOVE` on, there is one for each seat."""


class Table(NamedTuple):
    """What all the games of a batch have in common."""

    game: SteppedEnv
    players: tuple[Player, ...]
    opening_steps: int
    open_seat: int


class Pairing(NamedTuple):
    """One game of a batch."""

    candidate: int
    episode: int
    seed: int


def play_in_lanes(table: Table, params: tuple[Params, ...], levels: Rules, games: Sequence[Pairing]) -> EpisodeResults:
    """Returns arrays that start with [games]. Each seat's `params` are stacked over the candidates, or over one.

    Keeping each lane's state of the global generators costs more than most steps do. So that is left out until a step
    is seen to draw from them, and then the games are played again with it.
    """
    with global_generators_kept(), pool_of(table.game) as pool:
        params, environments = jax.device_put(params), pool.take(min(LANES, len(games)))
        if not pool.draws_in_steps:
            if results := _Lanes(table, environments, levels, games).play(params, stops_at_a_draw=True):
                return results
            pool.draws_in_steps = True
        results = _Lanes(table, list(map(WithOwnLuck, environments)), levels, games).play(params, stops_at_a_draw=False)
        assert results is not None
        return results


class _Lanes:
    """Each lane has an environment, and takes up the next game when one ends."""

    def __init__(self, table: Table, environments: Sequence[Episodes], levels: Rules, games: Sequence[Pairing]) -> None:
        self._table, self._environments, self._levels = table, environments, levels
        self._waiting = enumerate(games)
        self._playing: dict[int, int] = {}  # the number of each busy lane's game
        game, seat, seats = table.game, table.game.seats[0], len(table.players)
        legal = np.ones((LANES, seats, len(seat.actions.names)), bool) if game.has_masks else None
        self._views = View(np.zeros((LANES, seats, len(seat.features)), np.float32), legal)
        self._progress = np.ones((LANES, TO_MOVE + seats), np.uint32)
        self._steps, self._endings = np.zeros((2, len(games)), np.int32)
        self._returns = [[0.0] * seats for _ in games]
        self._lane_moments = np.zeros((LANES, 3, len(seat.features))) if game.normalizes else None
        self._moments = np.zeros((len(games), 3, len(seat.features))) if game.normalizes else None

    def play(self, params: tuple[Params, ...], stops_at_a_draw: bool) -> EpisodeResults | None:
        """Returns the results; None if it `stops_at_a_draw`, and a step has drawn from the global generators."""
        table, memories, free = self._table, None, list(range(len(self._environments)))
        while True:
            if free:
                with wrap_errors(table.game.name):
                    self._start_games(free)
                luck = global_generator_states()
            if not self._playing:
                return EpisodeResults(
                    self._steps, self._endings, tuple(np.transpose(self._returns)), {}, None, self._moments
                )
            actions, memories = decide(
                table.players, table.opening_steps, params, memories, self._views, self._progress
            )
            actions = [np.asarray(own) for own in actions]
            self._add_moments()
            with wrap_errors(table.game.name):
                free = self._step_games(actions)
            if free and stops_at_a_draw and global_generator_states() != luck:
                return None

    def _start_games(self, lanes: list[int]) -> None:
        for lane, (number, (candidate, episode, seed)) in zip(lanes, self._waiting, strict=False):
            still_alive()
            if not isinstance(self._environments[lane], WithOwnLuck):
                seed_global_generators(seed)
            self._show(lane, self._environments[lane].start(level_of(self._levels, episode), seed))
            self._playing[lane], self._progress[lane, :TO_MOVE] = number, (candidate, seed, 0)
            if self._lane_moments is not None:
                self._lane_moments[lane] = 0

    def _step_games(self, actions: list[np.ndarray]) -> list[int]:
        """Plays a step in each busy lane, and returns those whose games have ended."""
        self._progress[:, STEPS] += 1
        ended = []
        for lane, number in list(self._playing.items()):
            still_alive()
            transition = self._environments[lane].step([own[lane] for own in actions])
            self._show(lane, transition)
            for seat, reward in enumerate(transition.rewards):
                self._returns[number][seat] += reward
            if transition.ending != RUNNING:
                self._steps[number], self._endings[number] = self._progress[lane, STEPS], transition.ending
                if self._moments is not None and self._lane_moments is not None:
                    self._moments[number] = self._lane_moments[lane]
                del self._playing[lane]
                ended.append(lane)
        return ended

    def _show(self, lane: int, transition: Transition) -> None:
        self._views.features[lane] = transition.features
        if len(transition.to_move) > 1:
            self._progress[lane, TO_MOVE:] = transition.to_move
        if transition.legal is not None:
            self._views.legal[lane] = transition.legal

    def _add_moments(self) -> None:
        if self._lane_moments is not None:
            seat = self._table.open_seat
            counts = self._progress[:, TO_MOVE + seat, None]
            seen = np.where(counts, self._views.features[:, seat], 0).astype(float)
            with np.errstate(invalid="ignore", over="ignore"):
                for power, term in enumerate((counts, seen, seen * seen)):
                    self._lane_moments[:, power] += term


@partial(jax.jit, static_argnums=(0, 1))
def decide(
    players: tuple[Player, ...],
    opening_steps: int,
    params: tuple[Params, ...],
    memories: tuple[Memory, ...] | None,
    views: View,
    progress: Array,
) -> tuple[tuple[Array, ...], tuple[Memory, ...]]:
    """Returns each seat's actions and memories, by lane. `memories` may be None while all are at their first step."""

    def in_lane(seat: int, memory: Memory, view: View, numbers: Array) -> tuple[Array, Memory]:
        player, steps = players[seat], numbers[STEPS]
        own = jax.tree.map(lambda leaf: leaf[numbers[CANDIDATE] % len(leaf)], params[seat])
        episode_key = jax.random.fold_in(jax.random.key(0, impl="threefry2x32"), numbers[SEED])
        key = jax.random.fold_in(episode_key, seat) if seat else episode_key
        fresh = player.start(own, key)
        memory = fresh if memory is None else jax.tree.map(partial(jnp.where, steps == 0), fresh, memory)
        action, after = player.act(own, memory, (), view, nth_key(key, steps + 1))
        if opening_steps:
            # Counted among those to move, so that an opening is the same whichever seat starts.
            place = steps * len(players) + numbers[TO_MOVE : TO_MOVE + seat].sum()
            opening_key = nth_key(jax.random.fold_in(episode_key, len(players)), place)
            at_random, _ = UniformPlayer(player.sim, seat).act((), (), (), view, opening_key)
            action = jnp.where(steps < opening_steps, at_random, action)
        return action, jax.tree.map(partial(jnp.where, numbers[TO_MOVE + seat] == 1), after, memory)

    by_seat = [
        jax.vmap(partial(in_lane, seat))(memories and memories[seat], views, progress) for seat in range(len(players))
    ]
    actions, new_memories = zip(*by_seat, strict=True)
    return actions, new_memories
