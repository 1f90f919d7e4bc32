"""Plays every candidate on every episode, a tile of games at a time."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.players import Entrant, Player
from neurogames.players.playout import Games, Table, Watcher
from neurogames.sims import Sim

Strategy = Literal["one_by_one", "side_by_side"]

_TILE_CANDIDATES = 256
_TILE_EPISODES = 64
_TILE_BYTES = 2**23
_MOST_LANES = 2**16


@dataclass(frozen=True)
class Match:
    """A game with one seat left open for the candidates."""

    sim: Sim
    levels: Any  # rules stacked on a first axis; episode i plays level i modulo their number
    seats: tuple[Entrant | None, ...]  # None marks the open seat
    watcher: Watcher | None = None

    @property
    def open_seat(self) -> int:
        return [entrant is None for entrant in self.seats].index(True)

    def table(self, player: Player) -> Table:
        return Table(self.sim, tuple(entrant.player if entrant else player for entrant in self.seats), self.watcher)

    def params(self, candidate: Any) -> tuple[Any, ...]:
        return tuple(entrant.params if entrant else candidate for entrant in self.seats)


def play(
    match: Match, player: Player, candidates: Any, key: Array, episodes: int, strategy: Strategy | None = None
) -> Games:
    """Games [candidates, episodes] as NumPy arrays. `candidates` are the player's params, stacked.

    Episode i depends on `key` and i alone, so all candidates meet the same episodes. A CPU plays one game at
    a time, where a finished game costs nothing; other devices play them side by side.
    """
    leaves = jax.tree.leaves(candidates)
    count = len(leaves[0]) if leaves else 1
    strategy = strategy or ("one_by_one" if jax.default_backend() == "cpu" else "side_by_side")
    if strategy == "one_by_one":
        # The tile's shape is fixed and its fill is a number, so one program serves any count of games.
        candidate_bytes = sum(leaf[0].nbytes for leaf in leaves)
        rows, columns = min(max(_TILE_BYTES // max(candidate_bytes, 1), 1), _TILE_CANDIDATES), _TILE_EPISODES
    else:
        columns = min(episodes, _MOST_LANES)
        rows = min(count, _MOST_LANES // columns)
    fixed = jax.device_put((match.levels, match.params(())))
    kernel = partial(_play_tile, match.table(player), match.open_seat, strategy, rows, columns, *fixed, key)

    bands = []
    for row in range(0, count, rows):
        height = min(rows, count - row)
        tile = jax.device_put(jax.tree.map(partial(_padded, start=row, size=rows), candidates))
        widths = {column: min(columns, episodes - column) for column in range(0, episodes, columns)}
        pending = [kernel(tile, np.array([height, width, column], np.int32)) for column, width in widths.items()]
        bands.append(_joined(pending, axis=1, size=(height, episodes)))
    return _joined(bands, axis=0, size=(count, episodes))


def _padded(leaf: np.ndarray, start: int, size: int) -> np.ndarray:
    part = np.asarray(leaf)[start : start + size]
    return part if len(part) == size else np.concatenate([part, np.repeat(part[:1], size - len(part), axis=0)])


def _joined(parts: list[Games], axis: int, size: tuple[int, int]) -> Games:
    return jax.tree.map(lambda *leaves: np.concatenate(leaves, axis=axis)[: size[0], : size[1]], *parts)


def level_of(levels: Any, episode: Array | int) -> Any:
    return jax.tree.map(lambda leaf: leaf[episode % len(leaf)] if len(leaf) > 1 else leaf[0], levels)


@partial(jax.jit, static_argnums=(0, 1, 2, 3, 4))
def _play_tile(
    table: Table,
    seat: int,
    strategy: Strategy,
    rows: int,
    columns: int,
    levels: Any,
    params: tuple[Any, ...],
    key: Array,
    candidates: Any,
    fill: Array,
) -> Games:
    """Games [rows, columns]. `fill` is how many rows and columns are in use, and the first episode."""
    height, width, first_episode = fill
    episodes = first_episode + jnp.arange(columns)
    all_dice = jax.vmap(lambda episode: table.dice(jax.random.fold_in(key, episode)))(episodes)

    def game(candidate: Any, episode: Array, dice: Any) -> Games:
        return table.play(level_of(levels, episode), (*params[:seat], candidate, *params[seat + 1 :]), dice)

    if strategy == "side_by_side":
        over_episodes = jax.vmap(game, in_axes=(None, 0, 0))
        return jax.vmap(over_episodes, in_axes=(0, None, None), axis_size=rows)(candidates, episodes, all_dice)

    def game_at(row: Array, column: Array) -> Games:
        return game(_entry(candidates, row), episodes[column], _entry(all_dice, column))

    def play_next(index: Array, games: Games) -> Games:
        row, column = index // width, index % width

        def store(tile: Array, value: Array) -> Array:
            return lax.dynamic_update_slice(tile, value[None, None], (row, column, *[jnp.int32(0)] * value.ndim))

        return jax.tree.map(store, games, game_at(row, column))

    blank = jax.tree.map(
        lambda leaf: jnp.zeros((rows, columns, *leaf.shape), leaf.dtype),
        jax.eval_shape(game_at, height, width),
    )
    return lax.fori_loop(jnp.int32(0), height * width, play_next, blank)


def _entry(stacked: Any, index: Array) -> Any:
    return jax.tree.map(lambda leaf: lax.dynamic_index_in_dim(leaf, index, keepdims=False), stacked)
