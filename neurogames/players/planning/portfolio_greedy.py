"""Portfolio Greedy Search, after Churchill and Buro (2013)."""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.players.planning.portfolio import DEFAULT, Decision, Field, PortfolioPlanner
from neurogames.sims.boards import stack


class _Climb(NamedTuple):
    sides: Array  # [2, units]: our assignment and the enemy's
    value: Array  # of the best so far, for the side that is being improved
    calls: Array


@dataclass(frozen=True)
class GreedySearch(PortfolioPlanner):
    """Seeds its side with the best single script, and the enemy's too unless it watches him.

    It improves its own side one unit at a time; and then, for each of its `responses`, the enemy's and its own again.
    """

    passes: int
    responses: int

    def _trials(self) -> np.ndarray:
        """Returns rows of side, unit (or -1 for all), script, and whether a new search for that side starts with it."""
        seeded = (0,) if self.watches else (0, 1)
        rows = [(side, -1, script, script == 0) for side in seeded for script in range(self.scripts)]
        for side in (0, *(1, 0) * self.responses):
            rows.append((side, self.sim.units, DEFAULT, True))  # No unit changes, so this values the start.
            units = list(range(self.sim.units)) * self.passes
            rows += [(side, unit, script, False) for unit in units for script in range(self.scripts)]
        return np.array(rows, np.int32)

    def decide(self, field: Field) -> Decision:
        trials = jnp.asarray(self._trials())
        stands = jnp.stack([squad.stands for squad in field.state.facing(self.seat)])

        def attempt(number: Array, climb: _Climb) -> _Climb:
            side, unit, script, is_first = stack.read(trials, number)
            changes = (np.arange(2) == side)[:, None] & ((np.arange(self.sim.units) == unit) | (unit < 0)) & stands
            tried = jnp.where(changes, script, climb.sides)

            def played() -> _Climb:
                lead, calls = self.playout(field, tried[:1], tried[1:])
                value = lead * (1 - 2 * side)
                is_better = (is_first == 1) | (value > climb.value)
                kept = jnp.where(is_better, tried, climb.sides), jnp.where(is_better, value, climb.value)
                return _Climb(*kept, climb.calls + calls)

            is_new = (is_first == 1) | (tried != climb.sides).any()
            return lax.cond(is_new & self.can_afford(field, climb.calls), played, lambda: climb)

        start = _Climb(jnp.stack([self.all_on(DEFAULT), self.all_on(field.enemy)]), jnp.float32(0), jnp.int32(0))
        climb = lax.fori_loop(jnp.int32(0), jnp.int32(len(trials)), attempt, start)
        return Decision(climb.sides[0], climb.calls)
