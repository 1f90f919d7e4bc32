"""A seat whose units each have a network of their own."""

from dataclasses import dataclass

import jax
from jax import Array

from neurogames.players.network.roles import PolicyPlayer
from neurogames.types import Memory, Params


@dataclass(frozen=True)
class Crowd(PolicyPlayer):
    """Its params and its memory are stacked over the units."""

    def start(self, params: Params, key: Array) -> Memory:
        return jax.vmap(self.encoding.start)(params)

    def outputs(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Memory]:
        return jax.vmap(self.encoding.apply)(params, memory, features)
