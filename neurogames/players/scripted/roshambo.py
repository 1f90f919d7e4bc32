"""Players of rock-paper-scissors with habits that can be found out."""

from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, quote
from neurogames.keys import quick_uniform
from neurogames.players.choosing import draw
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.one_of import one_of
from neurogames.settings import probability, setting
from neurogames.sims import Sim
from neurogames.sims.boards import stack
from neurogames.sims.roshambo import MOVES, NO_MOVE, Roshambo, State
from neurogames.types import Memory, Params, Rules

_LETTERS, _LONGEST_PATTERN = "rps", 64


@dataclass(frozen=True)
class _Habit(Player):
    @property
    def lockstep(self) -> bool:
        return True


@dataclass(frozen=True)
class _Cycler(_Habit):
    """Its params are its moves, and its memory where among them it began."""

    def start(self, params: Params, key: Array) -> Array:
        return (quick_uniform(key) * len(params)).astype(jnp.int32)

    def act(self, params: Params, memory: Array, rules: Rules, state: State, key: Array) -> tuple[Array, Array]:
        return stack.read(params, (memory + state.round) % len(params)), memory


@dataclass(frozen=True)
class _Copier(_Habit):
    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        last = state.moves[1 - self.seat, 0]
        at_random = (quick_uniform(key) * len(MOVES)).astype(jnp.int32)
        return jnp.where(last == NO_MOVE, at_random, (last + params) % len(MOVES)), memory


@dataclass(frozen=True)
class _Drawer(_Habit):
    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        return draw(params, quick_uniform(key)), memory


@dataclass(frozen=True)
class ForRoshambo(PlayerSpec):
    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Roshambo)


@dataclass(frozen=True)
class Cycle(ForRoshambo):
    """Roshambo: repeats a pattern of moves, from a random place in it."""

    pattern: str = setting(_LETTERS, "the moves' first letters")

    def build(self, context: PlayerContext) -> Agent:
        letters = self.pattern.lower()
        if not 0 < len(letters) <= _LONGEST_PATTERN or set(letters) - set(_LETTERS):
            raise UserError(f"cycle:pattern must be 1 to {_LONGEST_PATTERN} of r, p and s, not {quote(self.pattern)}.")
        return Agent(_Cycler(context.sim, context.seat), np.array([*map(_LETTERS.index, letters)], np.int32))


@dataclass(frozen=True)
class Copycat(ForRoshambo):
    """Roshambo: plays its opponent's last move."""

    shift: int = setting(0, "1 plays what beats that move instead, and 2 what loses to it", low=0, high=2)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(_Copier(context.sim, context.seat), np.int32(self.shift))


@dataclass(frozen=True)
class Biased(ForRoshambo):
    """Roshambo: plays at random, but too fond of rock."""

    rock: float = probability(0.6, "the chance of rock")

    def build(self, context: PlayerContext) -> Agent:
        return Agent(
            _Drawer(context.sim, context.seat), np.array([2 * self.rock, 1 - self.rock, 1 - self.rock], np.float32)
        )


@dataclass(frozen=True)
class Mixed(ForRoshambo):
    """Roshambo: in each game one of three cycles, the three copycats, or `biased`."""

    mixes = ("cycle", "copycat", "biased")

    def build(self, context: PlayerContext) -> Agent:
        cycles = [Cycle(pattern).build(context) for pattern in ("rps", "rsp", "rrppss")]
        copycats = [Copycat(shift).build(context) for shift in range(len(MOVES))]
        return one_of([*cycles, *copycats, Biased().build(context)])
