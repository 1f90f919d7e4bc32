"""Planners that give each unit of a skirmish one script from a portfolio, and judge by short playouts.

Portfolio Greedy Search is after Churchill and Buro (2013), the tree search after Justesen and others (2014), and
Portfolio Online Evolution after Wang and others (2016). An assignment is each unit's place in the portfolio.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.players.contract import Player
from neurogames.players.planning.bandit import ucb1
from neurogames.players.skirmish import Script, Scripted
from neurogames.sims import RUNNING
from neurogames.sims.boards import stack
from neurogames.sims.skirmish import Rules, Skirmish, State, senses
from neurogames.sims.skirmish.state import Squad

DEFAULT = 0
"""The place of the script that plays wherever nothing else is planned."""
_REMEMBERED = 0.9
"""The share of a script's misses that still counts a round later."""
_WIDEST_GROUP = 200
"""Pixels around the unit at its centre."""
_FAR_AWAY = 2**30


class Field(NamedTuple):
    """What all the playouts of one decision start from."""

    params: dict[str, Any]  # with `calls`, and `scripts`: a Script of arrays, the portfolio and then any suspects
    rules: Rules
    state: State
    key: Array
    enemy: Array  # the place of the script that the enemy is taken to play


class Decision(NamedTuple):
    assignment: Array  # for this round
    calls: Array


class _Watch(NamedTuple):
    state: State  # of the last round
    misses: Array  # [scripts]: the enemy's units that each has mispredicted lately
    calls: Array


@dataclass(frozen=True)
class PortfolioPlanner(Player):
    """Decides anew in every round. It takes the enemy for whichever script has best predicted the last rounds."""

    sim: Skirmish
    rounds: int  # of a playout
    scripts: int  # in the portfolio
    watches: bool  # if not, it expects the default

    @property
    def is_slow(self) -> bool:
        return True

    def start(self, params: Any, key: Array) -> _Watch:
        blank = Squad(*[jnp.zeros(self.sim.units, jnp.int32)] * len(Squad._fields))
        misses = jnp.zeros(len(params["scripts"].attack), jnp.float32)
        return _Watch(State((blank, blank), jnp.int32(0)), misses, jnp.float32(0))

    def model_calls(self, memory: _Watch) -> Array:
        return memory.calls

    @abstractmethod
    def decide(self, field: Field) -> Decision: ...

    def act(self, params: Any, memory: _Watch, rules: Rules, state: State, key: Array) -> tuple[Array, _Watch]:
        # The next round's key is this one's plus one, so the search needs a key that lies far from both.
        field = Field(params, rules, state, jax.random.fold_in(key, 0), jnp.int32(DEFAULT))
        misses, watching = memory.misses, 0
        if self.watches:
            misses, watching = _REMEMBERED * misses + self._misses(field, memory.state), len(misses)
            left = params | {"calls": params["calls"] - watching}
            field = field._replace(params=left, enemy=jnp.argmin(misses).astype(jnp.int32))
        chosen, calls = self.decide(field)
        orders = self._orders(field, state, self.seat, chosen)
        return orders, _Watch(state, misses, memory.calls + calls + watching)

    def _misses(self, field: Field, before: State) -> Array:
        """For each script, the enemy's units that went elsewhere or attacked another than it would have."""
        enemy, idle = 1 - self.seat, self.sim.seats[self.seat].idle_action()

        def missed(script: Array) -> Array:
            orders = self._orders(field, before, enemy, self.all_on(script))
            after, _ = self.sim.advance(field.rules, before, (orders, idle) if self.seat else (idle, orders), field.key)
            guess, truth = after.squads[enemy], field.state.squads[enemy]
            is_wrong = (guess.x != truth.x) | (guess.y != truth.y) | (guess.target != truth.target)
            return (is_wrong & before.squads[enemy].stands).sum()

        return lax.map(missed, jnp.arange(len(field.params["scripts"].attack)))

    def _orders(self, field: Field, state: State, seat: int, assignment: Array) -> Array:
        script = Script(*(senses.of(column, assignment) for column in field.params["scripts"]))
        return Scripted(self.sim, seat).act(script, (), field.rules, state, field.key)[0]

    def all_on(self, script: Array | int) -> Array:
        return jnp.full(self.sim.units, script, jnp.int32)

    def can_afford(self, field: Field, calls: Array, playouts: int = 1) -> Array:
        """Among games side by side, one that has ended is still asked to decide. Its playouts would spend nothing."""
        is_running = self.sim.ending(field.rules, field.state) == RUNNING
        return is_running & (calls + playouts * self.rounds <= field.params["calls"])

    def playout(self, field: Field, ours: Array, theirs: Array) -> tuple[Array, Array]:
        """The LTD2 lead that two plans lead to, and the rounds played.

        A plan is an assignment for each of some rounds, and its last one holds from then on.
        """

        def next_round(now: tuple[State, Array]) -> tuple[State, Array]:
            state, played = now
            plans = (ours, theirs) if self.seat == 0 else (theirs, ours)
            orders = (
                self._orders(field, state, seat, stack.read(plan, jnp.minimum(played, len(plan) - 1)))
                for seat, plan in enumerate(plans)
            )
            return self.sim.advance(field.rules, state, tuple(orders), field.key)[0], played + 1

        def goes_on(now: tuple[State, Array]) -> Array:
            return (now[1] < self.rounds) & (self.sim.ending(field.rules, now[0]) == RUNNING)

        state, played = lax.while_loop(goes_on, next_round, (field.state, jnp.int32(0)))
        return self.sim.heuristic(field.rules, state, self.seat), played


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
        """Rows of side, unit (or -1 for all), script, and whether a new search for that side starts with it."""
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
        """Single genes are drawn anew, or else the units near one of them get one script for one step."""
        chance, pick = quick_uniform(key, (2, *plan.shape))
        scattered = jnp.where(chance < field.params["mutation"], (pick * self.scripts).astype(jnp.int32), plan)
        kind, step, script, radius = quick_uniform(nth_key(key, _FAR_AWAY), (4,))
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
        """The assignment that leads to a node."""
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
                merits = ucb1(-means if level % 2 else means, visits, visits.sum(), field.params["exploration"])
                place = jnp.argmax(merits).astype(jnp.int32)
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
