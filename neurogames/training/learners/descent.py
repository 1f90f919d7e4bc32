"""Gradient descent on a genome's point."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import optax
from jax import Array

_ADAM = optax.scale_by_adam()
_AVERAGED_SHARE = 0.1
"""The average reaches back over about this share of all updates so far."""


class TrainState(NamedTuple):
    point: Array
    average: Array  # It has less of the last updates' noise, and is a candidate too.
    adam: Any

    @classmethod
    def at(cls, point: Array) -> "TrainState":
        return cls(point, point, _ADAM.init(point))

    def step(self, loss: Callable[[Array], Array], rate: float) -> tuple["TrainState", Array]:
        """Takes one step of Adam, and returns the loss before it too."""
        value, gradient = jax.value_and_grad(loss)(self.point)
        step, adam = _ADAM.update(gradient, self.adam)
        point = self.point - rate * step
        return TrainState(
            point, self.average + (point - self.average) / (1 + _AVERAGED_SHARE * adam.count), adam
        ), value
