"""A seat whose units each have a network of their own."""

from dataclasses import dataclass
from typing import Any

import jax
from jax import Array

from neurogames.players.network.roles import PolicyPlayer


@dataclass(frozen=True)
class Crowd(PolicyPlayer):
    """Its params and its memory are stacked over the units."""

    def start(self, params: Any, key: Array) -> Any:
        return jax.vmap(self.encoding.start)(params)

    def outputs(self, params: Any, memory: Any, features: Array) -> tuple[Array, Any]:
        return jax.vmap(self.encoding.apply)(params, memory, features)
