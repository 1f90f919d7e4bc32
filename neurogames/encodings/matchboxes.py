"""Michie's MENACE (1963): a matchbox for each position of tic-tac-toe, with beads of one colour for each move.

Positions that a turn or a flip of the board makes equal share a box, and so do the moves of a symmetric position share
a colour. A position here is nine of 1, -1 and 0: the mover's marks, the other's, and empty squares.
"""

import itertools
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Encoding, EncodingSpec, SeatIO
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.errors import UserError
from neurogames.settings import setting
from neurogames.sims.boards.tictactoe import SQUARES, has_line
from neurogames.types import Memory, Numeric, Params

MOVES = len(SQUARES) - 1
"""The last move of a game is forced, and needs no box."""
NO_COLOUR = -1
_GRID = np.arange(9).reshape(3, 3)
_SYMMETRIES = np.array([np.rot90(grid, turns).ravel() for grid in (_GRID, _GRID.T) for turns in range(4)])
_DIGITS = 3 ** np.arange(9)
_CRUMB = 1e-9
"""Every square has this much of a bead, so that a move is drawn even from an empty box."""


class Matchboxes(NamedTuple):
    positions: np.ndarray  # [boxes, 9], by the number of marks
    colours: np.ndarray  # [3**9, 9]: for any position's code, each square's place among all beads


def code(positions: Numeric) -> Numeric:
    return ((positions.round().clip(-1, 1).astype(np.int32) + 1) * _DIGITS).sum(axis=-1)


@cache
def matchboxes() -> Matchboxes:
    every = np.array([*itertools.product((-1, 0, 1), repeat=9)], np.int32)
    marks, lead = np.count_nonzero(every, axis=1), every.sum(axis=1)
    is_won = has_line((every == 1) @ 2 ** np.arange(9)) | has_line((every == -1) @ 2 ** np.arange(9))
    is_first_of_its_kind = code(every) == code(every[:, _SYMMETRIES]).min(axis=1)
    wanted = (lead == -(marks % 2)) & (marks < MOVES) & ~is_won & is_first_of_its_kind
    positions = every[wanted][np.argsort(marks[wanted], kind="stable")]
    colours, taken = np.full((len(every), 9), NO_COLOUR, np.int16), 0
    for position in positions:
        images = position[_SYMMETRIES]
        first_alike = _SYMMETRIES[(images == position).all(axis=1)].min(axis=0)
        kinds = np.unique(first_alike[position == 0])
        by_square = np.where(position == 0, taken + np.searchsorted(kinds, first_alike), NO_COLOUR)
        colours[code(images)], taken = by_square[_SYMMETRIES], taken + len(kinds)
    return Matchboxes(positions, colours)


class BeadsFigure(NamedTuple):
    table: "BeadTable"
    genome: FixedShapeGenomes


@dataclass(frozen=True)
class BeadTable(Encoding):
    """An output is a square's beads; squares of one colour split theirs."""

    lockstep: ClassVar[bool] = True
    is_network: ClassVar[bool] = False

    pick: str

    @property
    def draws(self) -> bool:
        return self.pick == "draw"

    @property
    def space(self) -> RealSpace:
        positions, colours = matchboxes()
        leaves = []
        for move in range(MOVES):
            used = colours[code(positions[np.count_nonzero(positions, axis=1) == move])]
            count = len(np.unique(used[used != NO_COLOUR]))
            leaves.append(Leaf(f"move_{move + 1}", (count,), initial=4 - move // 2, low=0, known=True))
        return RealSpace(tuple(leaves))

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> np.ndarray:
        return np.concatenate([genomes.leaves[f"move_{move + 1}"] for move in range(MOVES)], axis=1)

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        colours = jnp.asarray(matchboxes().colours)[code(features)]
        shares = (colours[..., None] == colours[..., None, :]).sum(axis=-1) if self.draws else 1
        beads = jnp.where(colours == NO_COLOUR, 0, jnp.asarray(params)[colours] / shares)
        return beads + _CRUMB * (features == 0), [], memory

    def size(self, genome: FixedShapeGenomes) -> tuple[int, int]:
        return 0, 0

    def figure(self, genome: FixedShapeGenomes, io: SeatIO) -> BeadsFigure:
        return BeadsFigure(self, genome)


@dataclass(frozen=True)
class Table(EncodingSpec):
    """Tic-tac-toe: MENACE's matchboxes, one for each position, with beads for each move."""

    default_optimizer: ClassVar[str] = "menace"
    only_for: ClassVar[str] = "tictactoe"
    names_moves: ClassVar[bool] = True

    pick: str = setting("draw", "draw a bead, or take the colour with the most", choices=("draw", "most"))

    def build(self, io: SeatIO) -> BeadTable:
        if io.output_count != len(SQUARES):
            raise UserError("encoding=table names its moves, so it needs task.depth=0 and task.simulations=0.")
        return BeadTable(io.input_count, io.output_count, self.pick)
