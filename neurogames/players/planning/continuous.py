"""Planning over sequences of continuous actions, and by CMA-ES, after Samothrakis and others (2014)."""

from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.players.genes import gene_shape
from neurogames.players.planning.model import World
from neurogames.players.planning.planner import Decision, Planner, shifted

_OUT_OF_BOUNDS = 1.0
"""The cost of a gene's squared distance from [0, 1], so that the search does not drift along a flat outside."""


@dataclass(frozen=True)
class OverSequences(Planner):
    horizon: int

    @property
    def shape(self) -> tuple[int, ...]:
        return self.horizon, *gene_shape(self.sim, self.seat)

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    @property
    def line_calls(self) -> int:
        """The most calls of the forward model that one line of play takes."""
        return self.horizon * self.macro + self.model.rollout

    def _tried(self, world: World, point: Array, luck: Array) -> tuple[Array, Array]:
        """Returns the value of a flat plan, and the calls that it took."""
        plans = {self.seat: point.reshape(self.shape)}
        line = self.model.follow(world, self.model.begin(world, luck), plans, self.macro, self.horizon * self.macro)
        values, calls = self.model.worth(world, line)
        return values[self.seat], calls


@dataclass(frozen=True)
class CmaPlanner(OverSequences):
    """CMA-ES, from the last decision's plan and a step size of `params["sigma"]`. It plays the start of its mean."""

    population: int

    def first_notes(self, key: Array) -> Array:
        return jnp.full(self.shape, 0.5, jnp.float32)

    def decide(self, world: World, notes: Array) -> Decision:
        from evosax.algorithms import CMA_ES

        with jax.ensure_compile_time_eval():
            strategy = CMA_ES(self.population, np.zeros(notes.size, np.float32))
            usual = strategy.default_params
        params = usual.replace(std_init=world.params["sigma"])

        def generation(carry: tuple[Any, Array]) -> tuple[Any, Array]:
            state, calls = carry
            number = state.generation_counter
            points, state = strategy.ask(world.luck(-1 - number), state, params)
            inside = jnp.clip(points, 0, 1)
            values, spent = lax.map(lambda point: self._tried(world, point, number), inside)
            loss = _OUT_OF_BOUNDS * ((points - inside) ** 2).sum(axis=1) - values
            ranks = jnp.argsort(jnp.argsort(loss)).astype(jnp.float32)  # Ties would share one weight.
            return strategy.tell(world.key, points, ranks, state, params)[0], calls + spent.sum()

        def can_afford(carry: tuple[Any, Array]) -> Array:
            return self.model.can_afford(world, carry[1], self.population * self.line_calls)

        with jax.default_matmul_precision("highest"):
            start = strategy.init(world.key, notes.ravel(), params), jnp.int32(0)
            state, calls = lax.while_loop(can_afford, generation, start)
        plan = jnp.where(jnp.isfinite(state.mean), jnp.clip(state.mean, 0, 1), 0.5).reshape(self.shape)
        return Decision(plan[0], shifted(plan, plan, 0), calls)
