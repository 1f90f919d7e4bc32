"""Work of a given number of games, for the benchmarks of scale. Each call plays them all and returns their steps."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

import neurogames
from neurogames.arena import Match, play
from neurogames.experiment.build import Experiment
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.players.network.roles import network_player
from neurogames.players.uniform import Random
from neurogames.registry import SIMS
from neurogames.sims.boards import Rules
from neurogames.tasks.contract import levels

Work = Callable[[], int]
EPISODES, VARIANTS = 10, 100
_PGX_NAMES = {"tictactoe": "tic_tac_toe"}


def networks(task: str, games: int) -> Work:
    """A population of variations on the shipped champion. A larger one repeats them, so its games are as long."""
    champion = neurogames.load("champion", task)
    experiment, key = Experiment(champion.config), stream_key(0, Stream.ASK)
    optimizer = champion.config.build_optimizer(experiment.encoding.space, VARIANTS)
    genomes, _ = optimizer.ask(optimizer.init(key, champion.champion), key)
    params = experiment.encoding.decode(genomes, experiment.encoding.capacity(genomes))
    population = jax.tree.map(lambda leaf: np.asarray(leaf)[np.arange(games // EPISODES) % VARIANTS], params)
    match = experiment.task.training.match
    player = network_player(match.sim, match.open_seat, experiment.encoding, None)
    return lambda: int(play(match, player, population, key, EPISODES).steps.sum(dtype=np.int64))


def random_play(name: str, games: int) -> Work:
    """Whole games of a board game, with results fetched to the host."""
    sim = SIMS.load(name)()
    match = Match(sim, levels(Rules()), (None, Random().seated(sim, 1)))
    return lambda: int(play(match, Random().seated(sim, 0).player, (), jax.random.key(0), games).steps.sum())


def self_play(task: str, name: str, games: int) -> Work:
    """A scripted player in both seats."""
    match = task_from({"task": task, "task.opponent": name}).test.match
    player, params = make_player(name, match.sim, match.open_seat)
    alone = jax.tree.map(lambda leaf: leaf[None], params)
    return lambda: int(play(match, player, alone, jax.random.key(0), games).steps.sum())


def pgx_random_play(name: str, games: int, steps: int) -> Work:
    """Games side by side in one compiled scan.

    Finished games start again, so that every step counts, and observations are left for XLA to drop.
    """
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(_PGX_NAMES.get(name, name))
    step = jax.vmap(auto_reset(env.step, env.init))

    def move(state: Any, key: Any) -> tuple[Any, None]:
        legal = state.legal_action_mask
        totals = jnp.cumsum(legal, axis=1)
        action = (totals <= jax.random.uniform(key, (len(legal), 1)) * totals[:, -1:]).sum(axis=1)
        return step(state, action, jax.random.split(key, len(legal))), None

    @jax.jit
    def moves(state: Any) -> Any:
        return jax.lax.scan(move, state, jax.random.split(jax.random.key(0), steps))[0].rewards

    start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.key(1), games))

    def work() -> int:
        jax.block_until_ready(moves(start))
        return games * steps

    return work
