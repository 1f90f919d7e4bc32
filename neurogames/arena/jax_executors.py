"""The executors of compiled games: on a CPU's cores, on accelerators, and shared among hosts."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import lax

from neurogames.arena import kernel, tiles
from neurogames.arena.cores import core_count, in_turn, on_all_cores
from neurogames.arena.executor import Batch, Executor
from neurogames.arena.tiles import Layout, Piece
from neurogames.errors import UserError
from neurogames.players.rollout import EpisodeResults, Rollout
from neurogames.runtime import distributed
from neurogames.runtime.devices import cpu, is_out_of_memory
from neurogames.runtime.predication import predication
from neurogames.types import Params, PyTree

_PIECES_A_CORE = 8
_FEWEST_GAMES, _FEWEST_BYTES = 1000, 2**22
"""A batch goes to an accelerator if it has so many games, or if one step of all its games reads so many weights."""


class Share(NamedTuple):
    """The part of a batch that one host plays."""

    hosts: int
    devices: int  # of all hosts together
    own: Callable[[list[Piece]], list[Piece]]  # picks this host's pieces


class JaxExecutor(Executor):
    """Plays compiled games a tile at a time. Subclasses are frozen dataclasses, since compiled code depends on them."""

    def play(self, batch: Batch) -> EpisodeResults:
        return self.play_share(batch, Share(1, jax.local_device_count(), list))

    @abstractmethod
    def play_share(self, batch: Batch, share: Share) -> EpisodeResults:
        """Returns the results of this host's share of the games, and zeros for the rest."""

    @abstractmethod
    def map_lanes(self, function: Callable[[PyTree], PyTree], lanes: PyTree) -> PyTree:
        """Maps `function` over the first axis of `lanes`, inside compiled code."""


@dataclass(frozen=True)
class CpuExecutor(JaxExecutor):
    """Plays one game at a time, where a finished game costs nothing, unless game and players run in lockstep.

    Cores differ in speed from moment to moment and share their memory, so each takes the next of several small pieces
    as it comes free.
    """

    def play_share(self, batch: Batch, share: Share) -> EpisodeResults:
        players = batch.match.rollout(batch.player).players
        side_by_side = batch.match.sim.lockstep and all(player.lockstep for player in players)
        lanes = tiles.NETWORK_LANES if any(player.runs_in_lanes for player in players) else tiles.CPU_LANES
        if not side_by_side and any(player.is_slow for player in players):
            layout = tiles.SLOW
        else:
            layout = tiles.cpu_layout(batch.size, batch.candidate_bytes, lanes if side_by_side else 1)
        parts = share.devices if side_by_side or share.devices == 1 else share.devices * _PIECES_A_CORE
        pieces = share.own(tiles.pieces(batch.size, layout, parts))
        return _play_pieces(batch, layout, pieces, devices=[cpu()], wide_vectors=side_by_side, run=on_all_cores)

    def map_lanes(self, function: Callable[[PyTree], PyTree], lanes: PyTree) -> PyTree:
        return lax.map(function, lanes)


@dataclass(frozen=True)
class AcceleratorExecutor(JaxExecutor):
    """Plays games side by side, in rounds in which each device takes one tile.

    What a game needs besides its params is known only to the compiler, so tiles shrink until they fit in memory.
    """

    _lanes_that_fit: dict[Rollout, int] = field(default_factory=dict, init=False, repr=False, compare=False)

    def play_share(self, batch: Batch, share: Share) -> EpisodeResults:
        rollout = batch.match.rollout(batch.player)
        while True:
            lanes = self._lanes_that_fit.get(rollout, tiles.DEVICE_LANES)
            layout = tiles.device_layout(
                batch.size, batch.candidate_bytes, share.devices, lanes, batch.match.level_count
            )
            try:
                return self.play_in_layout(batch, share, layout)
            except Exception as error:
                if not is_out_of_memory(error):
                    raise
                if layout.tile == (1, 1) or share.hosts > 1:  # Hosts must all cut the work alike.
                    raise UserError("the device is out of memory. Try fewer games, or a smaller network.") from error
                self._lanes_that_fit[rollout] = max(math.prod(layout.tile) // layout.games_in_a_row // 4, 1)

    def play_in_layout(self, batch: Batch, share: Share, layout: Layout) -> EpisodeResults:
        """Makes one attempt at the host's share, with tiles of the size that `layout` gives."""
        pieces = share.own(tiles.pieces(batch.size, layout, share.devices))
        return _play_pieces(batch, layout, pieces, devices=jax.local_devices(), wide_vectors=False, run=in_turn)

    def map_lanes(self, function: Callable[[PyTree], PyTree], lanes: PyTree) -> PyTree:
        with predication():
            return jax.vmap(function)(lanes)


@dataclass(frozen=True)
class HybridExecutor(JaxExecutor):
    """Plays large batches on the accelerators, and leaves to the CPU what would crawl there.

    An accelerator pays some launches and a wait for each step, however few games take it. A search has thousands of
    steps for one move, and games side by side would all wait for the longest.
    """

    accelerator: JaxExecutor = field(default_factory=AcceleratorExecutor)
    cpu: JaxExecutor = field(default_factory=CpuExecutor)

    def play_share(self, batch: Batch, share: Share) -> EpisodeResults:
        games, players = math.prod(batch.size), batch.match.rollout(batch.player).players
        is_small = games < _FEWEST_GAMES and games * batch.candidate_bytes < _FEWEST_BYTES
        if not is_small and not any(player.is_slow for player in players):
            return self.accelerator.play_share(batch, share)
        # Hosts must all cut the work alike, and may differ in their cores.
        return self.cpu.play_share(batch, share if share.hosts > 1 else share._replace(devices=core_count()))

    def map_lanes(self, function: Callable[[PyTree], PyTree], lanes: PyTree) -> PyTree:
        return self.accelerator.map_lanes(function, lanes)


@dataclass(frozen=True)
class MultiHostExecutor(Executor):
    """Has each host play its share with the `local` executor, and gives all of them the whole result."""

    local: JaxExecutor

    def play(self, batch: Batch) -> EpisodeResults:
        distributed.check_alike((batch.candidates, batch.recipes, jax.random.key_data(batch.key), batch.episodes))
        share = Share(distributed.count(), distributed.device_count(), distributed.share)
        return distributed.merged(self.local.play_share(batch, share))


def _play_pieces(
    batch: Batch,
    layout: Layout,
    pieces: list[Piece],
    devices: Sequence[Any],
    wide_vectors: bool,
    run: Callable[[Iterable[Callable[[], EpisodeResults]]], Iterator[EpisodeResults]],
) -> EpisodeResults:
    """Plays the pieces, one on each of `devices` in a compiled call, and leaves zeros for all other games."""
    match, size, rows, count = batch.match, batch.size, layout.tile[0], len(devices)
    # A device with no piece is given an empty one, and so is a host, which needs the shapes of the results.
    pieces = pieces + [Piece(0, 0, 0, 1)] * (-len(pieces) % count if pieces else count)
    rounds = [pieces[start : start + count] for start in range(0, len(pieces), count)]
    band_of = dict(zip(pieces, tiles.band_starts(pieces, rows), strict=True))
    fixed = kernel.placed((match.levels, match.params(()), batch.key, batch.recipes), devices, False)
    program = partial(kernel.compiled(count, wide_vectors), match.rollout(batch.player), layout, *fixed)

    @lru_cache(maxsize=1)
    def bands(*starts: int) -> dict[int, Params]:
        taken = np.minimum(np.add.outer(starts, np.arange(rows)).ravel(), size[0] - 1)
        return kernel.placed(jax.tree.map(lambda leaf: np.asarray(leaf)[taken], batch.candidates), devices, True)

    def call(together: list[Piece]) -> Callable[[], EpisodeResults]:
        fills = [(piece.height, piece.width, piece.row - band_of[piece], piece.column) for piece in together]
        return partial(program, bands(*(band_of[piece] for piece in together)), np.array(fills, np.int32).ravel())

    wholes: list[np.ndarray] = []
    for together, played in zip(rounds, run(map(call, rounds)), strict=True):
        parts, structure = jax.tree.flatten(played)
        wholes = wholes or [np.zeros(size + part.shape[2:], part.dtype) for part in parts]
        for device, piece in enumerate(together):
            for whole, part in zip(wholes, parts, strict=True):
                whole[piece.area] = part[device * rows :][: piece.height, : piece.width]
    return jax.tree.unflatten(structure, wholes)
