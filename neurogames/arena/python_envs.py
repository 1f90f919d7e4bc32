"""Plays games that run in Python, and shares them among the cores."""

import jax
import numpy as np
from jax import Array

from neurogames.arena.environments import workers_for
from neurogames.arena.executor import Batch, Executor
from neurogames.arena.fitness_calls import fitness_table
from neurogames.arena.lanes import Pairing, Table, play_in_lanes
from neurogames.errors import UserError
from neurogames.keys import host_rng
from neurogames.players.network.roles import PolicyPlayer
from neurogames.players.rollout import EpisodeResults
from neurogames.runtime.devices import on_cpu
from neurogames.sims.python_env import FitnessFunctionEnv, SteppedEnv

_JOB_SIZES = 6, 2, 1
"""Calls of a fitness function differ much in length, so each worker takes more of them as it comes free.

Every job costs a round trip. So a worker's first is large, and its last is small, for all to end together.
"""


def episode_seeds(key: Array, episodes: int) -> list[int]:
    """Returns a seed for each episode. Seed i depends on the key and i alone."""
    return host_rng(key).integers(2**32, size=episodes).tolist()


class PythonExecutor(Executor):
    """Plays games that cannot be compiled. Every host plays all of them."""

    @on_cpu()
    def play(self, batch: Batch) -> EpisodeResults:
        game = batch.match.sim
        if isinstance(game, FitnessFunctionEnv):
            return _call_function(game, batch)
        assert isinstance(game, SteppedEnv)
        return _step_through(game, batch)


def _call_function(game: FitnessFunctionEnv, batch: Batch) -> EpisodeResults:
    if not isinstance(batch.player, PolicyPlayer):
        raise UserError(f"{game.name} is a fitness function, so only a run's network can be scored by it.")
    workers, candidates = workers_for(game), batch.candidates[batch.match.open_seat]
    count, seeds = batch.size[0], np.array(episode_seeds(batch.key, batch.episodes))
    sizes = np.repeat(_JOB_SIZES, workers.count) if workers.count > 1 else np.ones(1)
    ends = np.round(count * np.cumsum(sizes) / sizes.sum()).astype(int)
    rows = [some for some in np.split(np.arange(count), ends) if len(some)]
    columns = np.array_split(seeds, min(len(seeds), -(-len(sizes) // len(rows))))
    parts = [jax.tree.map(lambda leaf, some=some: leaf[some], candidates) for some in rows]
    jobs = [(part, some.tolist()) for part in parts for some in columns]
    tables = iter(workers.map(fitness_table, (game, batch.player.encoding), jobs))
    ones = np.ones(batch.size, np.int32)
    return EpisodeResults(ones, ones, (np.block([[next(tables) for _ in columns] for _ in rows]),), {})


def _step_through(game: SteppedEnv, batch: Batch) -> EpisodeResults:
    """Each worker gets one share of the games, since lanes stand idle at the end of every share."""
    match, workers, (count, episodes) = batch.match, workers_for(game), batch.size
    table = Table(game, match.rollout(batch.player).players, match.opening_steps, match.open_seat)
    params = tuple(
        batch.candidates[seat] if seat in batch.candidates else jax.tree.map(lambda leaf: np.asarray(leaf)[None], own)
        for seat, own in enumerate(match.params(()))
    )
    seeds = episode_seeds(batch.key, episodes)
    games = [Pairing(row, column, seeds[column // match.repeats]) for row, column in np.ndindex(count, episodes)]
    dealt = np.argsort([game.episode for game in games], kind="stable")  # So that all get their part of a long episode.
    shares = [dealt[first :: workers.count] for first in range(min(workers.count, len(games)))]
    jobs = [(params, match.levels, [games[number] for number in share]) for share in shares]
    places = np.argsort(np.concatenate(shares)).reshape(count, episodes)
    return jax.tree.map(lambda *parts: np.concatenate(parts)[places], *workers.map(play_in_lanes, (table,), jobs))
