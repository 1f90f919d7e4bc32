"""Plays every candidate on every episode, and is the one place that chooses the executor for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import jax
import numpy as np
from jax import Array

from neurogames.arena.executor import Batch, Executor
from neurogames.arena.jax_executors import CpuExecutor, HybridExecutor, JaxExecutor, MultiHostExecutor
from neurogames.arena.match import Match
from neurogames.arena.python_envs import PythonExecutor
from neurogames.encodings.contract import DeferredParams
from neurogames.players import Agent, Player
from neurogames.players.rollout import EpisodeResults
from neurogames.runtime import distributed
from neurogames.sims import Sim
from neurogames.sims.python_env import PythonEnv
from neurogames.types import Params

_WITH_ACCELERATOR = HybridExecutor()
"""One instance serves the process, since it remembers which tiles fit in memory."""
_chosen: ContextVar[JaxExecutor | None] = ContextVar("executor", default=None)


def play(
    match: Match, player: Player, candidates: Params, key: Array, episodes: int, *, rivals: Agent | None = None
) -> EpisodeResults:
    """Plays each candidate in the match's open seat.

    Args:
        match: The game, its levels and the other seats' agents.
        player: The kind of player that the candidates are.
        candidates: The player's params, stacked on a first axis. For a compiled game they may be `DeferredParams`.
        key: Episode i depends on this key and i alone, so all candidates meet the same episodes.
        episodes: How many games each candidate plays.
        rivals: An agent whose params are stacked too. It gives each candidate an opponent of its own.

    Returns:
        NumPy arrays that start with [candidates, episodes].
    """
    by_seat = {match.open_seat: candidates}
    if rivals is not None:
        match = match.with_seat(rivals.player.seat, Agent(rivals.player))
        by_seat[rivals.player.seat] = rivals.params
    recipes = {seat: one.recipe for seat, one in by_seat.items() if isinstance(one, DeferredParams)}
    by_seat |= {seat: by_seat[seat].rows for seat in recipes}
    return executor_for(match.sim).play(Batch(match, player, by_seat, key, episodes, recipes))


def reordered(candidates: Params, indices: np.ndarray) -> Params:
    """Returns the candidates at these indices, in the form in which `play` would take them all."""
    if isinstance(candidates, DeferredParams):
        return candidates._replace(rows=reordered(candidates.rows, indices))
    return jax.tree.map(lambda leaf: leaf[indices], candidates)


def executor_for(sim: Sim) -> Executor:
    """Returns the executor that plays this sim's games here and now."""
    if isinstance(sim, PythonEnv):
        return PythonExecutor()
    return MultiHostExecutor(local_executor()) if distributed.count() > 1 else local_executor()


def local_executor() -> JaxExecutor:
    """Returns this host's executor of compiled games: that of `using`, or else the one for JAX's default backend."""
    return _chosen.get() or (CpuExecutor() if jax.default_backend() == "cpu" else _WITH_ACCELERATOR)


@contextmanager
def using(executor: JaxExecutor) -> Iterator[None]:
    """Plays compiled games with `executor` inside the block, on whatever devices JAX has."""
    token = _chosen.set(executor)
    try:
        yield
    finally:
        _chosen.reset(token)
