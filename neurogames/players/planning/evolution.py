"""Rolling-horizon evolution: a population of plans evolves before each decision, and the best one's start is played.

After Perez and others (2013), Liu, Perez-Liebana and Lucas (2016), and Hughes (2005).
"""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.players.genes import gene_shape
from neurogames.players.planning.model import World
from neurogames.players.planning.planner import Decision, Planner, shifted
from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims import Continuous
from neurogames.sims.boards import BoardGame, stack

Populations = dict[int, Array]
"""By seat, genes [plans, horizon, ...]."""
_NUDGE = 0.25
"""The most by which a mutation moves a continuous gene."""


class _Generation(NamedTuple):
    plans: Populations
    fitness: dict[int, Array]
    number: Array
    calls: Array


@dataclass(frozen=True)
class Evolver(Planner):
    """With `meetings`, the other seat's plans evolve too, and each of ours meets so many of them.

    Without, the other seats act at random, alike for all the plans of a generation. The params are `mutation`, the
    chance for each gene, and `crossover`, the chance that a gene comes from the second parent.
    """

    horizon: int
    population: int
    elites: int
    meetings: int = 0
    shift: bool = True

    @property
    def steps(self) -> int:
        """The steps of a line of play, before its rollout.

        In a board game the other side moves between a plan's entries.
        """
        return self.horizon * self.macro * (2 if isinstance(self.sim, BoardGame) else 1)

    @property
    def generation_calls(self) -> int:
        """The most calls of the forward model that one generation takes."""
        return self.population * max(self.meetings, 1) * (self.steps + self.model.rollout)

    def first_notes(self, key: Array) -> Populations:
        seats = (self.seat, 1 - self.seat) if self.meetings else (self.seat,)
        shapes = {seat: (self.population, self.horizon, *gene_shape(self.sim, seat)) for seat in seats}
        return {seat: quick_uniform(nth_key(key, 1 + seat), shape) for seat, shape in shapes.items()}

    def decide(self, world: World, notes: Populations) -> Decision:
        def next_generation(now: _Generation) -> _Generation:
            key = world.luck(-1 - now.number)
            # Before the first, all are unranked, and none is bred away.
            bred = {seat: self._bred(world, seat, now, nth_key(key, 8 * (1 + seat))) for seat in now.plans}
            plans = fusion_barrier({seat: jnp.where(now.number > 0, bred[seat], now.plans[seat]) for seat in bred})
            fitness, calls = self._scored(world, plans, now.number)
            return _Generation(plans, fitness, now.number + 1, now.calls + calls)

        fresh = self.first_notes(world.luck(-1))
        unranked = dict.fromkeys(notes, jnp.zeros(self.population, jnp.float32))
        start = _Generation(notes if self.shift else fresh, unranked, jnp.int32(0), jnp.int32(0))
        last = lax.while_loop(
            lambda now: self.model.can_afford(world, now.calls, self.generation_calls), next_generation, start
        )
        best = stack.read(last.plans[self.seat], _leaders(last.fitness[self.seat], 1)[0])
        return Decision(best[0], {seat: shifted(last.plans[seat], fresh[seat], 1) for seat in fresh}, last.calls)

    def _scored(self, world: World, plans: Populations, generation: Array) -> tuple[dict[int, Array], Array]:
        """Scores the plans.

        Each round of meetings pairs the populations off with a new offset, so all plans meet equally many.
        """
        places = jnp.arange(self.population)

        def meeting(index: Array, carry: tuple[dict[int, Array], Array]) -> tuple[dict[int, Array], Array]:
            fitness, calls = carry
            round_, ours = jnp.divmod(index, self.population)
            number = generation * max(self.meetings, 1) + round_
            offset = (quick_uniform(world.luck(number)) * self.population).astype(jnp.int32)
            members = {seat: ours if seat == self.seat else (ours + offset) % self.population for seat in plans}
            chosen = {seat: stack.read(plans[seat], member) for seat, member in members.items()}
            line = self.model.follow(world, self.model.begin(world, number), chosen, self.macro, self.steps)
            values, spent = fusion_barrier(self.model.worth(world, line))
            gains = {seat: jnp.where(places == member, values[seat], 0) for seat, member in members.items()}
            return {seat: fitness[seat] + gains[seat] for seat in plans}, calls + spent

        start = dict.fromkeys(plans, jnp.zeros(self.population, jnp.float32)), jnp.int32(0)
        return lax.fori_loop(0, self.population * max(self.meetings, 1), meeting, start)

    def _bred(self, world: World, seat: int, now: _Generation, key: Array) -> Array:
        """Returns the elites, and then their children."""
        plans, count = now.plans[seat], self.population - self.elites
        elites = fusion_barrier(plans[fusion_barrier(_leaders(now.fitness[seat], self.elites))])
        first, second = elites[(quick_uniform(key, (2, count)) * self.elites).astype(jnp.int32)]
        takes_second, mutates, fresh = (quick_uniform(nth_key(key, die), first.shape) for die in (1, 2, 3))
        children = jnp.where(takes_second < world.params["crossover"], second, first)
        if isinstance(self.sim.seats[seat].actions, Continuous):
            fresh = jnp.clip(children + _NUDGE * (2 * fresh - 1), 0, 1)
        return jnp.concatenate([elites, jnp.where(mutates < world.params["mutation"], fresh, children)])


def _leaders(fitness: Array, count: int) -> Array:
    """Returns the places of the fittest, the best first. A sort would keep XLA from compiling a game's loop whole."""
    places = jnp.arange(len(fitness))
    is_ahead = (fitness > fitness[:, None]) | ((fitness == fitness[:, None]) & (places < places[:, None]))
    ranks = fusion_barrier(is_ahead.sum(axis=1))
    return jnp.where(ranks == jnp.arange(count)[:, None], places, 0).sum(axis=1)
