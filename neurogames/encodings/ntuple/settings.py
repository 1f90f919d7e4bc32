"""The settings of `encoding=ntuple`."""

from dataclasses import dataclass
from typing import ClassVar

from neurogames.encodings.contract import EncodingSpec, SeatIO
from neurogames.encodings.dense import MAX_WEIGHTS
from neurogames.encodings.grids import NO_FEATURE, grid_of
from neurogames.encodings.ntuple.network import NTupleNetwork
from neurogames.encodings.ntuple.tuples import SYMMETRIES, systematic
from neurogames.errors import UserError
from neurogames.settings import setting


@dataclass(frozen=True)
class NTuple(EncodingSpec):
    """Look-up tables over lines and blocks of a board's squares."""

    default_optimizer: ClassVar[str] = "snes"
    needs_grid: ClassVar[bool] = True

    tuples: list[str] = setting(["3", "2x2"], "lengths of straight and diagonal lines, and blocks")
    symmetry: str = setting("none", "the board's, whose images of a tuple share its table", choices=SYMMETRIES)
    grid: list[int] = setting([], "rows, columns and planes of the first features; found if unset", low=1, high=10**5)
    other_features: bool = setting(False, "add a weighted sum of the features that are not on the grid")

    def build(self, io: SeatIO) -> NTupleNetwork:
        if not self.tuples:
            raise UserError("encoding.tuples needs at least one shape, as in [4,2x2].")
        if self.symmetry != "none" and io.output_count > 1:
            raise UserError("a network that names its move cannot share tables, so it needs encoding.symmetry=none.")
        grid = grid_of(io, self.grid)
        tables = systematic((grid != NO_FEATURE).any(axis=2), self.tuples, self.symmetry)
        cells = tuple(grid.ravel().tolist())
        others = tuple(sorted(set(range(io.input_count)) - set(cells))) if self.other_features else ()
        network = NTupleNetwork(io.input_count, io.output_count, grid.shape, cells, tables, others)
        if network.space.size > MAX_WEIGHTS:
            raise UserError(f"encoding.tuples makes {network.space.size:,} weights; the limit is {MAX_WEIGHTS:,}.")
        return network
