"""The player that always does the same."""

from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array

from neurogames.players.contract import Player
from neurogames.types import Memory, Params, Rules, State


@dataclass(frozen=True)
class ConstantPlayer(Player):
    """Its params are its action."""

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        return jnp.asarray(params), memory
