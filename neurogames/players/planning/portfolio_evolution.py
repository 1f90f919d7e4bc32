"""Portfolio Online Evolution, after Wang and others (2016)."""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import FAR_AWAY, nth_key, quick_uniform
from neurogames.players.planning.portfolio import DEFAULT, Decision, Field, PortfolioPlanner
from neurogames.sims.boards import stack
from neurogames.sims.skirmish import senses

_WIDEST_GROUP = 200
"""Pixels around the unit at its centre."""


class _Elites(NamedTuple):
    plans: Array  # [elites, horizon, units]
    values: Array
    born: Array
    calls: Array


@dataclass(frozen=True)
class PlanEvolver(PortfolioPlanner):
    """A genome is an assignment for each of the next steps, of `macro` rounds each. After them the default plays."""

    horizon: int
    elites: int
    mutants: int  # of each elite in a generation

    def _in_rounds(self, field: Field, plan: Array) -> Array:
        steps = np.arange(self.rounds) // field.params["macro"]
        return jnp.where((steps < self.horizon)[:, None], plan[jnp.minimum(steps, self.horizon - 1)], DEFAULT)

    def _mutated(self, field: Field, plan: Array, key: Array) -> Array:
        """Mutates a plan.

        Single genes are drawn anew, or else the units near one of them get one script for one step.
        """
        chance, pick = quick_uniform(key, (2, *plan.shape))
        scattered = jnp.where(chance < field.params["mutation"], (pick * self.scripts).astype(jnp.int32), plan)
        kind, step, script, radius = quick_uniform(nth_key(key, FAR_AWAY), (4,))
        own = field.state.squads[self.seat]
        x, y, is_ranged = stack.read((own.x, own.y, field.rules.is_ranged), jnp.argmax(chance[0] + own.stands))
        is_near = senses.squared_distances(x, y, own)[:, 0] <= (radius * _WIDEST_GROUP) ** 2
        is_now = np.arange(self.horizon) == (step * self.horizon).astype(jnp.int32)
        changes = is_now[:, None] & is_near & (field.rules.is_ranged == is_ranged)
        grouped = jnp.where(changes, (script * self.scripts).astype(jnp.int32), plan)
        return jnp.where(kind < field.params["groups"], grouped, scattered)

    def decide(self, field: Field) -> Decision:
        shape = self.horizon, self.sim.units

        def generation(parents: _Elites) -> _Elites:
            def with_child(number: Array, best: _Elites) -> _Elites:
                parent = stack.read(parents.plans, number % self.elites)
                plan = self._mutated(field, parent, nth_key(field.key, best.born))
                plan = jnp.where(best.born < self.scripts, best.born, plan)  # The first are one script throughout.
                value, calls = self.playout(field, self._in_rounds(field, plan), self.all_on(field.enemy)[None])
                worst = jnp.argmin(best.values)
                is_kept = (np.arange(self.elites) == worst) & (value > best.values)
                plans = jnp.where(is_kept[:, None, None], plan, best.plans)
                return _Elites(plans, jnp.where(is_kept, value, best.values), best.born + 1, best.calls + calls)

            return lax.fori_loop(jnp.int32(0), jnp.int32(self.elites * self.mutants), with_child, parents)

        def goes_on(best: _Elites) -> Array:
            children = self.elites * self.mutants
            return self.can_afford(field, best.calls, children) & (best.born < children * field.params["generations"])

        zero = jnp.int32(0)
        start = _Elites(jnp.zeros((self.elites, *shape), jnp.int32), jnp.full(self.elites, -jnp.inf), zero, zero)
        best = lax.while_loop(goes_on, generation, start)
        return Decision(best.plans[jnp.argmax(best.values), 0], best.calls)
