"""Monte Carlo tree search, after Kocsis and Szepesvari (2006).

A node is a sequence of options, not a state: each simulation plays it out anew from the root. So one tree serves
games with luck and games without.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.players.genes import option_count, option_genes
from neurogames.players.planning.bandit import ucb1
from neurogames.players.planning.model import Line, World
from neurogames.players.planning.planner import Decision, Planner
from neurogames.sims.boards import stack
from neurogames.types import Memory

ROOT = NO_NODE = 0
"""The root is nobody's child or sibling."""
MOST_OPTIONS = 4096
_NOWHERE = -1


class Links(NamedTuple):
    """A node's children are a list, the latest first, so no room is kept for moves that are never tried."""

    parent: Array
    sibling: Array
    option: Array
    is_ours: Array  # whether the planner's seat chose the option


class Tree(NamedTuple):
    links: Links
    child: Array
    children: Array
    visits: Array
    total: Array  # of the values for the seat that chose the option


class _Search(NamedTuple):
    tree: Tree
    nodes: Array
    bounds: tuple[Array, Array]  # the lowest and the highest value so far, for the planner's seat
    simulations: Array
    calls: Array


class _Descent(NamedTuple):
    line: Line
    node: Array
    has_left: Array  # whether the last step took an option that is not in the tree
    option: Array
    is_ours: Array


@dataclass(frozen=True)
class TreeSearch(Planner):
    """`branching` is whose options make nodes: "both" seats' where they take turns, "ours", or "first", our first.

    All other actions are random. With "first" the options are tried in turn, and the best mean wins; otherwise
    `params["exploration"]` guides the search, and the most visits win. No line is longer than `horizon` steps.
    """

    branching: Literal["both", "ours", "first"]
    horizon: int
    simulations: int

    def decide(self, world: World, notes: Memory) -> Decision:
        def is_unfinished(search: _Search) -> Array:
            return (search.simulations < self.simulations) & self.model.can_afford(world, search.calls, 1)

        zero, nil = jnp.int32(0), jnp.float32(0)
        room = 1 + (min(self.simulations, MOST_OPTIONS) if self.branching == "first" else self.simulations)
        tree = stack.filled(Tree(Links(zero, zero, zero, jnp.bool_(True)), zero, zero, nil, nil), room)
        start = _Search(tree, zero + 1, (nil + jnp.inf, nil - jnp.inf), zero, zero)
        search = lax.while_loop(is_unfinished, lambda search: self._simulate(world, search), start)
        spread = search.bounds[1] - search.bounds[0] + 1e-9

        def validation(mean: Array, visits: Array) -> Array:
            return mean if self.branching == "first" else visits + 0.5 * (mean - search.bounds[0]) / spread

        option = stack.read(search.tree.links.option, _best_child(search.tree, zero + ROOT, validation))
        return Decision(option_genes(self.sim, self.seat, world.rules, world.state, option), notes, search.calls)

    def _simulate(self, world: World, search: _Search) -> _Search:
        most_steps = jnp.minimum(self.horizon, world.params["calls"] - search.calls)

        def goes_on(now: _Descent) -> Array:
            is_in_tree = ~now.has_left & ((now.node == ROOT) if self.branching == "first" else True)
            return is_in_tree & (now.line.steps < most_steps) & self.model.is_running(world, now.line)

        zero, no = jnp.int32(0), jnp.bool_(False)
        start = _Descent(self.model.begin(world, search.simulations), zero + ROOT, no, zero, no)
        end = lax.while_loop(goes_on, lambda now: self._descend(world, search, now), start)
        values, calls = self.model.worth(world, end.line, most_steps)
        ours, theirs = values[self.seat], values[1 - self.seat if self.branching == "both" else self.seat]
        # A line that the budget has cut short cannot be compared with the others.
        counts = (calls < most_steps) | (most_steps == self.horizon) | (search.simulations == 0)
        end = end._replace(has_left=end.has_left & counts)
        leaf = jnp.where(end.has_left, search.nodes, jnp.where(counts, end.node, _NOWHERE))
        tree = _backed_up(_with_child(search.tree, end, search.nodes), leaf, ours, theirs)
        bounds = jnp.minimum(search.bounds[0], ours), jnp.maximum(search.bounds[1], ours)
        return _Search(tree, search.nodes + end.has_left, bounds, search.simulations + 1, search.calls + calls)

    def _descend(self, world: World, search: _Search, now: _Descent) -> _Descent:
        """Descends one step: by an option that is not yet a child if there is one, else by the best child's."""
        sim, rules, state, tree = self.sim, world.rules, now.line.state, search.tree
        is_ours = sim.to_move(rules, state)[self.seat]
        choosers = {self.seat: is_ours} | ({1 - self.seat: ~is_ours} if self.branching == "both" else {})
        count = sum(jnp.where(chooses, option_count(sim, seat, rules, state), 0) for seat, chooses in choosers.items())
        tried, visits = stack.read((tree.children, tree.visits), now.node)
        is_new = tried < count
        exploration = world.params["exploration"] * jnp.maximum(search.bounds[1] - search.bounds[0], 1e-6)

        def validation(mean: Array, pulls: Array) -> Array:
            return -pulls if self.branching == "first" else ucb1(mean, pulls, visits, exploration)

        child = lax.cond(is_new | (count == 0), lambda: now.node, lambda: _best_child(tree, now.node, validation))
        first_tried = (quick_uniform(nth_key(world.luck(-1), now.node)) * count).astype(jnp.int32)
        option = jnp.where(is_new, first_tried + tried, stack.read(tree.links.option, child))
        genes = [self.model.at_random(now.line, seat) for seat in range(len(sim.seats))]
        for seat, chooses in choosers.items():
            genes[seat] = jnp.where(chooses, option_genes(sim, seat, rules, state, option), genes[seat])
        return _Descent(self.model.step(world, now.line, genes), child, is_new, option, is_ours)


def _best_child(tree: Tree, node: Array, validation: Any) -> Array:
    """Returns the child that is best by its mean and its visits."""

    def look(carry: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        child, best, highest = carry
        visits, total, sibling = stack.read((tree.visits, tree.total, tree.links.sibling), child)
        own = validation(total / visits, visits)
        return sibling, jnp.where(own > highest, child, best), jnp.where(own > highest, own, highest)

    first = stack.read(tree.child, node)
    return lax.while_loop(lambda carry: carry[0] != NO_NODE, look, (first, first, jnp.float32(-jnp.inf)))[1]


def _with_child(tree: Tree, end: _Descent, fresh: Array) -> Tree:
    """Adds the node `fresh` below the descent's last, if the descent left the tree."""
    latest, children = stack.read((tree.child, tree.children), end.node)
    # Otherwise the links go to the root, whose own are never read.
    links = stack.write(tree.links, fresh * end.has_left, Links(end.node, latest, end.option, end.is_ours))
    return tree._replace(
        links=links,
        child=stack.write(tree.child, end.node, jnp.where(end.has_left, fresh, latest)),
        children=stack.write(tree.children, end.node, children + end.has_left),
    )


def _backed_up(tree: Tree, leaf: Array, ours: Array, theirs: Array) -> Tree:
    def up(carry: tuple[Array, tuple[Array, Array]]) -> tuple[Array, tuple[Array, Array]]:
        node, sums = carry
        (visits, total), links = stack.read((sums, tree.links), node)
        sums = stack.write(sums, node, (visits + 1, total + jnp.where(links.is_ours, ours, theirs)))
        return jnp.where(node == ROOT, _NOWHERE, links.parent), sums

    _, (visits, total) = lax.while_loop(lambda carry: carry[0] != _NOWHERE, up, (leaf, (tree.visits, tree.total)))
    return tree._replace(visits=visits, total=total)
