"""Scripted players of tic-tac-toe. Each finds the squares that it likes and takes one of them at random."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.settings import probability
from neurogames.sims import Sim
from neurogames.sims.boards import bits
from neurogames.sims.boards.tictactoe import EVERYWHERE, LINES, Board, TicTacToe, has_line
from neurogames.types import Memory, Params, Rules, State


@dataclass(frozen=True)
class _Picker(Player):
    """Its params are the chance of a random move."""

    @property
    def lockstep(self) -> bool:
        return True

    @abstractmethod
    def liked(self, board: Board) -> Array: ...

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        whim, pick = quick_uniform(key, (2,))
        squares = jnp.where(whim < params, state.board.open, self.liked(state.board))
        return bits.number(bits.nth(squares, (pick * bits.size(squares)).astype(jnp.int32))), memory


def _gaps(own: Array, theirs: Array, marks: int) -> Array:
    """Returns the empty squares of the lines that hold this many of one side's marks and none of the other's."""
    squares = jnp.uint32(0)
    for line in LINES:
        squares |= jnp.where((bits.size(own & line) == marks) & (theirs & line == 0), line & ~own, jnp.uint32(0))
    return squares


@dataclass(frozen=True)
class RuleFollower(_Picker):
    def liked(self, board: Board) -> Array:
        wins, blocks = _gaps(board.mover, board.other, 2), _gaps(board.other, board.mover, 2)
        threats = _gaps(board.mover, board.other, 1)
        return jnp.where(wins, wins, jnp.where(blocks, blocks, jnp.where(threats, threats, board.open)))


_IN_BASE_THREE = np.array([int(f"{marks:b}", 3) for marks in range(EVERYWHERE + 1)], np.int32)


@cache
def _best_squares() -> np.ndarray:
    """Returns, by position in base three, the moves that keep the best result against any defence."""
    table = np.zeros(3**9, np.uint32)

    @cache
    def value(mover: int, other: int) -> int:
        if has_line(other):
            return -1
        values = {1 << n: -value(other, mover | 1 << n) for n in range(9) if not (mover | other) >> n & 1}
        best = max(values.values(), default=0)
        table[_IN_BASE_THREE[mover] + 2 * _IN_BASE_THREE[other]] = sum(bit for bit in values if values[bit] == best)
        return best

    value(0, 0)
    return table


@dataclass(frozen=True)
class Solver(_Picker):
    def liked(self, board: Board) -> Array:
        digits = jnp.asarray(_IN_BASE_THREE)
        return jnp.asarray(_best_squares())[digits[board.mover] + 2 * digits[board.other]]


@dataclass(frozen=True)
class Perfect(PlayerSpec):
    """Tic-tac-toe: any move that keeps the best result against perfect defence."""

    player: ClassVar[type[Player]] = Solver
    noise: float = probability(0.0, "chance of a random move")

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, TicTacToe)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(self.player(context.sim, context.seat), np.float32(self.noise))


@dataclass(frozen=True)
class RuleBased(Perfect):
    """Tic-tac-toe: Fogel's opponent wins, else blocks, else makes two in a line; now and then it slips."""

    player = RuleFollower
    noise: float = probability(0.1, "chance of a random move")
