"""A player that is one of several for a whole game, so that one compiled program serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import FAR_AWAY, nth_key, quick_uniform
from neurogames.players.contract import Agent, Player
from neurogames.runtime import predication
from neurogames.types import Memory, Params, Rules, State

AT_RANDOM = -1


@dataclass(frozen=True)
class OneOf(Player):
    """Its params are the place of the one to be, or AT_RANDOM, and the params of each."""

    players: tuple[Player, ...]

    @property
    def is_slow(self) -> bool:
        return any(player.is_slow for player in self.players)

    def start(self, params: Params, key: Array) -> tuple[Array, tuple[Memory, ...]]:
        which, each = params
        drawn = (quick_uniform(key) * len(self.players)).astype(jnp.int32)
        theirs = nth_key(key, FAR_AWAY)  # Or which of them plays would decide how it starts.
        memories = tuple(player.start(its, theirs) for player, its in zip(self.players, each, strict=True))
        return jnp.where(which == AT_RANDOM, drawn, which), memories

    def model_calls(self, memory: Memory) -> Array | None:
        calls = (player.model_calls(its) for player, its in zip(self.players, memory[1], strict=True))
        counted = [count for count in calls if count is not None]
        return sum(counted[1:], counted[0]) if counted else None

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        which, memories = memory

        def as_player(index: int) -> tuple[Array, Memory]:
            action, kept = self.players[index].act(params[1][index], memories[index], rules, state, key)
            return action, (which, (*memories[:index], kept, *memories[index + 1 :]))

        return predication.switch(which, [partial(as_player, index) for index in range(len(self.players))])


def one_of(agents: Sequence[Agent], which: int = AT_RANDOM) -> Agent:
    players, params = zip(*agents, strict=True)
    return Agent(OneOf(players[0].sim, players[0].seat, players), (np.int32(which), params))
