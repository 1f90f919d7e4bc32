"""The compiled program that plays a tile of games on each device."""

import gc
import itertools
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from neurogames.arena.match import level_of
from neurogames.arena.refilling import play_in_a_row
from neurogames.arena.tiles import Layout
from neurogames.players.rollout import EpisodeKeys, EpisodeResults, Rollout
from neurogames.runtime.lanes import lanes
from neurogames.runtime.predication import predication
from neurogames.types import Params, PyTree, Rules

_SAME_ON_ALL, _ROWS_APART = PartitionSpec(), PartitionSpec("devices")


@cache
def _mesh() -> Mesh:
    return Mesh(np.array(jax.local_devices()), ("devices",))


def placed(tree: PyTree, devices: Sequence[Any], apart: bool) -> PyTree:
    """Puts the tree on one device, or on all of this host's. With `apart`, each gets its part of the first axis."""
    if len(devices) == 1:
        return jax.device_put(tree, devices[0])
    return jax.device_put(tree, NamedSharding(_mesh(), _ROWS_APART if apart else _SAME_ON_ALL))


@cache
def compiled(devices: int, wide_vectors: bool) -> Any:
    """Returns `play_tile` jitted for one device, or for all of this host's, with their tiles and fills end to end.

    XLA uses half of an AVX-512 register unless asked. The whole pays only for games side by side.
    """
    options = {"xla_cpu_prefer_vector_width": 512} if wide_vectors else None
    return jax.jit(play_tile if devices == 1 else _play_tiles, static_argnums=(0, 1), compiler_options=options)


def forget_programs() -> None:
    """Frees the memory of all compiled tiles. Those that are needed again come from the cache on disk, if it is on."""
    for devices, wide_vectors in itertools.product({1, jax.local_device_count()}, (False, True)):
        compiled(devices, wide_vectors).clear_cache()
    gc.collect()


def _play_tiles(rollout: Rollout, layout: Layout, *arguments: PyTree) -> EpisodeResults:
    shares = (*[_SAME_ON_ALL] * 4, _ROWS_APART, _ROWS_APART)
    each = partial(play_tile, rollout, layout)
    return jax.shard_map(each, mesh=_mesh(), in_specs=shares, out_specs=_ROWS_APART, check_vma=False)(*arguments)


def play_tile(
    rollout: Rollout,
    layout: Layout,
    levels: Rules,
    params: tuple[Params, ...],
    key: Array,
    recipes: dict[int, Callable[[PyTree], Params]],
    candidates: dict[int, Params],
    fill: Array,
) -> EpisodeResults:
    """Plays a tile of games, block by block.

    `candidates` has stacked params by seat, or the rows of those that `recipes` make. `fill` is how many rows and
    columns are in use, the first of the candidates to play, and the first episode.
    """
    height, width, first_row, first_episode = fill
    block_rows, block_columns = layout.block
    numbers = first_episode + jnp.arange(layout.tile[1])
    episodes = numbers, jax.vmap(partial(rollout.episode_keys, key))(numbers)

    in_lanes = layout.block != (1, 1) and not layout.is_predicated
    axes = {seat: -1 if in_lanes and rollout.players[seat].runs_in_lanes else 0 for seat in candidates}

    def game(seated: tuple[Params, ...], episode: tuple[Array, EpisodeKeys]) -> EpisodeResults:
        number, keys = episode
        return rollout.play(level_of(levels, number), seated, keys)

    def lane(seated: tuple[Params, ...], episodes: tuple[Array, EpisodeKeys]) -> EpisodeResults:
        numbers, keys = episodes
        count = (numbers < first_episode + width).sum()
        return play_in_a_row(rollout, level_of(levels, numbers[0]), seated, keys, count)

    @partial(jax.jit, inline=True)  # So that it is traced once, for its shapes and for the loop.
    def block_at(row: Array, column: Array) -> EpisodeResults:
        def one_candidate(candidate: dict[int, Params]) -> EpisodeResults:
            seated = tuple(candidate.get(seat, fixed) for seat, fixed in enumerate(params))
            some = _slice(episodes, column, block_columns)
            if layout.games_in_a_row > 1:
                return _dealt_to_lanes(partial(lane, seated), some, layout.games_in_a_row)
            return _across(partial(game, seated), some, block_columns)

        rows = _slice(candidates, first_row + row, block_rows)
        stacked = {seat: recipes[seat](own) if seat in recipes else own for seat, own in rows.items()}
        with predication(layout.is_predicated), lanes(in_lanes):
            return _across(one_candidate, stacked, block_rows, axes)

    blocks_across = -(-width // block_columns)

    def play_next(index: Array, games: EpisodeResults) -> EpisodeResults:
        corner = index // blocks_across * block_rows, index % blocks_across * block_columns

        def store(tile: Array, block: Array) -> Array:
            return lax.dynamic_update_slice(tile, block, (*corner, *[jnp.int32(0)] * (block.ndim - 2)))

        return jax.tree.map(store, games, block_at(*corner))

    shapes = jax.eval_shape(block_at, height, width)
    blank = jax.tree.map(lambda leaf: jnp.zeros(layout.tile + leaf.shape[2:], leaf.dtype), shapes)
    return lax.fori_loop(jnp.int32(0), -(-height // block_rows) * blocks_across, play_next, blank)


def _slice(stacked: PyTree, start: Array, size: int) -> PyTree:
    return jax.tree.map(lambda leaf: lax.dynamic_slice_in_dim(leaf, start, size), stacked)


def _across(
    function: Callable[[PyTree], EpisodeResults], entries: PyTree, size: int, axes: PyTree = 0
) -> EpisodeResults:
    """Applies the function to stacked entries, moved to `axes`. One is not vmapped, so that its branches stay real."""
    if size == 1:
        return jax.tree.map(lambda leaf: leaf[None], function(jax.tree.map(lambda leaf: leaf[0], entries)))
    if axes:  # The barrier keeps the compiler from moving the copy into the game's loop.
        moved = jax.tree.map(
            lambda axis, tree: jax.tree.map(lambda leaf: jnp.moveaxis(leaf, 0, axis), tree), axes, entries
        )
        entries = lax.optimization_barrier(moved)
    return jax.vmap(function, (axes,), axis_size=size)(entries)


def _dealt_to_lanes(lane: Callable[[PyTree], EpisodeResults], episodes: PyTree, each: int) -> EpisodeResults:
    """Deals the episodes out like cards, `each` to a lane, and returns their results in the first order."""
    hands = jax.tree.map(lambda leaf: leaf.reshape(each, -1, *leaf.shape[1:]), episodes)
    return jax.tree.map(lambda leaf: leaf.reshape(-1, *leaf.shape[2:]), jax.vmap(lane, 1, 1)(hands))
