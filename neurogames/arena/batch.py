"""Plays every candidate on every episode, a tile of games at a time, on all the devices and hosts there are."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Literal

import jax
import numpy as np
from jax import Array

from neurogames.arena import kernel, tiles
from neurogames.arena.cores import in_turn, on_all_cores
from neurogames.arena.match import Match
from neurogames.arena.python_envs import play_python_env
from neurogames.errors import UserError
from neurogames.players import Agent, Player
from neurogames.players.rollout import EpisodeResults, Rollout
from neurogames.runtime import distributed
from neurogames.sims.python_env import PythonEnv

Strategy = Literal["one_by_one", "side_by_side"]

_PIECES_A_CORE = 8
_lanes_that_fit: dict[Rollout, int] = {}
"""For the tables that have run a device out of memory."""


def play(
    match: Match,
    player: Player,
    candidates: Any,
    key: Array,
    episodes: int,
    strategy: Strategy | None = None,
    rivals: Agent | None = None,
) -> EpisodeResults:
    """Games [candidates, episodes] as NumPy arrays. `candidates` are the player's params, stacked.

    Episode i depends on `key` and i alone, so all candidates meet the same episodes. `rivals`, whose params are
    stacked too, gives each candidate an opponent of its own in place of the match's.

    A CPU plays one game at a time, where a finished game costs nothing, unless game and players run in lockstep.
    Other devices play games side by side.
    """
    stacked = {match.open_seat: candidates}
    if rivals is not None:
        match = match.with_seat(rivals.player.seat, Agent(rivals.player))
        stacked[rivals.player.seat] = rivals.params
    leaves = jax.tree.leaves(stacked)
    count = len(leaves[0]) if leaves else 1
    if isinstance(match.sim, PythonEnv):
        return play_python_env(match.sim, player, candidates, count, key, episodes)
    distributed.check_alike((stacked, jax.random.key_data(key), episodes))
    rollout, size = match.rollout(player), (count, episodes)
    candidate_bytes = sum(leaf[0].nbytes for leaf in leaves)
    in_tiles = partial(_play_in_tiles, rollout, (match.levels, match.params(()), key), stacked, size)
    if not _is_on_cpu():
        sized = partial(
            tiles.device_layout, size, candidate_bytes, strategy != "one_by_one", distributed.device_count()
        )
        return distributed.merged(_within_memory(rollout, sized, in_tiles))
    lockstep = match.sim.lockstep and all(seated.lockstep for seated in rollout.players)
    side_by_side = strategy == "side_by_side" if strategy else lockstep
    is_slow = not side_by_side and any(seated.is_slow for seated in rollout.players)
    return distributed.merged(
        in_tiles(tiles.SLOW if is_slow else tiles.cpu_layout(size, candidate_bytes, side_by_side))
    )


def _is_on_cpu() -> bool:
    return jax.default_backend() == "cpu"


def _within_memory(
    rollout: Rollout, sized: Callable[[int], tiles.Layout], in_tiles: Callable[..., EpisodeResults]
) -> EpisodeResults:
    """What a game needs besides its params is known only to the compiler, so tiles shrink until they fit."""
    while True:
        layout = sized(_lanes_that_fit.get(rollout, tiles.DEVICE_LANES))
        try:
            return in_tiles(layout)
        except jax.errors.JaxRuntimeError as error:
            if "RESOURCE_EXHAUSTED" not in str(error):
                raise
            if layout.tile == (1, 1) or distributed.count() > 1:  # Hosts must all cut the work alike.
                raise UserError("the device is out of memory. Try fewer games, or a smaller network.") from error
            _lanes_that_fit[rollout] = max(layout.tile[0] * layout.tile[1] // 4, 1)


def _play_in_tiles(
    rollout: Rollout, fixed: Any, stacked: Any, size: tuple[int, int], layout: tiles.Layout
) -> EpisodeResults:
    """This host's share of the games, and zeros for the rest.

    GPUs take a tile each, in rounds. A CPU's cores differ in speed from moment to moment and share their memory, so
    each takes the next of several smaller pieces as it comes free.
    """
    on_cpu, rows, takers = _is_on_cpu(), layout.tile[0], distributed.device_count()
    devices = 1 if on_cpu else jax.local_device_count()
    is_dealt_finely = on_cpu and takers > 1 and layout.block == (1, 1)
    own = distributed.share(tiles.pieces(size, layout, takers * _PIECES_A_CORE if is_dealt_finely else takers))
    # A device with no piece is given an empty one, and so is a host, which needs the shapes of the results.
    own += [tiles.Piece(0, 0, 0, 1)] * (-len(own) % devices if own else devices)
    rounds = [own[start : start + devices] for start in range(0, len(own), devices)]
    band_of = dict(zip(own, tiles.band_starts(own, rows), strict=True))
    wide_vectors = on_cpu and layout.block != (1, 1)
    program = partial(kernel.compiled(devices, wide_vectors), rollout, layout, *kernel.placed(fixed, devices, False))

    @lru_cache(maxsize=1)
    def bands(*starts: int) -> Any:
        taken = np.minimum(np.add.outer(starts, np.arange(rows)).ravel(), size[0] - 1)
        return kernel.placed(jax.tree.map(lambda leaf: np.asarray(leaf)[taken], stacked), devices, True)

    def call(pieces: list[tiles.Piece]) -> Callable[[], EpisodeResults]:
        fills = [(piece.height, piece.width, piece.row - band_of[piece], piece.column) for piece in pieces]
        return partial(program, bands(*(band_of[piece] for piece in pieces)), np.array(fills, np.int32).ravel())

    wholes: list[np.ndarray] = []
    for pieces, played in zip(rounds, (on_all_cores if on_cpu else in_turn)(map(call, rounds)), strict=True):
        parts, structure = jax.tree.flatten(played)
        wholes = wholes or [np.zeros(size + part.shape[2:], part.dtype) for part in parts]
        for device, piece in enumerate(pieces):
            for whole, part in zip(wholes, parts, strict=True):
                whole[piece.area] = part[device * rows :][: piece.height, : piece.width]
    return jax.tree.unflatten(structure, wholes)
