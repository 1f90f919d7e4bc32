"""A planner's forward model: the lines of play that it simulates with its own random numbers, and their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import nth_key, quick_uniform
from neurogames.players.contract import Player
from neurogames.players.genes import action_of, gene_shape
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.greedy import Greedy
from neurogames.players.search.negamax import refuse_hidden_state
from neurogames.runtime import predication
from neurogames.sims import RUNNING, Sim
from neurogames.sims.boards import stack
from neurogames.sims.boards.turn_tree import TurnTree
from neurogames.types import Memory, Params, Rules, State

_KEYS_A_STEP = 16


class Line(NamedTuple):
    state: State
    totals: tuple[Array, ...]  # each seat's discounted rewards
    weight: Array  # of the next reward
    steps: Array  # each is one call of the model
    key: Array


class World(NamedTuple):
    """What all the lines of one decision start from."""

    params: dict[str, Any]  # the planner's, with `discount` and each seat's `evaluators`
    rules: Rules
    state: State
    key: Array

    def luck(self, number: Array | int) -> Array:
        """Returns a key for each number. It comes from the planner's own random stream, never the game's."""
        data = jax.random.key_data(self.key) + jnp.array([1, 0], jnp.uint32) * jnp.int32(number).astype(jnp.uint32)
        return jax.random.wrap_key_data(data, impl=jax.random.key_impl(self.key))


@dataclass(frozen=True)
class Model:
    """A line ends with `rollout` steps by the `evaluators`, one a seat, and then with a guess at what is to come.

    The guess is the evaluator's if it judges positions, else the game's heuristic if `guesses`. With `guidance`, so
    much of the heuristic is also added to every step's reward.
    """

    sim: Sim
    seat: int
    evaluators: tuple[Player, ...]
    rollout: int = 0
    guesses: bool = True
    guidance: float = 0.0

    def __post_init__(self) -> None:
        refuse_hidden_state(self.sim)

    def begin(self, world: World, number: Array | int) -> Line:
        """Starts a line. Lines of the same number have common random numbers."""
        key = world.luck(number)
        state = self.sim.determinize(world.rules, world.state, self.seat, nth_key(key, _KEYS_A_STEP - 1))
        return Line(state, (jnp.float32(0),) * len(self.sim.seats), jnp.float32(1), jnp.int32(0), key)

    def is_running(self, world: World, line: Line) -> Array:
        return self.sim.ending(world.rules, line.state) == RUNNING

    def can_afford(self, world: World, spent: Array, more: int) -> Array:
        """Returns whether the budget covers `more` calls.

        Among games side by side, one that has ended is still asked to decide. Its lines would spend nothing.
        """
        return (spent + more <= world.params["calls"]) & (self.sim.ending(world.rules, world.state) == RUNNING)

    def _key(self, line: Line, die: int) -> Array:
        return nth_key(line.key, (line.steps + 1) * _KEYS_A_STEP + die)

    def at_random(self, line: Line, seat: int) -> Array:
        """Returns genes for the seat's next action."""
        return quick_uniform(self._key(line, 1 + seat), gene_shape(self.sim, seat))

    def advanced(self, world: World, line: Line, actions: Sequence[Array]) -> Line:
        state, rewards = self.sim.advance(world.rules, line.state, tuple(actions), self._key(line, 0))
        gains = [reward.sum() for reward in rewards]
        if self.guidance:
            gains[self.seat] += self.guidance * self.sim.heuristic(world.rules, state, self.seat)
        totals = tuple(total + line.weight * gain for total, gain in zip(line.totals, gains, strict=True))
        return Line(state, totals, line.weight * world.params["discount"], line.steps + 1, line.key)

    def step(self, world: World, line: Line, genes: Sequence[Array]) -> Line:
        """Plays one step of a line. `genes` has those of each seat."""
        actions = [action_of(self.sim, seat, world.rules, line.state, own) for seat, own in enumerate(genes)]
        return self.advanced(world, line, actions)

    def follow(self, world: World, line: Line, plans: dict[int, Array], macro: int, steps: int) -> Line:
        """Seats with a plan take each of its entries for `macro` turns of theirs. The others act at random."""

        def next_step(carry: tuple[Line, dict[int, Array]]) -> tuple[Line, dict[int, Array]]:
            line, turns = carry
            genes = [
                stack.read(plans[seat], turns[seat] // macro) if seat in plans else self.at_random(line, seat)
                for seat in range(len(self.sim.seats))
            ]
            to_move = self.sim.to_move(world.rules, line.state)
            return self.step(world, line, genes), {seat: taken + to_move[seat] for seat, taken in turns.items()}

        start = line, dict.fromkeys(plans, jnp.int32(0))
        return lax.while_loop(lambda now: (now[0].steps < steps) & self.is_running(world, now[0]), next_step, start)[0]

    def worth(self, world: World, line: Line, most_steps: Array | int | None = None) -> tuple[tuple[Array, ...], Array]:
        """Returns the line's value for each seat, and the calls that it has taken in all."""
        if self.rollout:
            last = line.steps + self.rollout
            line = self._rolled_out(world, line, last if most_steps is None else jnp.minimum(last, most_steps))
        values = (total + line.weight * self._guess(world, line, seat) for seat, total in enumerate(line.totals))
        return tuple(jnp.where(jnp.isnan(value), jnp.finfo(jnp.float32).min, value) for value in values), line.steps

    def _rolled_out(self, world: World, line: Line, last: Array) -> Line:
        seated = list(zip(self.evaluators, world.params["evaluators"], strict=True))

        def next_step(carry: tuple[Line, Any]) -> tuple[Line, Any]:
            line, memories = carry
            to_move, turns = self.sim.to_move(world.rules, line.state), []
            for seat, ((player, params), memory) in enumerate(zip(seated, memories, strict=True)):

                def act(memory: Memory, player: Player = player, params: Params = params, seat: int = seat) -> Memory:
                    return player.act(params, memory, world.rules, line.state, self._key(line, 1 + seat))

                idle = self.sim.seats[seat].idle_action()
                turns.append(predication.cond(to_move[seat], act, lambda kept, idle=idle: (idle, kept), memory))
            actions, memories = zip(*turns, strict=True)
            return self.advanced(world, line, actions), memories

        start = line, tuple(player.start(params, line.key) for player, params in seated)
        return lax.while_loop(lambda now: (now[0].steps < last) & self.is_running(world, now[0]), next_step, start)[0]

    def _guess(self, world: World, line: Line, seat: int) -> Array:
        evaluator, params = self.evaluators[self.seat], world.params["evaluators"][self.seat]
        if isinstance(evaluator, Greedy):
            value = evaluator.value(params, world.rules, line.state)
        elif isinstance(evaluator, Searcher):
            judge, tree = evaluator.judge, evaluator.tree
            root, leaf = (evaluator.board(world.rules, state, line.key) for state in (world.state, line.state))
            colour = jnp.int32(self.seat) if isinstance(tree, TurnTree) else self.seat ^ world.rules.first_seat
            value, _ = judge.value(judge.facing(params, root), judge.start(params), tree, leaf, colour)
        else:
            return self.sim.heuristic(world.rules, line.state, seat) if self.guesses else jnp.float32(0)
        below_a_win = jnp.where(self.is_running(world, line), value / (1 + abs(value)), 0.0)
        return below_a_win if seat == self.seat else -below_a_win
