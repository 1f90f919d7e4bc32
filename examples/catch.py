"""Catch: move a basket under the falling fruit, and away from the bombs."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.shapes import Circle, Rect, Scene, Text


class State(NamedTuple):
    basket: Array  # its column
    column: Array  # of what is falling
    height: Array
    is_bomb: Array
    caught: Array


@dataclass(frozen=True)
class Catch:
    """Catch fruit until a bomb lands in the basket."""

    width: int = 9  # a field becomes a setting: task.width=15
    actions = ("stay", "left", "right")
    max_steps = 200

    def init(self, key: Array) -> State:
        return self.drop(jnp.int32(self.width // 2), jnp.int32(0), key)

    def drop(self, basket: Array, caught: Array, key: Array) -> State:
        where, what = jax.random.uniform(key, (2,))
        return State(basket, jnp.int32(where * self.width), jnp.int32(9), what < 0.25, caught)

    def step(self, state: State, action: Array, key: Array) -> tuple[State, Array, Array]:
        basket = jnp.clip(state.basket + jnp.array([0, -1, 1])[action], 0, self.width - 1)
        has_landed = state.height == 0
        is_hit = has_landed & (basket == state.column)
        reward = is_hit & ~state.is_bomb
        falling = state._replace(basket=basket, height=state.height - 1)
        fresh = self.drop(basket, state.caught + reward, key)
        after = jax.tree.map(lambda new, old: jnp.where(has_landed, new, old), fresh, falling)
        return after, reward, is_hit & state.is_bomb

    def observe(self, state: State) -> dict[str, Array]:
        return {"offset": (state.column - state.basket) / 2, "height": state.height / 9, "bomb": state.is_bomb}

    def scene(self, state: State) -> Scene:
        colour = "#8a93a6" if state.is_bomb else "#ff6b4a"
        thing = Circle(int(state.column) + 0.5, 9.5 - int(state.height), 0.4, colour)
        basket = Rect(int(state.basket), 10, 1, 0.5, "#ffd23b")
        return Scene(self.width, 11, "#141826", (Text(0.3, 0.5, f"{state.caught}", 0.6, "#ffffff"), thing, basket))
