"""Tree search over a portfolio's scripts, after Justesen and others (2014)."""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.players.planning.bandit import ucb1
from neurogames.players.planning.portfolio import DEFAULT, Decision, Field, PortfolioPlanner
from neurogames.sims.boards import stack


class _Tree(NamedTuple):
    """Node n has the children n * width + 1 to n * width + width."""

    visits: Array
    totals: Array  # of our leads
    calls: Array


@dataclass(frozen=True)
class ScriptTree(PortfolioPlanner):
    """UCT over `depth` rounds, in each of which we choose an assignment and then the enemy does.

    A node's first children have all units on one script, and the others are random mixtures.
    """

    depth: int
    width: int

    def _option(self, field: Field, node: Array) -> Array:
        """Returns the assignment that leads to a node."""
        place = (node - 1) % self.width
        mixture = (quick_uniform(nth_key(field.key, node), (self.sim.units,)) * self.scripts).astype(jnp.int32)
        return jnp.where(place < self.scripts, place, mixture)

    def decide(self, field: Field) -> Decision:
        usual = self.all_on(DEFAULT), self.all_on(field.enemy)

        def children(tree: _Tree, node: Array) -> tuple[Array, Array]:
            visits, totals = (lax.dynamic_slice_in_dim(row, node * self.width + 1, self.width) for row in tree[:2])
            return visits, totals / jnp.maximum(visits, 1)

        def simulate(tree: _Tree) -> _Tree:
            path, options, is_inside = [jnp.int32(0)], [], jnp.bool_(True)
            counts = [is_inside]
            for level in range(2 * self.depth):
                visits, means = children(tree, path[-1])
                results = ucb1(-means if level % 2 else means, visits, visits.sum(), field.params["exploration"])
                place = jnp.argmax(results).astype(jnp.int32)
                path.append(path[-1] * self.width + 1 + place)
                options.append(jnp.where(is_inside, self._option(field, path[-1]), usual[level % 2]))
                counts.append(is_inside)
                is_inside &= visits[place] > 0
            value, calls = self.playout(field, *(jnp.stack([*options[side::2], usual[side]]) for side in (0, 1)))
            visits, totals = tree.visits, tree.totals
            for node, is_counted in zip(path, counts, strict=True):
                visits = stack.write(visits, node, stack.read(visits, node) + is_counted)
                totals = stack.write(totals, node, stack.read(totals, node) + is_counted * value)
            return _Tree(visits, totals, tree.calls + calls)

        blank = jnp.zeros(tree_nodes(self.depth, self.width), jnp.float32)
        tree = lax.while_loop(
            lambda tree: self.can_afford(field, tree.calls) & (tree.visits[0] < field.params["calls"] // self.rounds),
            simulate,
            _Tree(blank, blank, jnp.int32(0)),
        )
        visits, means = children(tree, jnp.int32(0))
        return Decision(self._option(field, 1 + jnp.argmax(visits + means / 4).astype(jnp.int32)), tree.calls)


def tree_nodes(depth: int, width: int) -> int:
    return sum(width**level for level in range(2 * depth + 1))
