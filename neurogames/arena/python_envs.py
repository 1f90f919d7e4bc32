"""Plays games that run in Python: each step of a few dozen, and then one compiled decision for them all."""

import itertools
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.arena.environments import Pool, pool_of
from neurogames.arena.executor import Batch, Executor
from neurogames.encodings.calling import Network
from neurogames.errors import UserError
from neurogames.keys import host_rng, nth_key
from neurogames.players import Player
from neurogames.players.network.roles import PolicyPlayer
from neurogames.players.rollout import EpisodeResults
from neurogames.sims import RUNNING
from neurogames.sims.python_env import (
    FitnessFunctionEnv,
    SteppedEnv,
    WithOwnLuck,
    global_generator_states,
    global_generators_kept,
    seed_global_generators,
)
from neurogames.types import Memory, Params
from neurogames.user_code.errors import wrap_errors

LANES = 32


def episode_seeds(key: Array, episodes: int) -> list[int]:
    """Returns a seed for each episode. Seed i depends on the key and i alone."""
    return host_rng(key).integers(2**32, size=episodes).tolist()


class PythonExecutor(Executor):
    """Plays games that cannot be compiled. Every host plays all of them."""

    def play(self, batch: Batch) -> EpisodeResults:
        game, player, candidates = batch.match.sim, batch.player, batch.candidates[batch.match.open_seat]
        shape = batch.size
        games = EpisodeResults(np.zeros(shape, np.int32), np.zeros(shape, np.int32), (np.zeros(shape),), {})
        seeds = episode_seeds(batch.key, batch.episodes)
        with global_generators_kept():
            if isinstance(game, FitnessFunctionEnv):
                _judge(game, player, candidates, seeds, games)
                return games
            assert isinstance(game, SteppedEnv)
            with pool_of(game) as pool:
                play_all = partial(_step_through, game, pool, player, jax.device_put(candidates), seeds, games)
                if not play_all():
                    pool.draws_in_steps = True
                    play_all()
        return games


def _judge(
    game: FitnessFunctionEnv, player: Player, candidates: Params, seeds: list[int], games: EpisodeResults
) -> None:
    """Scores each candidate with the fitness function. A call of the function counts as one step."""
    if not isinstance(player, PolicyPlayer):
        raise UserError(f"{game.name} is a fitness function, so only a run's network can be scored by it.")
    for row in range(len(games.steps)):
        network = Network(player.encoding, jax.tree.map(lambda leaf, row=row: leaf[row], candidates))
        for column, seed in enumerate(seeds):
            network.reset()
            games.returns[0][row, column] = game.fitness(network, seed)
    games.steps[:], games.ending[:] = 1, 1


def _step_through(
    game: SteppedEnv, pool: Pool, player: Player, candidates: Params, seeds: list[int], games: EpisodeResults
) -> bool:
    """Fills in `games`. A lane whose game ends takes up the next.

    Keeping each lane's state of the global generators costs more than most steps do. So that is left out until a step
    is seen to draw from them, and then this returns False, for the caller to start again with it.
    """
    lanes = pool.take(min(LANES, games.steps.size))
    if pool.draws_in_steps:
        lanes = [WithOwnLuck(episodes) for episodes in lanes]
    waiting = itertools.product(*map(range, games.steps.shape))
    playing: dict[int, tuple[int, ...]] = {}
    features = np.zeros((LANES, len(game.seats[0].features)), np.float32)
    progress = np.zeros((LANES, 3), np.uint32)  # the candidate, the seed and the steps so far
    memories, free = None, list(range(len(lanes)))
    while True:
        with wrap_errors(game.name):
            for lane, place in zip(free, waiting, strict=False):
                playing[lane], seed = place, seeds[place[1]]
                seed_global_generators(seed)
                features[lane], progress[lane] = lanes[lane].start(seed), (place[0], seed, 0)
                games.returns[0][place] = 0
        if not playing:
            return True
        if free:
            luck = global_generator_states()
        decided, memories = decide(player, candidates, memories, features, progress)
        actions, free = np.asarray(decided), []
        progress[:, 2] += 1
        with wrap_errors(game.name):
            for lane, place in list(playing.items()):
                features[lane], reward, ending = lanes[lane].step(actions[lane])
                games.returns[0][place] += reward
                if ending != RUNNING:
                    games.steps[place], games.ending[place] = progress[lane, 2], ending
                    del playing[lane]
                    free.append(lane)
        if free and not pool.draws_in_steps and global_generator_states() != luck:
            return False


@partial(jax.jit, static_argnums=0)
def decide(
    player: Player, candidates: Params, memories: Memory, features: Array, progress: Array
) -> tuple[Array, Memory]:
    """Returns each lane's action and memory. `memories` may be None while all lanes are at their first step."""

    def in_lane(memory: Memory, seen: Array, numbers: Array) -> tuple[Array, Memory]:
        candidate, seed, steps = numbers
        params = jax.tree.map(lambda leaf: leaf[candidate], candidates)
        key = jax.random.fold_in(jax.random.key(0, impl="threefry2x32"), seed)
        fresh = player.start(params, key)
        memory = fresh if memory is None else jax.tree.map(partial(jnp.where, steps == 0), fresh, memory)
        return player.act(params, memory, (), seen, nth_key(key, steps + 1))

    return jax.vmap(in_lane)(memories, features, progress)
