"""Planners of one whole turn, in a game with several actions a turn. They do not look at the reply."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.players.contract import Player
from neurogames.players.planning.model import Line, Model, World
from neurogames.players.search.greedy import Best
from neurogames.sims.boards import stack
from neurogames.sims.multi_action import MultiActionGame
from neurogames.types import Params, Rules, State

NO_ACTION = -1
"""Fills a plan that ends its turn early."""
_TABLE_BITS = 14


class _Intent(NamedTuple):
    plan: Array  # what is left of it
    turn: Array
    calls: Array


@dataclass(frozen=True)
class TurnPlanner(Player):
    """Plans with at most `params["calls"]` calls when its turn begins, and again only if it is put off its plan."""

    sim: MultiActionGame
    model: Model

    @property
    def is_slow(self) -> bool:
        return True

    @abstractmethod
    def planned(self, world: World) -> tuple[Array, Array]:
        """Returns the turn's actions, and the calls that it took to find them."""

    def no_plan(self) -> Array:
        return jnp.full(self.sim.longest_turn, NO_ACTION, jnp.int32)

    def goes_on(self, world: World, line: Line) -> Array:
        return self.sim.to_move(world.rules, line.state)[self.seat] & self.model.is_running(world, line)

    def value(self, world: World, line: Line) -> Array:
        return self.model.worth(world, line)[0][self.seat]

    def start(self, params: Params, key: Array) -> _Intent:
        return _Intent(self.no_plan(), jnp.int32(0), jnp.float32(0))

    def model_calls(self, memory: _Intent) -> Array:
        return memory.calls

    def act(self, params: Params, memory: _Intent, rules: Rules, state: State, key: Array) -> tuple[Array, _Intent]:
        turn, world = self.sim.turn(rules, state), World(params, rules, state, jax.random.fold_in(key, 0))
        holds = (turn == memory.turn) & self.sim.options(rules, state).has(memory.plan[0])
        plan, calls = lax.cond(holds, lambda: (memory.plan, jnp.int32(0)), lambda: self.planned(world))
        return plan[0], _Intent(jnp.append(plan[1:], NO_ACTION), turn, memory.calls + calls)


class _Walk(NamedTuple):
    level: Array
    lines: Line  # for each level
    waiting: Array  # [levels, options]: the value of each child that is still to be visited, else -inf
    path: Array
    seen: Array  # digests of states, each in the place that its highest bits give
    best: Best
    calls: Array


@dataclass(frozen=True)
class DepthFirst(TurnPlanner):
    """Visits the most promising action first, so its first turn is the greedy one. It expands no state twice."""

    def planned(self, world: World) -> tuple[Array, Array]:
        levels, zero = self.sim.longest_turn, jnp.int32(0)
        root = self.model.begin(world, 0)
        waiting = jnp.full((levels, len(self.sim.seats[self.seat].actions.names)), -jnp.inf, jnp.float32)
        best, seen = Best.of(self.no_plan().at[0].set(self.sim.end_turn)), jnp.zeros(2**_TABLE_BITS, jnp.uint32)
        start = _Walk(zero - 1, stack.filled(root, levels), waiting, self.no_plan(), seen, best, zero), root

        def visit(carry: tuple[_Walk, Line]) -> tuple[_Walk, Line]:
            return self._next(world, self._expanded(world, *carry))

        def is_unfinished(carry: tuple[_Walk, Line]) -> Array:
            return ((carry[0].level >= 0) | (carry[0].calls == 0)) & self.model.can_afford(world, carry[0].calls, 1)

        walk, _ = lax.while_loop(is_unfinished, visit, start)
        return walk.best.item, jnp.minimum(walk.calls, world.params["calls"])

    def _expanded(self, world: World, walk: _Walk, line: Line) -> _Walk:
        """Goes one level down, and tries every action of `line`.

        Those that end the turn are candidates for the best.
        """
        level, options, digest = walk.level + 1, self.sim.options(world.rules, line.state), _digest(line.state)
        place = digest >> (32 - _TABLE_BITS)
        is_new = stack.read(walk.seen, place) != digest
        tries = is_new * jnp.minimum(options.size(), world.params["calls"] - walk.calls)
        places = np.arange(self.sim.longest_turn)

        def tried(number: Array, carry: tuple[Array, Best]) -> tuple[Array, Best]:
            values, best = carry
            action = options.nth(number)
            child = self.model.advanced(world, line, (action, action))
            value, goes_on = self.value(world, child), self.goes_on(world, child)
            plan = jnp.where(places < level, walk.path, jnp.where(places == level, action, NO_ACTION))
            best = best.offered(plan, jnp.where(goes_on, -jnp.inf, value), world.luck(walk.calls + number + 1))
            return stack.write(values, number, jnp.where(goes_on, value, -jnp.inf)), best

        values, best = lax.fori_loop(0, tries, tried, (jnp.full_like(walk.waiting[0], -jnp.inf), walk.best))
        lines, waiting = stack.write((walk.lines, walk.waiting), level, (line, values))
        return _Walk(level, lines, waiting, walk.path, stack.write(walk.seen, place, digest), best, walk.calls + tries)

    def _next(self, world: World, walk: _Walk) -> tuple[_Walk, Line]:
        """Returns the best child that is waiting at the deepest level that has one.

        With none, the level is negative.
        """

        def is_spent(level: Array) -> Array:
            return (level >= 0) & (stack.read(walk.waiting, jnp.maximum(level, 0)).max() == -jnp.inf)

        level = lax.while_loop(is_spent, lambda level: level - 1, walk.level)
        here = jnp.maximum(level, 0)
        line, values = stack.read((walk.lines, walk.waiting), here)
        luck = quick_uniform(nth_key(world.luck(-1), walk.calls), values.shape)
        options = self.sim.options(world.rules, line.state)
        number = jnp.minimum(jnp.where(values == values.max(), luck, -1).argmax(), options.size() - 1)
        action = options.nth(number)
        waiting, path = stack.write((walk.waiting, walk.path), here, (values.at[number].set(-jnp.inf), action))
        walk = walk._replace(level=level, waiting=waiting, path=path, calls=walk.calls + 1)
        return walk, self.model.advanced(world, line, (action, action))


def _digest(state: State) -> Array:
    """Returns a 32-bit hash of a state of whole numbers; never 0."""
    words = jnp.concatenate([jnp.ravel(leaf).astype(jnp.uint32) for leaf in jax.tree.leaves(state)])
    return (words * np.random.default_rng(0).integers(2**32, size=len(words), dtype=np.uint32)).sum() | 1
