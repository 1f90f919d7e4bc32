"""Takes the single action that leads to the best state, in a game with several actions a turn."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.encodings import Encoding
from neurogames.keys import nth_key, quick_uniform
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.search.negamax import WIN, short_of_a_result
from neurogames.sims import Sim
from neurogames.sims.multi_action import MultiActionGame
from neurogames.types import Params, Rules, State


class Best(NamedTuple):
    """The best offer so far. Among equals each is as likely, so that a side with nothing to gain roams."""

    item: Array
    value: Array
    luck: Array

    @classmethod
    def of(cls, fallback: Array) -> Self:
        return cls(fallback, jnp.float32(-jnp.inf), jnp.float32(1))

    def offered(self, item: Array, value: Array, key: Array) -> Self:
        luck = quick_uniform(key)
        is_better = (value > self.value) | ((value == self.value) & (luck > self.luck))
        return jax.tree.map(lambda new, old: jnp.where(is_better, new, old), type(self)(item, value, luck), self)


@dataclass(frozen=True)
class Greedy(Player):
    """Judges by the network, or without one by the game's heuristic. Its memory is the number of actions tried."""

    sim: MultiActionGame
    encoding: Encoding | None = None

    @property
    def is_slow(self) -> bool:
        return True

    def start(self, params: Params, key: Array) -> Array:
        return jnp.float32(0)

    def model_calls(self, memory: Array) -> Array:
        return memory

    def value(self, params: Params, rules: Rules, state: State) -> Array:
        if self.encoding is None:
            return self.sim.heuristic(rules, state, self.seat)
        features = self.sim.observe(rules, state, self.seat)
        return short_of_a_result(self.encoding.apply(params, self.encoding.start(params), features)[0][0])

    def act(self, params: Params, memory: Array, rules: Rules, state: State, key: Array) -> tuple[Array, Array]:
        state = self.sim.determinize(rules, state, self.seat, key)
        options, dice = self.sim.options(rules, state), jax.random.fold_in(key, 0)

        def tried(number: Array, best: Best) -> Best:
            action = options.nth(number)
            after, rewards = self.sim.advance(rules, state, (action, action), dice)
            value = 2 * WIN * rewards[self.seat] + self.value(params, rules, after)
            return best.offered(action, value, nth_key(dice, number + 1))

        best = lax.fori_loop(0, options.size(), tried, Best.of(jnp.int32(self.sim.end_turn)))
        return best.item, memory + options.size()


@dataclass(frozen=True)
class GreedyAction(PlayerSpec):
    """Tactics: takes the one action that does most for the game's heuristic, again and again."""

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, MultiActionGame)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        assert isinstance(sim, MultiActionGame)
        return Agent(Greedy(sim, seat))
