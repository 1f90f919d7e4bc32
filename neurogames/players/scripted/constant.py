"""The player that always does the same."""

from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
from jax import Array

from neurogames.players.contract import Player


@dataclass(frozen=True)
class ConstantPlayer(Player):
    """Its params are its action."""

    def act(self, params: Any, memory: Any, rules: Any, state: Any, key: Array) -> tuple[Array, Any]:
        return jnp.asarray(params), memory
