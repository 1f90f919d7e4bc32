"""What a search asks about the positions where it stops."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.encodings import Encoding
from neurogames.encodings.contract import PAWN_STEEPNESS
from neurogames.encodings.sums import weighted_sum
from neurogames.sims.boards import BoardGame
from neurogames.types import Board, Memory, Params


class ValueFunction(ABC):
    """Values positions. A frozen dataclass, like a player; its numbers are the player's params."""

    tie_margin: ClassVar[float] = 0.0
    """If above zero, moves whose values are equal are chosen among at random. Less than any real difference."""
    sees_one_ply: ClassVar[bool] = False
    """Whether its values only rank the moves from one position, and so mislead a deeper search."""

    @property
    def counts_material(self) -> bool:
        """Whether a value of 1 stands for a lead of one pawn, so that a search can prune by margins."""
        return False

    def start(self, params: Params) -> Memory:
        return ()

    def memory_after(self, params: Params, memory: Memory, sim: BoardGame, board: Board, action: Array) -> Memory:
        """Returns the memory that judging the chosen move leaves."""
        if not any(leaf.size for leaf in jax.tree.leaves(memory)):
            return memory
        return self.value(self.facing(params, board), memory, sim, sim.after(board, action), sim.colour(board))[1]

    def facing(self, params: Params, board: Board) -> Params:
        """Returns the params with which to judge the moves from this board."""
        return params

    @abstractmethod
    def value(self, params: Params, memory: Memory, sim: Any, board: Board, colour: Array) -> tuple[Array, Memory]:
        """Returns how good the position is for this colour, a draw being 0; and the new memory."""

    def as_result(self, value: Array) -> Array:
        """Returns the result that a value promises, from -1 for a sure loss to 1."""
        return jnp.tanh(PAWN_STEEPNESS * value)


@dataclass(frozen=True)
class NetworkValue(ValueFunction):
    encoding: Encoding

    @property
    def counts_material(self) -> bool:
        return self.encoding.counts_material

    def start(self, params: Params) -> Memory:
        return self.encoding.start(params)

    def value(
        self, params: Params, memory: Memory, sim: BoardGame, board: Board, colour: Array
    ) -> tuple[Array, Memory]:
        outputs, memory = self.encoding.apply(params, memory, sim.features(board, colour))
        return self.encoding.centred(outputs[0]), memory

    def as_result(self, value: Array) -> Array:
        return self.encoding.as_result(value)


@dataclass(frozen=True)
class MaterialJudge(ValueFunction):
    """Its params are the pieces' values."""

    tie_margin: ClassVar[float] = 2**-8

    @property
    def counts_material(self) -> bool:
        return True

    def value(
        self, params: Params, memory: Memory, sim: BoardGame, board: Board, colour: Array
    ) -> tuple[Array, Memory]:
        return weighted_sum(params, sim.balances(board, colour)) if len(params) else jnp.float32(0), memory
