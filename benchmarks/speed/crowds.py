"""Work of a given number of games, for the benchmarks of scale. Each call plays them all and returns their steps."""

import math
from collections.abc import Callable
from functools import partial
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
from neurogames.players.rollout import EpisodeResults
from neurogames.players.uniform import Random
from neurogames.registry import SIMS
from neurogames.sims.boards import Rules
from neurogames.tasks.contract import levels

Work = Callable[[], int]
Games = Callable[[], EpisodeResults]
EPISODES, VARIANTS = 10, 100
CARTPOLE_STEPS = 500
_PGX_NAMES = {"tictactoe": "tic_tac_toe"}


def counted(games: Games) -> Work:
    return lambda: int(games().steps.sum(dtype=np.int64))


def networks(task: str, games: int) -> Work:
    return counted(variations(neurogames.load("champion", task), games))


def variations(champion: neurogames.Run, games: int) -> Games:
    """A population of variations on a run's champion. A larger one repeats them, so its games are as long."""
    experiment, key = Experiment(champion.config), stream_key(0, Stream.ASK)
    optimizer = champion.config.build_optimizer(experiment.encoding.space, VARIANTS)
    genomes, _ = optimizer.ask(optimizer.init(key, champion.champion), key)
    params = experiment.encoding.decode(genomes, experiment.encoding.capacity(genomes))
    population = jax.tree.map(lambda leaf: np.asarray(leaf)[np.arange(games // EPISODES) % VARIANTS], params)
    match = experiment.task.training.match
    player = network_player(match.sim, match.open_seat, experiment.encoding, None)
    return partial(play, match, player, population, key, EPISODES)


def random_play(name: str, games: int) -> Work:
    return counted(random_games(name, games))


def random_games(name: str, games: int) -> Games:
    """Whole games of a board game, with results fetched to the host."""
    sim = SIMS.load(name)()
    match = Match(sim, levels(Rules()), (None, Random().seated(sim, 1)))
    return partial(play, match, Random().seated(sim, 0).player, (), jax.random.key(0), games)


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


def evosax_cartpole(population_size: int) -> partial[Any]:
    """One generation of evosax's OpenAI-ES on gymnax's CartPole, with its arguments, ready to be compiled whole."""
    import gymnax
    from evosax.algorithms import Open_ES

    env, env_params = gymnax.make("CartPole-v1")
    shapes = {"w1": (4, 16), "b1": (16,), "w2": (16, 2), "b2": (2,)}
    solution = {name: jnp.zeros(shape) for name, shape in shapes.items()}
    strategy = Open_ES(population_size, solution)
    params = strategy.default_params

    def episode(weights: Any, key: Any) -> Any:
        def step(carry: Any, key: Any) -> Any:
            observation, state, alive, total = carry
            action = jnp.argmax(jnp.tanh(observation @ weights["w1"] + weights["b1"]) @ weights["w2"] + weights["b2"])
            observation, state, reward, ended, *_ = env.step(key, state, action, env_params)
            return (observation, state, alive & ~ended, total + alive * reward), None

        start = (*env.reset(key, env_params), jnp.bool_(True), jnp.float32(0))
        return jax.lax.scan(step, start, jax.random.split(key, CARTPOLE_STEPS))[0][-1]

    def generation(state: Any, key: Any) -> Any:
        population, state = strategy.ask(key, state, params)
        returns = jax.vmap(episode, in_axes=(0, None))(population, key)
        return strategy.tell(key, population, -returns, state, params)[0]

    return partial(generation, strategy.init(jax.random.key(0), solution, params), jax.random.key(1))


def evosax_breakout(population_size: int, hidden: int) -> partial[Any]:
    """The same on MinAtar's Breakout. The games stop as soon as the last has ended."""
    import gymnax
    from evosax.algorithms import Open_ES

    env, env_params = gymnax.make("Breakout-MinAtar")
    inputs, outputs = math.prod(env.obs_shape), env.num_actions
    shapes = {"w1": (inputs, hidden), "b1": (hidden,), "w2": (hidden, outputs), "b2": (outputs,)}
    solution = {name: jnp.zeros(shape) for name, shape in shapes.items()}
    strategy = Open_ES(population_size, solution)
    params = strategy.default_params

    def episode(weights: Any, key: Any) -> Any:
        def step(carry: Any) -> Any:
            observation, state, _, total = carry
            values = jnp.tanh(observation.ravel() @ weights["w1"] + weights["b1"])
            action = jnp.argmax(values @ weights["w2"] + weights["b2"])
            observation, state, reward, ended, _ = env.step_env(key, state, action, env_params)
            return observation, state, ended, total + reward

        start = (*env.reset(key, env_params), jnp.bool_(False), jnp.float32(0))
        return jax.lax.while_loop(lambda carry: ~carry[2], step, start)[-1]

    def generation(state: Any, key: Any) -> Any:
        population, state = strategy.ask(key, state, params)
        returns = jax.vmap(episode, in_axes=(0, None))(population, key)
        return strategy.tell(key, population, -returns, state, params)[0]

    return partial(generation, strategy.init(jax.random.key(0), solution, params), jax.random.key(1))


def evosax_generation(games: int) -> Work:
    """That generation, compiled. Every step counts, even after the pole has fallen."""
    generation = evosax_cartpole(games)
    compiled = jax.jit(generation.func)

    def work() -> int:
        jax.block_until_ready(compiled(*generation.args))
        return games * CARTPOLE_STEPS

    return work
