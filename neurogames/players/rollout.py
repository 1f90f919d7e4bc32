"""One game from start to end. The arena batches this; nothing else plays games."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import FAR_AWAY, nth_key, quick_uniform
from neurogames.players.contract import Player
from neurogames.players.uniform import UniformPlayer
from neurogames.runtime import predication
from neurogames.sims import RUNNING, Sim
from neurogames.types import Memory, Numeric, Params, Rules, State

_STRETCH = 1024
"""A plain float32 sum of so many rewards is right to 0.003%."""


class EpisodeTracker(Protocol):
    """Measures something along a game that its last state does not show. Hashable, like a sim."""

    def start(self, rules: Rules, state: State) -> Memory: ...

    def update(self, rules: Rules, notes: Memory, state: State) -> Memory:
        """Returns the notes after a step has led to `state`."""

    def facts(self, rules: Rules, notes: Memory) -> dict[str, Array]: ...


class EpisodeResults(NamedTuple):
    """How games went. From the arena, every array starts with [candidates, episodes]."""

    steps: Numeric
    ending: Numeric
    returns: tuple[Numeric, ...]  # each seat's summed rewards
    facts: dict[str, Any]
    model_calls: Numeric = None  # the steps that players took in thought, if any looks ahead
    moments: Numeric = None  # [3, features]: the count, sum and sum of squares of a candidate's observations


class RolloutState(NamedTuple):
    """A game in progress."""

    state: State
    memories: tuple[Memory, ...]
    returns: tuple[Numeric, ...]
    steps: Numeric
    notes: Memory
    actions: tuple[Array, ...]  # those that led here


class GameInPlay(NamedTuple):
    """A game between two stretches of steps."""

    position: RolloutState
    dropped: tuple[Numeric, ...]  # what rounding has dropped from each seat's summed rewards

    @classmethod
    def at(cls, opening: RolloutState) -> "GameInPlay":
        return cls(opening, opening.returns)


class EpisodeKeys(NamedTuple):
    """Separate keys, so that no player can work out the game's random numbers, or another's, from its own."""

    opening: Array
    sim: Array
    players: tuple[Array, ...]


@dataclass(frozen=True)
class Rollout:
    """The static side of a game: what is played, by which kind of player in each seat, and who watches."""

    sim: Sim
    players: tuple[Player, ...]
    tracker: EpisodeTracker | None = None
    opening_steps: int = 0  # at the start, every seat's action is replaced by a random one
    noise: float = 0.0  # and later, each action is with this chance
    repeats: int = 1  # this many episodes in a row have common random numbers

    def episode_keys(self, key: Array, episode: Array | int = 0) -> EpisodeKeys:
        key = jax.random.fold_in(key, episode // self.repeats)
        # One by one, so that XLA can leave out those that a game never uses.
        opening, sim, *players = (jax.random.fold_in(key, index) for index in range(2 + len(self.players)))
        return EpisodeKeys(opening, sim, tuple(players))

    def open(self, rules: Rules, params: tuple[Params, ...], keys: EpisodeKeys) -> RolloutState:
        state = self.sim.init(rules, keys.opening)
        seated = zip(self.players, params, keys.players, strict=True)
        return RolloutState(
            state=state,
            memories=tuple(player.start(numbers, key) for player, numbers, key in seated),
            returns=tuple(jnp.zeros(seat.unit_shape, jnp.float32) for seat in self.sim.seats),
            steps=jnp.int32(0),
            notes=self.tracker.start(rules, state) if self.tracker else (),
            actions=tuple(seat.idle_action() for seat in self.sim.seats),
        )

    def is_running(self, rules: Rules, position: RolloutState) -> Array:
        return self.sim.ending(rules, position.state) == RUNNING

    def turn(self, rules: Rules, params: tuple[Params, ...], keys: EpisodeKeys, position: RolloutState) -> RolloutState:
        """Plays one step of a running game."""
        steps = position.steps + 1
        to_move = self.sim.to_move(rules, position.state)
        actions, memories = [], []
        for seat, (player, memory) in enumerate(zip(self.players, position.memories, strict=True)):
            act = _bound(player, params[seat], rules, position.state, nth_key(keys.players[seat], steps))
            idle = self.sim.seats[seat].idle_action()
            action, memory = predication.cond(to_move[seat], act, lambda kept, idle=idle: (idle, kept), memory)
            if self.opening_steps or self.noise:
                # Counted among those to move, so that an opening is the same whichever seat has which colour.
                key = nth_key(keys.opening, steps * len(self.players) + sum(to_move[:seat].astype(jnp.int32)))
                at_random, _ = UniformPlayer(self.sim, seat).act((), (), rules, position.state, key)
                slips = quick_uniform(nth_key(key, FAR_AWAY)) < self.noise if self.noise else False
                action = jnp.where((steps <= self.opening_steps) | slips, at_random, action)
            actions.append(action)
            memories.append(memory)
        state, rewards = self.sim.advance(rules, position.state, tuple(actions), nth_key(keys.sim, steps))
        returns = tuple(total + reward for total, reward in zip(position.returns, rewards, strict=True))
        notes = self.tracker.update(rules, position.notes, state) if self.tracker else ()
        return RolloutState(state, tuple(memories), returns, steps, notes, tuple(actions))

    def close(self, rules: Rules, position: RolloutState) -> EpisodeResults:
        facts = self.sim.facts(rules, position.state)
        if self.tracker:
            facts |= self.tracker.facts(rules, position.notes)
        calls = [player.model_calls(memory) for player, memory in zip(self.players, position.memories, strict=True)]
        counted = [count for count in calls if count is not None]
        ending = self.sim.ending(rules, position.state)
        return EpisodeResults(position.steps, ending, position.returns, facts, sum(counted) if counted else None)

    def play_stretch(
        self, rules: Rules, params: tuple[Params, ...], keys: EpisodeKeys, game: GameInPlay, steps: int
    ) -> GameInPlay:
        """Plays so many steps, or fewer if the game ends.

        A float32 sum of a million rewards is wrong by a percent. So each stretch of steps is summed from zero, and the
        stretches are added up by Kahan's method: what rounding drops from the total starts the next stretch's sum.
        """
        start = game.position
        end = lax.while_loop(
            lambda position: self.is_running(rules, position) & (position.steps - start.steps < steps),
            lambda position: self.turn(rules, params, keys, position),
            start._replace(returns=game.dropped),
        )
        totals = jax.tree.map(jnp.add, start.returns, end.returns)
        dropped = jax.tree.map(lambda old, added, new: added - (new - old), start.returns, end.returns, totals)
        return GameInPlay(end._replace(returns=totals), dropped)

    def last_position(self, rules: Rules, params: tuple[Params, ...], keys: EpisodeKeys) -> RolloutState:
        """Plays the game to its end."""
        return lax.while_loop(
            lambda game: self.is_running(rules, game.position),
            lambda game: self.play_stretch(rules, params, keys, game, _STRETCH),
            GameInPlay.at(self.open(rules, params, keys)),
        ).position

    def play(self, rules: Rules, params: tuple[Params, ...], keys: EpisodeKeys) -> EpisodeResults:
        return self.close(rules, self.last_position(rules, params, keys))


def _bound(player: Player, params: Params, rules: Rules, state: State, key: Array) -> Callable[[Any], Any]:
    return lambda memory: player.act(params, memory, rules, state, key)
