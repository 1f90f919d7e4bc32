"""One side of one speed comparison: `python -m benchmarks.speed.cases NAME [ARGUMENT ...]` prints its figures as JSON.

Each runs in a process of its own on one core, so that compile time and peak memory are its own.
"""

import itertools
import json
import os
import random
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.speed.board_cases import (
    paper_generations,
    pubeval_openspiel,
    pubeval_ours,
    random_openspiel,
    random_ours,
    random_pgx,
)
from benchmarks.speed.planner_cases import decision, simulations_openspiel, simulations_ours
from benchmarks.speed.python_cases import flappy_ours, flappy_stock
from benchmarks.speed.timing import REPEATS, Figures, rated, timed
from neurogames.encodings import SeatIO
from neurogames.runtime import xla

CARTPOLE_POPULATION = 1000
WIDE_POPULATION, WIDE_HIDDEN = 256, 64
_PEER_GAMES = 2
_AGEING_GENERATIONS = 2


def _ghosts(run: str, which: str) -> tuple[Any, Any]:
    """A NEAT run's experiment, and the genomes of its "first" or "last" population."""
    import neurogames
    from neurogames.experiment.build import Experiment
    from neurogames.keys import Stream, stream_key
    from neurogames.records import archive

    config = neurogames.load(run).config
    experiment = Experiment(config)
    optimizer = config.build_optimizer(experiment.encoding.space, config.run.population)
    key = stream_key(config.run.seed, Stream.START)
    stored = archive.load(Path(run, "checkpoint.npz"))["learner"]["optimizer"]
    return experiment, optimizer.ask(optimizer.init(key) if which == "first" else optimizer.unpack(stored), key)[0]


def pacman_ours(run: str, which: str) -> Figures:
    from neurogames.keys import Stream, stream_key
    from neurogames.training.evaluator import ArenaEvaluator

    experiment, genomes = _ghosts(run, which)
    evaluator, key = ArenaEvaluator(experiment.task, experiment.encoding, 0), stream_key(0, Stream.TRAINING)
    figures = timed(lambda: evaluator.evaluate(genomes, key))
    hidden = sum(experiment.encoding.size(genomes.take([index]))[0] for index in range(len(genomes))) / len(genomes)
    return figures | {"steps": evaluator.evaluate(genomes, key).steps, "hidden": hidden}


def pacman_plain(run: str, which: str) -> Figures:
    import neat

    from neurogames.optimizers.neat.specs import StockNeat
    from neurogames.optimizers.neat.stock import StockOptimizer, from_tables
    from neurogames.sims.pacman import load_maze
    from tests.twins import pacman

    experiment, genomes = _ghosts(run, which)
    config = StockOptimizer(StockNeat(), experiment.encoding.space, len(genomes)).config()
    board = pacman.Board(load_maze("normal").rows)
    members = from_tables(genomes, list(range(len(genomes))))
    for member, output in itertools.product(members, config.genome_config.output_keys):
        member.nodes[output].activation = experiment.encoding.output_activation or member.nodes[output].activation
    networks = [neat.nn.FeedForwardNetwork.create(member, config) for member in members]

    def generation() -> int:
        games = itertools.product(networks, range(_PEER_GAMES))
        return sum(pacman.play(board, network.activate, random.Random(seed)).tick for network, seed in games)

    return timed(generation, 3) | {"steps": generation(), "compile": 0}


def pacman_numba(run: str, which: str) -> Figures:
    from benchmarks.speed import numba_ghosts
    from neurogames.sims.pacman import load_maze

    experiment, genomes = _ghosts(run, which)
    board, games = numba_ghosts.Board.of(load_maze("normal")), experiment.task.training.episodes
    networks = [numba_ghosts.Network.of(diagram) for diagram in experiment.encoding.graphs(genomes)]
    return rated(lambda: sum(numba_ghosts.play(board, network, games)[0] for network in networks), REPEATS)


def genetics(optimizer_name: str, inputs: str, outputs: str, population: str) -> Figures:
    """Reproduction, speciation and making runnable networks, from a fully connected start, on random fitness."""
    import neat
    import numpy as np

    from neurogames.encodings.neat import Neat
    from neurogames.keys import Stream, stream_key
    from neurogames.optimizers import Outcome
    from neurogames.registry import OPTIMIZERS

    encoding = Neat().build(SeatIO.of_size(int(inputs), int(outputs)))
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
    figures = timed(generation, 2 if optimizer_name == "neat_stock" else REPEATS) | {"compile": 0}
    if optimizer_name == "neat":
        tracemalloc.start()
        generation()
        figures["allocated"] = tracemalloc.get_traced_memory()[1] / 2**20
    return figures


def cartpole_ours(encoding: str, optimizer_name: str) -> Figures:
    """A whole generation. It is made of small variations of a champion, so that its episodes run their length.

    Where some still fall, the rollout's time is scaled up to 500 steps for every candidate.
    """
    import jax

    import neurogames
    from benchmarks.speed import crowds
    from neurogames.config.overrides import flatten
    from neurogames.config.resolve import resolve
    from neurogames.experiment.build import Experiment
    from neurogames.training.evaluator import ArenaEvaluator
    from neurogames.training.learner import Evolution

    shape: dict[str, Any] = {"encoding.hidden": [16]} if encoding == "mlp" else {}
    first_by = "cma_es" if encoding == "mlp" else optimizer_name
    with tempfile.TemporaryDirectory() as folder:
        champion = neurogames.evolve(
            task="cartpole", encoding=encoding, optimizer=first_by, plots=False, out=folder, **shape
        ).champion
    jax.clear_caches()
    small_steps = {
        "open_es": {"sigma": 0.01, "learning_rate": 1e-4},
        "cma_neat": {"sigma": 0.01},
        "neat": {f"{gene}_{name}": 1e-3 for gene in ("weight", "bias") for name in ("mutate_power", "replace_rate")},
    }
    settings = {
        "task": {"name": "cartpole", "episodes": 1},
        "encoding": encoding,
        "optimizer": {"name": optimizer_name, **small_steps[optimizer_name]},
    }
    config = resolve(flatten(settings | shape))
    experiment = Experiment(config)
    space = experiment.encoding.space
    optimizer = config.build_optimizer(space, CARTPOLE_POPULATION)
    learner = Evolution(optimizer, ArenaEvaluator(experiment.task, experiment.encoding, 0), space, 0)
    state = learner.init(champion)
    full_length: list[float] = []

    def generation() -> None:
        nonlocal state
        start = time.perf_counter()
        state, advance = learner.advance(state, len(full_length))
        missing_steps = CARTPOLE_POPULATION * crowds.CARTPOLE_STEPS / advance.steps - 1
        full_length.append(time.perf_counter() - start + missing_steps * advance.seconds["rollout"])

    first = timed(generation)
    for _ in range(30):  # NEAT's networks get hidden nodes.
        generation()
    return {"seconds": min(full_length[-REPEATS:]), "compile": first["compile"]}


def wide_ours() -> Figures:
    """The first generation of OpenAI-ES on MinAtar's Breakout, with one episode for each network."""
    from neurogames.config.resolve import resolve
    from neurogames.experiment.build import Experiment

    settings = {"task": "gymnax:Breakout-MinAtar", "task.episodes": 1, "encoding": "mlp", "optimizer": "open_es"}
    learner = Experiment(resolve(settings | {"encoding.hidden": [WIDE_HIDDEN], "population": WIDE_POPULATION})).learner
    state = learner.init(None)
    return timed(lambda: learner.pack(learner.advance(state, 0)[0]))


def evosax_peer(game: str) -> Figures:
    """evosax's OpenAI-ES and gymnax, with ask, rollout and tell in one compiled function, at its best vector width."""
    import jax

    from benchmarks.speed import crowds

    if game == "cartpole":
        generation = crowds.evosax_cartpole(CARTPOLE_POPULATION)
    else:
        generation = crowds.evosax_breakout(WIDE_POPULATION, WIDE_HIDDEN)

    def with_vectors_of(bits: int) -> Figures:
        compiled = jax.jit(generation.func, compiler_options={"xla_cpu_prefer_vector_width": bits})
        return timed(lambda: jax.block_until_ready(compiled(*generation.args)))

    return min(map(with_vectors_of, (256, 512)), key=lambda figures: figures["seconds"])


def action(side: str, task: str) -> Figures:
    from benchmarks.speed import action_cases

    return {"ours": action_cases.ours, "plain": action_cases.plain}[side](task)


def crowd(task: str, *sizes: str) -> Figures:
    """Steps a second by the number of games. The sizes take turns, and each plays as many games in all."""
    from benchmarks.speed import crowds

    works = {int(games): crowds.networks(task, int(games)) for games in sizes}
    steps, seconds = {games: work() for games, work in works.items()}, dict.fromkeys(works, 0.0)
    for games in [*works] * 2:
        start = time.perf_counter()
        for _ in range(max(works) // games):
            works[games]()
        seconds[games] += (time.perf_counter() - start) / (2 * max(works) // games)
    return {str(games): steps[games] / seconds[games] for games in works}


def large_generation(cores: str) -> Figures:
    """Genetics and rollout of 2,000 NEAT ghosts, with a device a core."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(os.getppid()))[: int(cores)])
    xla.configure(cache=False, devices=int(cores))
    from neurogames.config.resolve import resolve
    from neurogames.experiment.build import Experiment

    learner = Experiment(
        resolve({"task": "pacman_ghosts", "task.opponent": "cost_based", "encoding": "neat", "population": 2000})
    ).learner
    state = learner.init(None)

    def generation() -> int:
        nonlocal state
        state, advance = learner.advance(state, 0)
        return advance.steps

    generation()
    start = time.perf_counter()
    return {"steps": sum(generation() for _ in range(3)), "seconds": time.perf_counter() - start}


CASES: dict[str, Callable[..., Figures]] = {
    case.__name__: case
    for case in (
        *(pacman_ours, pacman_plain, pacman_numba, genetics, cartpole_ours, wide_ours, evosax_peer),
        *(random_ours, random_pgx, random_openspiel, pubeval_ours, pubeval_openspiel, paper_generations),
        *(decision, simulations_ours, simulations_openspiel),
        *(action, crowd, large_generation, flappy_ours, flappy_stock),
    )
}

if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if "PLAIN_XLA" not in os.environ:
        xla.configure(cache=False)
    print(json.dumps(CASES[sys.argv[1]](*sys.argv[2:])))
