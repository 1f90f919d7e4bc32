"""A game of three steps that compiles at once, for the tests that are not about a game."""

import jax
import jax.numpy as jnp


class ThreeSteps:
    """Each step shows two random numbers. The player names the greater, and gains what it leads by."""

    actions, max_steps = ("first", "second"), 3

    def init(self, key):
        return jax.random.uniform(key, (2,), minval=-1)

    def step(self, numbers, action, key):
        return self.init(key), numbers[action] - numbers[1 - action], jnp.bool_(False)

    def observe(self, numbers):
        return numbers
