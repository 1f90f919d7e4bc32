"""The campaign as a `Sim`."""

from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims.agenda import Agenda
from neurogames.sims.campaign import drawing, orders, senses
from neurogames.sims.campaign import state as game
from neurogames.sims.campaign.state import Rules, State
from neurogames.sims.contract import RUNNING, Discrete, Seat, Sim
from neurogames.sims.input_keys import Choice

ELECTION = 1
_ACTIONS = ("rest", *(f"{task}_{district}" for task in game.TASKS for district in game.DISTRICTS))


def _whole(luck: Array, low: int, beyond: int) -> Array:
    return low + (luck * (beyond - low)).astype(jnp.int32)


@dataclass(frozen=True)
class Campaign(Sim):
    """In a step, each side gives one member of its staff an order. The election pays 1 for a win, and -1 for a loss."""

    name: ClassVar[str] = "campaign"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "election")
    steps_per_second: ClassVar[float] = 1.5
    has_turns: ClassVar[bool] = True

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("party", Discrete(_ACTIONS), senses.NAMES),) * 2

    def side(self, seat: int) -> str:
        return ("yellow", "blue")[seat]

    def agenda(self, seat: int) -> Agenda:
        return senses.AGENDA

    def init(self, rules: Rules, key: Array) -> State:
        size, riches, patronage = quick_uniform(key, (3, len(game.DISTRICTS)))
        seats, wealth = _whole(size, game.FEWEST_SEATS, game.MOST_SEATS + 1), _whole(riches, 2, game.MOST_WEALTH + 1)
        share = jnp.asarray(game.PATRON_SHARES)[_whole(patronage, 0, len(game.PATRON_SHARES))]
        nothing = jnp.zeros((2, len(game.DISTRICTS)), jnp.int32)
        return State(
            seats=seats,
            wealth=wealth,
            patron=seats * game.VOTERS_A_SEAT * share // 100,
            purse=wealth,
            supporters=nothing,
            favour=nothing,
            dirt=nothing,
            funds=jnp.full(2, game.FIRST_FUNDS, jnp.int32),
            scandals=nothing[:, 0],
            staff=jnp.where(rules.swapped, game.HOMES[::-1], game.HOMES),
            last=nothing[:, 0],
            step=jnp.int32(0),
        )

    def legal(self, rules: Rules, state: State, seat: int) -> Array:
        return fusion_barrier(orders.legal(state, seat))

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        luck = quick_uniform(key, (2, 1 + len(game.DISTRICTS)))
        luck = jnp.where(rules.swapped, luck[::-1], luck)
        given = fusion_barrier(
            (jnp.stack(actions), _whole(luck[:, 0], *game.TURNOUTS), luck[:, 1:] < rules.leak_chance)
        )
        after = orders.carried_out(state, *given)
        seats = game.seat_lead(after)
        result = jnp.sign(jnp.where(seats == 0, game.vote_lead(after).sum(), seats)).astype(jnp.float32)
        result *= self.ending(rules, after) == ELECTION
        return after, (result, -result)

    def ending(self, rules: Rules, state: State) -> Array:
        return jnp.where(state.step >= game.TURNS * len(game.STAFF), ELECTION, RUNNING)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        return senses.features(state, seat)

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        return (1 - 2 * seat) * game.seat_lead(state) / state.seats.sum()

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the game's facts from the first seat's side."""
        patrons = ((state.favour[0] > state.favour[1]) & (state.patron > 0)).sum()
        return {"seat_lead": game.seat_lead(state), "patrons": patrons, "scandals": state.scandals[0]}

    def scene(self, rules: Rules, state: State) -> Scene:
        return drawing.draw(state)

    def scene_for(self, rules: Rules, state: State, seat: int) -> Scene:
        return drawing.draw(state, with_orders=True)

    def choices(self, rules: Rules, state: State, seat: int) -> list[Choice]:
        """Lists a person's moves: a click on a task, then one on a district."""
        paths = [(), *((task, place) for task in drawing.TASK_PLACES for place in drawing.DISTRICT_PLACES)]
        legal = super().choices(rules, state, seat)
        return [Choice(action, name.replace("_", " ").capitalize(), paths[action]) for action, name, _ in legal]
