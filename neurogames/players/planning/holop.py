"""T-HOLOP: tree search that halves boxes of action sequences, after Samothrakis and others (2014)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.players.planning.continuous import OverSequences
from neurogames.players.planning.model import World
from neurogames.players.planning.planner import Decision
from neurogames.sims.boards import stack
from neurogames.types import Memory


class _Boxes(NamedTuple):
    """A node's two halves are the nodes `halves` and the next; 0 in a leaf."""

    parent: Array
    halves: Array
    axis: Array  # along which it is cut
    visits: Array
    total: Array
    promise: Array  # the B-value: the most that any plan in the box is thought to be worth


class _Place(NamedTuple):
    node: Array
    depth: Array
    low: Array
    high: Array


class _BoxSearch(NamedTuple):
    boxes: _Boxes
    best: Array  # the plan with the highest value
    lowest: Array
    highest: Array
    calls: Array


@dataclass(frozen=True)
class BoxPlanner(OverSequences):
    """T-HOLOP: a tree of boxes over the space of plans, which halves the most promising box after each try.

    `params["exploration"]` scales the optimism, in units of the range of the values that it has seen. All tries have
    the same luck, and it plays the start of the best.
    """

    tries: int
    depth: int

    def decide(self, world: World, notes: Memory) -> Decision:
        def try_once(index: Array, search: _BoxSearch) -> _BoxSearch:
            key, place = world.luck(-1 - index), self._most_promising(search.boxes)
            point = place.low + (place.high - place.low) * quick_uniform(key, place.low.shape)
            value, spent = self._tried(world, point, jnp.int32(0))
            lowest, highest = jnp.minimum(search.lowest, value), jnp.maximum(search.highest, value)
            boxes = self._cut(world, search.boxes, place, 1 + 2 * index, nth_key(key, 1))
            boxes = self._backed_up(boxes, place, value, world.params["exploration"] * (highest - lowest))
            best = jnp.where(value > search.highest, point, search.best)
            return _BoxSearch(boxes, best, lowest, highest, search.calls + spent)

        zero, nil = jnp.int32(0), jnp.float32(0)
        blank = stack.filled(_Boxes(zero, zero, zero, nil, nil, nil + jnp.inf), 1 + 2 * self.tries)
        start = _BoxSearch(blank, jnp.full(self.size, nil + 0.5), nil + jnp.inf, nil - jnp.inf, zero)
        search = lax.fori_loop(0, self.tries, try_once, start)
        return Decision(search.best.reshape(self.shape)[0], notes, search.calls)

    def _most_promising(self, boxes: _Boxes) -> _Place:
        def down(place: _Place) -> _Place:
            halves, axis = stack.read((boxes.halves, boxes.axis), place.node)
            lower, upper = stack.read(boxes.promise, halves), stack.read(boxes.promise, halves + 1)
            is_upper = (upper > lower) | ((upper == lower) & (halves & 2 > 0))
            is_cut, middle = jnp.arange(self.size) == axis, (place.low + place.high) / 2
            low = jnp.where(is_cut & is_upper, middle, place.low)
            return _Place(halves + is_upper, place.depth + 1, low, jnp.where(is_cut & ~is_upper, middle, place.high))

        corner = jnp.zeros(self.size, jnp.float32)
        whole = _Place(jnp.int32(0), jnp.int32(0), corner, corner + 1)
        return lax.while_loop(lambda place: stack.read(boxes.halves, place.node) > 0, down, whole)

    def _cut(self, world: World, boxes: _Boxes, place: _Place, fresh: Array, key: Array) -> _Boxes:
        """Splits a box along a random axis.

        Each step of the plan is `params["decay"]` times as likely as the one before.
        """
        decay, parts = world.params["decay"], int(np.prod(self.shape[1:]))
        when, which = quick_uniform(key, (2,))
        step = jnp.log1p(-when * (1 - decay**self.horizon)) / jnp.log(decay)
        axis = jnp.minimum(step.astype(jnp.int32), self.horizon - 1) * parts + (which * parts).astype(jnp.int32)
        return boxes._replace(
            parent=stack.write(stack.write(boxes.parent, fresh, place.node), fresh + 1, place.node),
            halves=stack.write(boxes.halves, place.node, jnp.where(place.depth < self.depth, fresh, 0)),
            axis=stack.write(boxes.axis, place.node, axis),
        )

    def _backed_up(self, boxes: _Boxes, place: _Place, value: Array, scale: Array) -> _Boxes:
        """Backs a value up the tree.

        The number of tries is known in advance, so only the bounds along the path change.
        """

        def up(carry: tuple[Array, Array, Any]) -> tuple[Array, Array, Any]:
            node, depth, sums = carry
            (visits, total, _), halves = stack.read((sums, boxes.halves), node)
            visits, total = visits + 1, total + value
            optimism = jnp.sqrt(2 * np.log(self.tries) / visits) + self.size / 4 * jnp.exp2(-2 * depth / self.size)
            below = jnp.maximum(stack.read(sums[2], halves), stack.read(sums[2], halves + 1))
            promise = jnp.minimum(total / visits + scale * optimism, jnp.where(halves > 0, below, jnp.inf))
            return stack.read(boxes.parent, node), depth - 1, stack.write(sums, node, (visits, total, promise))

        start = place.node, place.depth, (boxes.visits, boxes.total, boxes.promise)
        _, _, (visits, total, promise) = lax.while_loop(lambda carry: carry[1] >= 0, up, start)
        return boxes._replace(visits=visits, total=total, promise=promise)
