"""Seats a player that was written for a user's game for two, and so expects that game's own rules and seats."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from jax import Array

from neurogames.players.contract import Agent, Player
from neurogames.runtime import predication
from neurogames.sims.outside.both_seats import BothSeats, Seating
from neurogames.types import Memory, Params, State


@dataclass(frozen=True)
class EitherSeat(Player):
    """It has the player, its params and its memory once for each of the game's own seats."""

    players: tuple[Player, Player]

    @property
    def is_slow(self) -> bool:
        return self.players[0].is_slow

    @property
    def learns(self) -> bool:
        return self.players[0].learns

    def learned(self, params: Params, memory: Memory) -> Params:
        return tuple(player.learned(*own) for player, *own in zip(self.players, params, memory, strict=True))

    def start(self, params: Params, key: Array) -> Memory:
        return tuple(player.start(own, key) for player, own in zip(self.players, params, strict=True))

    def model_calls(self, memory: Memory) -> Array | None:
        first, second = (player.model_calls(own) for player, own in zip(self.players, memory, strict=True))
        return None if first is None or second is None else first + second

    def act(self, params: Params, memory: Memory, rules: Seating, state: State, key: Array) -> tuple[Array, Memory]:
        def act_in(seat: int) -> tuple[Array, Memory]:
            action, remembered = self.players[seat].act(params[seat], memory[seat], rules.game, state, key)
            return action, (memory[0], remembered) if seat else (remembered, memory[1])

        return predication.cond(rules.swapped, partial(act_in, 1 - self.seat), partial(act_in, self.seat))


def in_either_seat(sim: BothSeats, seat: int, agent_for: Callable[[int], Agent]) -> Agent:
    """Returns an agent that plays whichever seat the level gives it.

    `agent_for` makes the player for a seat of `sim.game`.
    """
    first, second = agent_for(0), agent_for(1)
    return Agent(EitherSeat(sim, seat, (first.player, second.player)), (first.params, second.params))
