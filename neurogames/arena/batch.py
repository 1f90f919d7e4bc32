"""Plays every candidate on every episode, a tile of games at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Literal, NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.arena.cores import on_all_cores
from neurogames.arena.hosted import play_hosted
from neurogames.players import Entrant, Player
from neurogames.players.playout import Dice, Games, Table, Watcher
from neurogames.sims import Sim
from neurogames.sims.hosted import HostedGame

Strategy = Literal["one_by_one", "side_by_side"]

_TILE_CANDIDATES = 256
_TILE_EPISODES = 64
_SLOW_TILE_EPISODES, _LONG_TILE_EPISODES = 16, 4096
_TILE_BYTES = 2**23
_CPU_LANES, _DEVICE_LANES = 64, 2**16


class Layout(NamedTuple):
    """Candidates by episodes: the games of one compiled call, and those among them that run side by side."""

    tile: tuple[int, int]
    block: tuple[int, int]


@dataclass(frozen=True)
class Match:
    """A game with one seat left open for the candidates."""

    sim: Sim
    levels: Any  # rules stacked on a first axis; episode i plays level i modulo their number
    seats: tuple[Entrant | None, ...]  # None marks the open seat
    watcher: Watcher | None = None
    opening_steps: int = 0
    noise: float = 0.0
    paired: bool = False  # whether each episode's dice serve for all the levels, such as both colours

    @property
    def open_seat(self) -> int:
        return [entrant is None for entrant in self.seats].index(True)

    def with_seat(self, seat: int, entrant: Entrant | None) -> Self:
        return replace(self, seats=(*self.seats[:seat], entrant, *self.seats[seat + 1 :]))

    @property
    def repeats(self) -> int:
        """How many episodes in a row have the same dice."""
        return len(jax.tree.leaves(self.levels)[0]) if self.paired else 1

    def table(self, player: Player) -> Table:
        players = tuple(entrant.player if entrant else player for entrant in self.seats)
        return Table(self.sim, players, self.watcher, self.opening_steps, self.noise, self.repeats)

    def params(self, candidate: Any) -> tuple[Any, ...]:
        return tuple(entrant.params if entrant else candidate for entrant in self.seats)


def play(
    match: Match,
    player: Player,
    candidates: Any,
    key: Array,
    episodes: int,
    strategy: Strategy | None = None,
    rivals: Entrant | None = None,
) -> Games:
    """Games [candidates, episodes] as NumPy arrays. `candidates` are the player's params, stacked.

    Episode i depends on `key` and i alone, so all candidates meet the same episodes. `rivals`, whose params are
    stacked too, gives each candidate an opponent of its own in place of the match's.

    A CPU plays one game at a time, where a finished game costs nothing, unless game and players run in lockstep.
    Other devices play games side by side.
    """
    stacked = {match.open_seat: candidates}
    if rivals is not None:
        match = match.with_seat(rivals.player.seat, Entrant(rivals.player))
        stacked[rivals.player.seat] = rivals.params
    leaves = jax.tree.leaves(stacked)
    count = len(leaves[0]) if leaves else 1
    if isinstance(match.sim, HostedGame):
        return play_hosted(match.sim, player, candidates, count, key, episodes)
    table, on_cpu = match.table(player), jax.default_backend() == "cpu"
    lockstep = match.sim.lockstep and all(seated.lockstep for seated in table.players)
    side_by_side = strategy == "side_by_side" if strategy else lockstep or not on_cpu
    shares_cores = not side_by_side and on_cpu and any(seated.is_slow for seated in table.players)
    if shares_cores:
        layout = Layout((1, _SLOW_TILE_EPISODES), (1, 1))
    elif on_cpu and episodes >= _LONG_TILE_EPISODES:
        layout = Layout((1, _LONG_TILE_EPISODES), (1, _CPU_LANES if side_by_side else 1))
    elif on_cpu:
        layout = _cpu_layout(count, sum(leaf[0].nbytes for leaf in leaves), side_by_side)
    else:
        columns = min(episodes, _DEVICE_LANES)
        tile = min(count, _DEVICE_LANES // columns), columns
        layout = Layout(tile, tile if side_by_side else (1, 1))
    rows, columns = layout.tile
    fixed = jax.device_put((match.levels, match.params(())))
    kernel = partial(_compiled_tile(on_cpu and side_by_side), table, layout, *fixed, key)

    def tiles(row: int) -> list[Callable[[], Games]]:
        band = jax.device_put(jax.tree.map(partial(_padded, start=row, size=rows), stacked))
        fills = [
            (min(rows, count - row), min(columns, episodes - first), first) for first in range(0, episodes, columns)
        ]
        return [partial(kernel, band, np.array(fill, np.int32)) for fill in fills]

    bands = map(tiles, range(0, count, rows))
    played = on_all_cores(bands) if shares_cores else ([tile() for tile in band] for band in bands)
    return _joined([_joined(band, axis=1, size=(rows, episodes)) for band in played], axis=0, size=(count, episodes))


def _cpu_layout(count: int, candidate_bytes: int, side_by_side: bool) -> Layout:
    """The tile does not depend on the number of games, so one program serves training, validation and tests."""
    rows = min(max(_TILE_BYTES // max(candidate_bytes, 1), 1), _TILE_CANDIDATES)
    if not side_by_side:
        return Layout((rows, _TILE_EPISODES), (1, 1))
    if min(count, rows) < _CPU_LANES:
        return Layout((rows, _TILE_EPISODES), (1, _CPU_LANES))
    return Layout((rows - rows % _CPU_LANES, _TILE_EPISODES), (_CPU_LANES, 1))


def _padded(leaf: np.ndarray, start: int, size: int) -> np.ndarray:
    part = np.asarray(leaf)[start : start + size]
    return part if len(part) == size else np.concatenate([part, np.repeat(part[:1], size - len(part), axis=0)])


def _joined(parts: list[Games], axis: int, size: tuple[int, int]) -> Games:
    return jax.tree.map(lambda *leaves: np.concatenate(leaves, axis=axis)[: size[0], : size[1]], *parts)


def level_of(levels: Any, episode: Array | int) -> Any:
    return jax.tree.map(lambda leaf: leaf[episode % len(leaf)] if len(leaf) > 1 else leaf[0], levels)


@cache
def _compiled_tile(wide_vectors: bool) -> Any:
    """XLA uses half of an AVX-512 register unless asked. The whole pays only for games side by side."""
    options = {"xla_cpu_prefer_vector_width": 512} if wide_vectors else None
    return jax.jit(_play_tile, static_argnums=(0, 1), compiler_options=options)


def _play_tile(
    table: Table,
    layout: Layout,
    levels: Any,
    params: tuple[Any, ...],
    key: Array,
    candidates: dict[int, Any],
    fill: Array,
) -> Games:
    """A tile of games, block by block.

    `candidates` has stacked params by seat. `fill` is how many rows and columns are in use, and the first episode.
    """
    height, width, first_episode = fill
    block_rows, block_columns = layout.block
    numbers = first_episode + jnp.arange(layout.tile[1])
    episodes = numbers, jax.vmap(partial(table.dice, key))(numbers)

    def game(candidate: Any, episode: tuple[Array, Dice]) -> Games:
        number, dice = episode
        seated = tuple(candidate.get(seat, fixed) for seat, fixed in enumerate(params))
        return table.play(level_of(levels, number), seated, dice)

    def block_at(row: Array, column: Array) -> Games:
        def one_candidate(candidate: Any) -> Games:
            return _across(partial(game, candidate), episodes, column, block_columns)

        return _across(one_candidate, candidates, row, block_rows)

    blocks_across = -(-width // block_columns)

    def play_next(index: Array, games: Games) -> Games:
        corner = index // blocks_across * block_rows, index % blocks_across * block_columns

        def store(tile: Array, block: Array) -> Array:
            return lax.dynamic_update_slice(tile, block, (*corner, *[jnp.int32(0)] * (block.ndim - 2)))

        return jax.tree.map(store, games, block_at(*corner))

    shapes = jax.eval_shape(block_at, height, width)
    blank = jax.tree.map(lambda leaf: jnp.zeros(layout.tile + leaf.shape[2:], leaf.dtype), shapes)
    return lax.fori_loop(jnp.int32(0), -(-height // block_rows) * blocks_across, play_next, blank)


def _across(function: Callable[[Any], Games], stacked: Any, start: Array, size: int) -> Games:
    """The function on `size` entries from `start`. One entry is not vmapped, so that its branches stay real."""
    entries = jax.tree.map(lambda leaf: lax.dynamic_slice_in_dim(leaf, start, size), stacked)
    if size > 1:
        return jax.vmap(function, axis_size=size)(entries)
    return jax.tree.map(lambda leaf: leaf[None], function(jax.tree.map(lambda leaf: leaf[0], entries)))
