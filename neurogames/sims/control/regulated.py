"""What the pendulum and the double integrator share: one noisy push, to hold a place and its rate at zero."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.sims.contract import Sim
from neurogames.types import Numeric


class Rules(NamedTuple):
    max_steps: Numeric = np.int32(200)
    noise: Numeric = np.float32(1)


class State(NamedTuple):
    place: Numeric
    rate: Numeric
    push: Numeric  # the last, from -1 to 1
    steps: Numeric


@dataclass(frozen=True)
class Regulated(Sim):
    """A push is a share of the strongest. Noise is added to it, and the sum is clamped."""

    lockstep: ClassVar[bool] = True
    noise_width: ClassVar[float]
    """As a share of the strongest push, at a noise of 1."""
    weights: ClassVar[tuple[float, float, float]]
    """Of the squares of the place, the rate and the push, in a step's cost."""

    @abstractmethod
    def moved(self, place: Array, rate: Array, push: Array) -> tuple[Array, Array]:
        """Takes one step without noise."""

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        (push,) = actions[0]
        noisy = jnp.clip(push + self.noise_width * rules.noise * (quick_uniform(key) - 0.5), -1, 1)
        after = State(*self.moved(state.place, state.rate, noisy), push, state.steps + 1)
        cost = sum(weight * value**2 for weight, value in zip(self.weights, after[:3], strict=True))
        return after, (-cost - self.forfeit(rules, after),)

    def forfeit(self, rules: Rules, state: State) -> Array:
        """Returns the cost of a game that ends early."""
        return jnp.float32(0)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        return jnp.stack([state.place, state.rate])

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        return {"last_distance": abs(state.place)}
