"""Gradient descent on a genome's point, and the targets for values that it descends towards."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import Array, lax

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


def lambda_returns(values: Array, rewards: Array, is_last: Array, trace: float, stride: int = 1) -> Array:
    """Returns the targets of TD(lambda) for the values of steps [lanes, steps], all from one seat's side.

    A value is moved towards the one `stride` steps later, 1 or 2, and by `trace` towards that one's own target. Where
    the steps at hand run out, it is its own target.
    """

    def back(ahead: tuple[Array, ...], step: tuple[Array, ...]) -> tuple[tuple[Array, ...], Array]:
        value, reward, is_last = step
        target, *earlier = (reward + jnp.where(is_last, 0, one) for one in ahead)
        return (*earlier, (1 - trace) * value + trace * target), target

    last = tuple(values[:, -1 - back] for back in range(stride))
    return lax.scan(back, last, (values.T, rewards.T, is_last.T), reverse=True)[1].T
