"""A game without end whose units each have a network, and the record of how each has done in its lives."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.encodings import Encoding
from neurogames.keys import nth_key
from neurogames.players.network.crowd import Crowd
from neurogames.players.rollout import Rollout, RolloutState
from neurogames.sims.drill import DrillGame
from neurogames.types import Numeric, Params, Rules, State


class Records(NamedTuple):
    """Each starts with [units]. All are zero for a unit that is newly born."""

    age: Numeric  # steps since then
    lives: Numeric  # that have ended
    means: Numeric  # [units, sliders]: of the measures in those lives, the later ones counting for more
    steps: Numeric  # of this life
    sums: Numeric  # [units, sliders]: of the measures in this life


@dataclass(frozen=True)
class _Recorder:
    sim: DrillGame
    memory: int  # a life counts for at least one in so many

    def start(self, rules: Rules, state: State) -> Records:
        nothing = jnp.zeros_like(self.sim.measures(rules, state))
        none = jnp.zeros(len(nothing), jnp.int32)
        return Records(none, none, nothing, none, nothing)

    def update(self, rules: Rules, notes: Records, state: State) -> Records:
        ends, sums, steps = (
            self.sim.is_spent(rules, state),
            notes.sums + self.sim.measures(rules, state),
            notes.steps + 1,
        )
        share = ends / jnp.minimum(notes.lives + 1, self.memory)
        means = notes.means + share[:, None] * (sums / steps[:, None] - notes.means)
        return Records(notes.age + 1, notes.lives + ends, means, steps * ~ends, sums * ~ends[:, None])

    def facts(self, rules: Rules, notes: Records) -> dict[str, Array]:
        return {}


@dataclass(frozen=True)
class ContinuousRollout:
    """`params` are stacked over the units. While their shapes stay the same, nothing is compiled again."""

    sim: DrillGame
    encoding: Encoding
    memory: int

    @property
    def _rollout(self) -> Rollout:
        return Rollout(self.sim, (Crowd(self.sim, 0, self.encoding),), _Recorder(self.sim, self.memory))

    @partial(jax.jit, static_argnums=0)
    def open(self, rules: Rules, params: Params, key: Array) -> RolloutState:
        return self._rollout.open(rules, (params,), self._rollout.episode_keys(key))

    @partial(jax.jit, static_argnums=0)
    def run_steps(
        self, rules: Rules, params: Params, key: Array, position: RolloutState, steps: int, born: Array
    ) -> RolloutState:
        """Plays `steps` steps. First the units that `born` marks, [units], start anew with no memory or record."""
        rollout, keys = self._rollout, self._rollout.episode_keys(key)

        def of_the_born(new: Array, old: Array) -> Array:
            return jnp.where(born.reshape(-1, *[1] * (old.ndim - 1)), new, old)

        fresh = rollout.open(rules, (params,), keys)
        memories, notes = jax.tree.map(of_the_born, (fresh.memories, fresh.notes), (position.memories, position.notes))
        state = self.sim.renewed(rules, position.state, born, nth_key(keys.opening, position.steps + 1))
        position = position._replace(state=state, memories=memories, notes=notes)
        return lax.fori_loop(0, steps, lambda _, now: rollout.turn(rules, (params,), keys, now), position)
