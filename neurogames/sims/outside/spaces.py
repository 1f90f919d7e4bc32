"""What the adapters share: names and scales for plain arrays, and the state of a game for one."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, unknown
from neurogames.sims.contract import RUNNING, Continuous, Discrete, Seat
from neurogames.types import Numeric, PyTree

ENDINGS = ("running", "ended", "time_out")
ENDED, TIME_OUT = 1, 2
MAX_FEATURES, MAX_ACTIONS = 100_000, 10_000
_NO_REAL_BOUND, _NO_BOUND_ON_AN_ACTION = 1e6, 1e9
"""Libraries write their type's greatest number, or thereabouts, for a value that has no bound."""


class StepLimit(NamedTuple):
    max_steps: Numeric


class Progress(NamedTuple):
    game: PyTree  # the outside game's own state
    has_ended: Numeric
    steps: Numeric

    @classmethod
    def at_start(cls, game: Any) -> "Progress":
        return cls(firm(game), jnp.bool_(False), jnp.int32(0))

    def after(self, game: Any, has_ended: Numeric) -> "Progress":
        """Numbers keep the types that they started with."""
        game = jax.tree.map(lambda new, old: jnp.asarray(new, old.dtype), game, self.game)
        return Progress(game, jnp.asarray(has_ended, bool).reshape(()), self.steps + 1)

    def ending(self, max_steps: Array) -> Array:
        return jnp.where(self.has_ended, ENDED, jnp.where(self.steps >= max_steps, TIME_OUT, RUNNING))


def firm(tree: PyTree) -> PyTree:
    """Converts Python's numbers to arrays that are not weakly typed."""
    return jax.tree.map(lambda leaf: jnp.asarray(leaf, jnp.asarray(leaf).dtype), tree)


def feature_names(stem: str, shape: tuple[int, ...]) -> tuple[str, ...]:
    if np.prod(shape) > MAX_FEATURES:
        raise UserError(f"an observation has {np.prod(shape):,} numbers; the limit is {MAX_FEATURES:,}.")
    return tuple(f"{stem}[{','.join(map(str, index))}]" if index else stem for index in np.ndindex(shape))


def numbered(count: int, first: int = 0) -> Discrete:
    if count > MAX_ACTIONS:
        raise UserError(f"the game has {count:,} actions; the limit is {MAX_ACTIONS:,}.")
    return Discrete(tuple(map(str, range(first, first + count))))


def _bounds(box: Any) -> np.ndarray:
    """Returns the lower and the upper bounds, [2, numbers]."""
    return np.stack([np.broadcast_to(np.asarray(end, float), box.shape).ravel() for end in (box.low, box.high)])


def scales_of(box: Any) -> tuple[float, ...]:
    """Returns factors that bring a box's bounded numbers within plus or minus one. Zero stays zero."""
    reach = abs(_bounds(box)).max(axis=0)
    return tuple((1 / np.where((reach > 0) & (reach < _NO_REAL_BOUND), reach, 1)).astype(np.float32).tolist())


def continuous(box: Any, limit: float | None = None) -> Continuous:
    """Returns the action space of a Box.

    With a `limit`, an action reaches no further than that towards an open end: from its bound, or from zero.
    """
    ranges: list[tuple[float | None, float | None]] = []
    for low, high in _bounds(box).T.tolist():
        low, high = (low if low > -_NO_BOUND_ON_AN_ACTION else None), (high if high < _NO_BOUND_ON_AN_ACTION else None)
        if limit is not None:
            low, high = (high or 0.0) - limit if low is None else low, (low or 0.0) + limit if high is None else high
        ranges.append((low, high))
    return Continuous(feature_names("action", box.shape), tuple(ranges), np.dtype(box.dtype).name)


def check_size(seat: Seat) -> None:
    if len(seat.features) > MAX_FEATURES:
        raise UserError(f"an observation has {len(seat.features):,} numbers; the limit is {MAX_FEATURES:,}.")
    if len(seat.actions.names) > MAX_ACTIONS:
        raise UserError(f"the game has {len(seat.actions.names):,} actions; the limit is {MAX_ACTIONS:,}.")


def known_id(library: str, wanted: str, ids: Iterable[str]) -> str:
    """Returns the library's own spelling."""
    spellings = {name.lower(): name for name in ids}
    if wanted.strip().lower() not in spellings:
        raise unknown(f"{library} game", wanted, spellings.values())
    return spellings[wanted.strip().lower()]
