"""One side of one speed comparison: `python -m benchmarks.cases NAME [ARGUMENT ...]` prints its figures as JSON.

Each runs in a process of its own on one core, so that compile time and peak memory are its own.
"""

import itertools
import json
import os
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurogames import backend

Figures = dict[str, float]
REPEATS = 5
CARTPOLE_POPULATION, CARTPOLE_STEPS = 1000, 500
_PEER_GAMES = 4
_AGEING_GENERATIONS = 3


def timed(work: Callable[[], Any]) -> Figures:
    """The best of several calls, and how much longer the first one took."""
    seconds = []
    for _ in range(1 + REPEATS):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return {"seconds": min(seconds[1:]), "compile": max(seconds[0] - min(seconds[1:]), 0)}


def _ghosts(run: str, which: str) -> tuple[Any, Any, Any]:
    """A NEAT run's experiment, and the genomes and neat-python config of its "first" or "last" population."""
    import neurogames
    from neurogames.api.experiment import Experiment
    from neurogames.keys import Stream, stream_key
    from neurogames.records import archive

    config = neurogames.load(run).config
    experiment = Experiment(config)
    optimizer = config.optimizer.settings.build(experiment.encoding.space, config.run.population)
    key = stream_key(config.run.seed, Stream.START)
    stored = archive.load(Path(run, "checkpoint.npz"))["learner"]["optimizer"]
    genomes, state = optimizer.ask(optimizer.init(key) if which == "first" else optimizer.unpack(stored), key)
    return experiment, genomes, state.config


def pacman_ours(run: str, which: str) -> Figures:
    from neurogames.keys import Stream, stream_key
    from neurogames.training.evaluator import ArenaEvaluator

    experiment, genomes, _ = _ghosts(run, which)
    evaluator, key = ArenaEvaluator(experiment.task, experiment.encoding, 0), stream_key(0, Stream.TRAINING)
    figures = timed(lambda: evaluator.evaluate(genomes, key))
    hidden = sum(experiment.encoding.size(genomes.take([index]))[0] for index in range(len(genomes))) / len(genomes)
    return figures | {"steps": evaluator.evaluate(genomes, key).steps, "hidden": hidden}


def pacman_plain(run: str, which: str) -> Figures:
    import neat

    from neurogames.optimizers.neat.stock import from_tables
    from neurogames.sims.pacman import load_maze
    from tests.twins import pacman

    _, genomes, config = _ghosts(run, which)
    board = pacman.Board(load_maze("normal").rows)
    members = from_tables(genomes, list(range(len(genomes))))
    networks = [neat.nn.FeedForwardNetwork.create(member, config) for member in members]

    def generation() -> int:
        games = itertools.product(networks, range(_PEER_GAMES))
        return sum(pacman.play(board, network.activate, random.Random(seed)).tick for network, seed in games)

    return timed(generation) | {"steps": generation(), "compile": 0}


def genetics(optimizer_name: str, inputs: str, outputs: str, population: str) -> Figures:
    """Reproduction, speciation and making runnable networks, from a fully connected start, on random fitness."""
    import neat
    import numpy as np

    from neurogames.encodings.neat import Neat
    from neurogames.keys import Stream, stream_key
    from neurogames.optimizers import Outcome
    from neurogames.registry import OPTIMIZERS

    encoding = Neat().build(int(inputs), int(outputs))
    optimizer = OPTIMIZERS.load(optimizer_name)(initial_connection="full_direct").build(encoding.space, int(population))
    state, rng = optimizer.init(stream_key(0, Stream.START)), np.random.default_rng(0)

    def generation() -> None:
        key = stream_key(0, Stream.TELL, state.generation)
        if optimizer_name == "neat_stock":
            genomes = [neat.nn.FeedForwardNetwork.create(genome, state.config) for genome in state.population.values()]
        else:
            genomes, _ = optimizer.ask(state, key)
            encoding.decode(genomes, encoding.capacity(genomes))
        optimizer.tell(state, genomes, Outcome(rng.random(int(population))), key)

    for _ in range(_AGEING_GENERATIONS):
        generation()
    figures = timed(generation) | {"compile": 0}
    if optimizer_name == "neat":
        tracemalloc.start()
        generation()
        figures["allocated"] = tracemalloc.get_traced_memory()[1] / 2**20
    return figures


def cartpole_ours(encoding: str) -> Figures:
    """A whole generation. The limits are lifted so that every episode has 500 steps, as the peer's scan does."""
    import numpy as np

    from neurogames.api.config import resolve
    from neurogames.api.experiment import Experiment
    from neurogames.sims.poles.cartpole import Rules
    from neurogames.tasks import Stage
    from neurogames.tasks.contract import levels
    from neurogames.training.evaluator import ArenaEvaluator
    from neurogames.training.learner import Evolution

    method = {"optimizer": "open_es", "encoding.hidden": [16]} if encoding == "mlp" else {}
    config = resolve({"task": "cartpole", "encoding": encoding, "population": CARTPOLE_POPULATION, **method})
    experiment = Experiment(config)
    endless = levels(Rules(np.int32(CARTPOLE_STEPS), np.float32(np.inf), np.float32(np.inf)))
    task = replace(experiment.task, training=Stage(replace(experiment.task.training.match, levels=endless), 1))
    space = experiment.encoding.space
    optimizer = config.optimizer.settings.build(space, CARTPOLE_POPULATION)
    learner = Evolution(optimizer, ArenaEvaluator(task, experiment.encoding, 0), space, 0)
    state, counter = learner.init(None), itertools.count()

    def generation() -> None:
        nonlocal state
        state, advance = learner.advance(state, next(counter))
        assert advance.steps == CARTPOLE_POPULATION * CARTPOLE_STEPS

    first = timed(generation)
    for _ in range(20):  # NEAT's networks get hidden nodes.
        generation()
    return timed(generation) | {"compile": first["compile"]}


def cartpole_peer() -> Figures:
    """evosax's OpenAI-ES and gymnax, with ask, rollout and tell in one compiled function."""
    import gymnax
    import jax
    import jax.numpy as jnp
    from evosax.algorithms import Open_ES

    env, env_params = gymnax.make("CartPole-v1")
    shapes = {"w1": (4, 16), "b1": (16,), "w2": (16, 2), "b2": (2,)}
    solution = {name: jnp.zeros(shape) for name, shape in shapes.items()}
    strategy = Open_ES(CARTPOLE_POPULATION, solution)
    params = strategy.default_params

    def episode(weights: Any, key: Any) -> Any:
        def step(carry: Any, key: Any) -> Any:
            observation, state, alive, total = carry
            action = jnp.argmax(jnp.tanh(observation @ weights["w1"] + weights["b1"]) @ weights["w2"] + weights["b2"])
            observation, state, reward, ended, *_ = env.step(key, state, action, env_params)
            return (observation, state, alive & ~ended, total + alive * reward), None

        start = (*env.reset(key, env_params), jnp.bool_(True), jnp.float32(0))
        return jax.lax.scan(step, start, jax.random.split(key, CARTPOLE_STEPS))[0][-1]

    @jax.jit
    def generation(state: Any, key: Any) -> Any:
        population, state = strategy.ask(key, state, params)
        returns = jax.vmap(episode, in_axes=(0, None))(population, key)
        return strategy.tell(key, population, -returns, state, params)[0]

    state = strategy.init(jax.random.key(0), solution, params)
    return timed(lambda: jax.block_until_ready(generation(state, jax.random.key(1))))


CASES: dict[str, Callable[..., Figures]] = {
    case.__name__: case for case in (pacman_ours, pacman_plain, genetics, cartpole_ours, cartpole_peer)
}

if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if "PLAIN_XLA" not in os.environ:
        backend.configure(cache=False)
    print(json.dumps(CASES[sys.argv[1]](*sys.argv[2:])))
