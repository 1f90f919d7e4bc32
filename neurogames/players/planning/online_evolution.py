"""Online Evolution, after Justesen, Mahlmann and Togelius (2016): a genome is one turn's actions."""

from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import quick_uniform
from neurogames.players.planning.model import Line, World
from neurogames.players.planning.turns import NO_ACTION, TurnPlanner
from neurogames.sims.boards import stack
from neurogames.sims.multi_action import Options
from neurogames.types import Numeric


@dataclass(frozen=True)
class TurnEvolver(TurnPlanner):
    """The worse half gives way to children of the better. A child is built as it is played, so it is legal."""

    population: int

    def planned(self, world: World) -> tuple[Array, Array]:
        root, survivors = self.model.begin(world, 0), self.population // 2
        children = self.population - survivors

        def generation(carry: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
            plans, values, calls = carry

            def born(place: Array, brood: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
                bred, worths, spent = brood
                plan, value, steps = self._child(world, root, plans[children:], world.luck(spent + 1))
                return stack.write(bred, place, plan), stack.write(worths, place, value), spent + steps

            # The first generation has no parents, so it is random play, and it fills every place.
            bred, values, calls = lax.fori_loop(0, jnp.where(calls == 0, self.population, children), born, carry)
            order = jnp.argsort(values[::-1], stable=True)  # Among equals, children survive.
            return bred[::-1][order], values[::-1][order], calls

        def can_afford(carry: tuple[Array, Array, Array]) -> Array:
            return self.model.can_afford(world, carry[2], children * self.sim.longest_turn)

        start = stack.filled(self.no_plan(), self.population), jnp.zeros(self.population, jnp.float32), jnp.int32(0)
        plans, _, calls = lax.while_loop(can_afford, generation, start)
        return plans[-1], calls

    def _child(self, world: World, root: Line, survivors: Array, key: Array) -> tuple[Array, Array, Array]:
        """Returns a child's plan, its value, and the calls that it took."""
        longest, luck = self.sim.longest_turn, quick_uniform(key, (2 + self.sim.longest_turn, 3))
        first = _whole(luck[-1, 0], len(survivors))
        second = (first + 1 + _whole(luck[-1, 1], len(survivors) - 1)) % len(survivors)
        parents = jnp.stack([jnp.append(stack.read(survivors, one), NO_ACTION) for one in (first, second)], axis=1)
        mutates, follows_up = luck[-2, 0] < world.params["mutation"], luck[-2, 1] < world.params["follow_up"]
        mutated = jnp.where(mutates, _whole(luck[-2, 2], longest), longest)

        def next_action(carry: tuple[Line, Array, Options]) -> tuple[Line, Array, Options]:
            line, plan, earlier = carry
            place, options = line.steps, self.sim.options(world.rules, line.state)
            coin, pick, _ = stack.read(luck, place)
            genes = lax.dynamic_slice_in_dim(parents, place, 2)
            inherited = _first_legal(options, jnp.where(coin < 0.5, genes, genes[:, ::-1]).ravel())
            action = jnp.where(place == mutated, NO_ACTION, inherited)
            opened = follows_up & (place == mutated + 1)
            action = lax.cond(opened, lambda: _drawn(options.without(earlier), pick, action), lambda: action)
            action = lax.cond(action == NO_ACTION, lambda: _drawn(options, pick, action), lambda: action)
            return self.model.advanced(world, line, (action, action)), stack.write(plan, place, action), options

        start = root, self.no_plan(), self.sim.options(world.rules, root.state)
        line, plan, _ = lax.while_loop(lambda carry: self.goes_on(world, carry[0]), next_action, start)
        return plan, self.value(world, line), line.steps


def _whole(luck: Array, beyond: Numeric) -> Array:
    return (luck * beyond).astype(jnp.int32)


def _drawn(options: Options, luck: Array, otherwise: Array) -> Array:
    return jnp.where(options.size() > 0, options.nth(_whole(luck, options.size())), otherwise)


def _first_legal(options: Options, actions: Array) -> Array:
    found = jnp.int32(NO_ACTION)
    for action in actions[::-1]:
        found = jnp.where(options.has(action), action, found)
    return found
