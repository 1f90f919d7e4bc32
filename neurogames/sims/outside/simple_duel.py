"""A user's game for two, written like one for one, as a `Sim`. Its `observe` and `legal` also take the player."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, quote
from neurogames.shapes import Point
from neurogames.sims.contract import RUNNING, Discrete, Seat
from neurogames.sims.input_keys import Area, Choice, area_at
from neurogames.sims.outside.simple import SimpleGame, on_host
from neurogames.sims.outside.spaces import Progress, StepLimit, firm
from neurogames.types import Numeric, PyTree, Rules
from neurogames.user_code.errors import wrap_errors


class DuelProgress(NamedTuple):
    game: PyTree
    has_ended: Numeric
    steps: Numeric
    totals: Numeric  # each player's rewards so far; their difference would round a tie into a lead

    @property
    def lead(self) -> Array:
        return self.totals[0] - self.totals[1]

    @property
    def progress(self) -> Progress:
        return Progress(self.game, self.has_ended, self.steps)


@dataclass(frozen=True, eq=False)
class SimpleDuel(SimpleGame):
    """If the game has `to_move`, the players take turns, and its rewards are settled at the end: 1 for the greater sum.

    A search then sees all that decides the result, wherever in the game it starts.
    """

    reward_shape = (2,)

    @property
    def takes_turns(self) -> bool:
        return hasattr(self.game, "to_move")

    @property
    def has_turns(self) -> bool:  # type: ignore[override]
        waits = bool(getattr(self.game, "has_turns", self.takes_turns))
        return waits and isinstance(self.seats[0].actions, Discrete)

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return float(getattr(self.game, "steps_per_second", 2.0)) if self.has_turns else super().steps_per_second

    @property
    def hides_state(self) -> bool:  # type: ignore[override]
        return bool(getattr(self.game, "hides_state", False))

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        return (self._seat(),) * 2

    def call_for(self, method: str, state: Any, seat: int) -> Any:
        return self.call(method, state.game, seat)

    def init(self, rules: Rules, key: Array) -> DuelProgress:  # type: ignore[override]
        return DuelProgress(*super().init(rules, key), jnp.zeros(2, jnp.float32))

    def _mover(self, state: DuelProgress) -> Array:
        mover = jnp.asarray(self.call("to_move", state.game))
        if mover.size != 1 or mover.dtype.kind not in "biu":
            raise UserError(f"{self.name}.to_move must return the player whose turn it is, 0 or 1.")
        return mover.reshape(()).astype(jnp.int32)

    def to_move(self, rules: Rules, state: DuelProgress) -> Array:
        return jnp.arange(2) == self._mover(state) % 2 if self.takes_turns else jnp.ones(2, bool)

    def advance(  # type: ignore[override]
        self, rules: StepLimit, state: DuelProgress, actions: tuple[Array, ...], key: Array
    ) -> tuple[DuelProgress, tuple[Array, ...]]:
        both = jnp.stack([self.in_own_units(action) for action in actions])
        given = both[self._mover(state) % 2] if self.takes_turns else both
        game, rewards, has_ended = self.checked_step(firm(state.game), given, key)
        after = DuelProgress(*state.progress.after(game, has_ended), state.totals + rewards)
        if not self.takes_turns:
            return after, (rewards[0], rewards[1])
        result = jnp.where(self.ending(rules, after) == RUNNING, 0.0, jnp.sign(after.lead))
        return after, (result, -result)

    def ending(self, rules: StepLimit, state: DuelProgress) -> Array:  # type: ignore[override]
        return state.progress.ending(rules.max_steps)

    def heuristic(self, rules: StepLimit, state: DuelProgress, seat: int) -> Array:
        """Returns the lead in rewards that are yet to be settled, worth less than a win."""
        if not self.takes_turns:
            return jnp.float32(0)
        lead = -state.lead if seat else state.lead
        return jnp.where(self.ending(rules, state) == RUNNING, lead / (1 + abs(lead)), 0.0)

    def facts(self, rules: StepLimit, state: DuelProgress) -> dict[str, Array]:  # type: ignore[override]
        found = self.call("metrics", state.game) if hasattr(self.game, "metrics") else {}
        if not isinstance(found, Mapping) or any(
            jnp.asarray(value).shape not in ((), (2,)) for value in found.values()
        ):
            raise UserError(f"{self.name}.metrics must return a dict of single numbers, or of one for each player.")
        return {str(name): jnp.asarray(value, jnp.float32) for name, value in found.items()}

    def side(self, seat: int) -> str:
        return str(getattr(self.game, "sides", ("player 1", "player 2"))[seat])

    def choices(self, rules: Rules, state: DuelProgress, seat: int) -> list[Choice]:
        choices = super().choices(rules, jax.tree.map(jnp.asarray, state), seat)
        if not hasattr(self.game, "click"):
            return choices
        return [choice._replace(path=(self._click(state, choice.action)[0],)) for choice in choices]

    def click_areas(self, rules: Rules, state: DuelProgress, seat: int) -> dict[Point, Area]:
        actions = (choice.action for choice in self.choices(rules, state, seat) if choice.path)
        return dict(self._click(state, action) for action in actions)

    def _click(self, state: DuelProgress, action: int) -> tuple[Point, Area]:
        """Returns where the move is marked, and what takes the click for it."""
        place = self.call("click", on_host(state.game), action)
        if np.shape(place) != (2,):
            raise UserError(f"{self.name}.click must return a place (x, y) in the scene, not {quote(place)}.")
        with wrap_errors(f"reading what {self.name}.click returns"):
            point = float(place[0]), float(place[1])
        if not hasattr(self.game, "click_area"):
            return point, area_at(point)
        area = self.call("click_area", on_host(state.game), action)
        if np.shape(area) != (4,):
            raise UserError(f"{self.name}.click_area must return (x, y, width, height), not {quote(area)}.")
        with wrap_errors(f"reading what {self.name}.click_area returns"):
            return point, Area(*map(float, area))
