"""Cuts candidates by episodes into pieces that fit in memory and keep every device busy."""

import itertools
from typing import NamedTuple

DEVICE_LANES = 2**17
_TILE_CANDIDATES = 256
_TILE_EPISODES, _LONG_TILE_EPISODES = 64, 4096
CPU_LANES, NETWORK_LANES = 64, 16
"""Games side by side on a CPU. With a network in each lane, one vector of them fills the nearest cache."""
_MOST_IN_A_ROW = 16
_CPU_BYTES, _DEVICE_BYTES = 2**23, 2**30
"""The budgets for a tile's params."""


class Layout(NamedTuple):
    """Candidates by episodes: the games of one compiled call, and those among them that run side by side."""

    tile: tuple[int, int]
    block: tuple[int, int]
    is_predicated: bool = False  # see `runtime.predication`
    games_in_a_row: int = 1  # that each lane of a block plays; see `refilling`


SLOW = Layout((1, 16), (1, 1))
"""The layout for players that search, whose games are long enough to be dealt out a few at a time."""


class Piece(NamedTuple):
    """The games that one tile is filled with."""

    row: int
    height: int
    column: int
    width: int

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.row, self.row + self.height), slice(self.column, self.column + self.width)


def cpu_layout(size: tuple[int, int], candidate_bytes: int, lanes: int) -> Layout:
    """Returns the shape of a tile on the CPU.

    The tile hardly depends on the number of games, so one program serves training, validation and tests. Nor does it
    depend on the number of devices, so neither does the arithmetic of a game.
    """
    count, episodes = size
    if episodes >= _LONG_TILE_EPISODES:
        return Layout((1, _LONG_TILE_EPISODES), (1, lanes))
    rows = min(max(_CPU_BYTES // max(candidate_bytes, 1), 1), _TILE_CANDIDATES)
    if min(count, rows) < lanes or lanes == 1:
        return Layout((rows, _TILE_EPISODES), (1, lanes))
    if rows == _TILE_CANDIDATES and count > 2 * rows and episodes <= _TILE_EPISODES // 4:
        return Layout((2 * rows, _TILE_EPISODES // 4), (lanes, 1))  # Such games are cheap beside a call.
    return Layout((rows // lanes * lanes, _TILE_EPISODES), (lanes, 1))


def device_layout(size: tuple[int, int], candidate_bytes: int, devices: int, lanes: int, levels: int = 1) -> Layout:
    """Returns tiles of even size, each with at most `lanes` games side by side.

    With more games than that, a lane plays several episodes of one candidate in a row. They are all of one level, so
    that the lanes of a column share their rules, as those of a row share their params.
    """
    count, episodes = size
    most_rows = max(_DEVICE_BYTES // max(candidate_bytes, 1), 1)
    columns = _even_part(episodes, lanes, devices // count)
    rows = _even_part(count, min(lanes // columns, most_rows), devices)
    in_a_row = min(_parts(count * episodes, devices * lanes), columns // levels, _MOST_IN_A_ROW)
    if in_a_row < 2:
        return Layout((rows, columns), (rows, columns), is_predicated=True)
    columns = min(_parts(episodes, in_a_row * levels), lanes // levels) * levels
    rows = _even_part(count, min(lanes // columns, most_rows), devices)
    tile = rows, columns * in_a_row
    return Layout(tile, tile, is_predicated=True, games_in_a_row=in_a_row)


def _even_part(total: int, largest: int, fewest_parts: int) -> int:
    return _parts(total, max(_parts(total, largest), fewest_parts))


def _parts(total: int, size: int) -> int:
    return -(-total // size)


def pieces(size: tuple[int, int], layout: Layout, devices: int) -> list[Piece]:
    """Cuts the games into about equal pieces of whole blocks, as many for each device if there are blocks enough."""
    bands, strips = map(_parts, size, layout.tile)
    most_bands, most_strips = map(_parts, size, layout.block)
    while bands * strips % devices and (bands < most_bands or strips < most_strips):
        bands, strips = (bands + 1, strips) if bands < most_bands else (bands, strips + 1)
    spans = map(_spans, size, layout.block, (bands, strips))
    return [Piece(*band, *strip) for band, strip in itertools.product(*spans)]


def band_starts(in_order: list[Piece], rows: int) -> list[int]:
    """Returns, for each piece, the first of a tile's worth of candidates that holds it.

    Neighbours share one, to save copies.
    """
    starts: list[int] = []
    for piece in in_order:
        fits = starts and starts[-1] <= piece.row <= starts[-1] + rows - piece.height
        starts.append(starts[-1] if fits else piece.row)
    return starts


def _spans(total: int, unit: int, parts: int) -> list[tuple[int, int]]:
    edges = [min(_parts(total, unit) * part // parts * unit, total) for part in range(parts + 1)]
    return [(start, end - start) for start, end in itertools.pairwise(edges)]
