"""What planners share that give each unit of a skirmish a script from a portfolio, and judge by short playouts.

An assignment is each unit's place in the portfolio.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.players.contract import Player
from neurogames.players.scripted.skirmish import Script, Scripted
from neurogames.sims import RUNNING
from neurogames.sims.boards import stack
from neurogames.sims.skirmish import Rules, Skirmish, State, senses
from neurogames.sims.skirmish.state import Squad
from neurogames.types import Params

DEFAULT = 0
"""The place of the script that plays wherever nothing else is planned."""
_REMEMBERED = 0.9
"""The share of a script's misses that still counts a round later."""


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

    def start(self, params: Params, key: Array) -> _Watch:
        blank = Squad(*[jnp.zeros(self.sim.units, jnp.int32)] * len(Squad._fields))
        misses = jnp.zeros(len(params["scripts"].attack), jnp.float32)
        return _Watch(State((blank, blank), jnp.int32(0)), misses, jnp.float32(0))

    def model_calls(self, memory: _Watch) -> Array:
        return memory.calls

    @abstractmethod
    def decide(self, field: Field) -> Decision: ...

    def act(self, params: Params, memory: _Watch, rules: Rules, state: State, key: Array) -> tuple[Array, _Watch]:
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
        """Returns, for each script, the enemy's units that went elsewhere or attacked another than it would have."""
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
        """Returns whether the budget covers so many playouts.

        Among games side by side, one that has ended is still asked to decide. Its playouts would spend nothing.
        """
        is_running = self.sim.ending(field.rules, field.state) == RUNNING
        return is_running & (calls + playouts * self.rounds <= field.params["calls"])

    def playout(self, field: Field, ours: Array, theirs: Array) -> tuple[Array, Array]:
        """Returns the LTD2 lead that two plans lead to, and the rounds played.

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
