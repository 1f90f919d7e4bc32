"""A game in plain Python, examples/flappy.py, evolved by neat-python and by us. A step is one frame of one bird."""

import os
import random
import tempfile
import time
from typing import Any

import neat

import neurogames
from benchmarks.speed.timing import Figures
from examples import flappy

GENERATIONS = 60
_INI = flappy.__file__.replace(".py", ".ini")
_FRAMES_FOR_A_PIPE = (flappy.FIRST_DISTANCE + flappy.PIPE_WIDTH) // flappy.PIPE_SPEED
_frames = [0]


def _count(score: float) -> float:
    """Adds the frames behind a score to the count, which is cheaper than counting them as they are flown."""
    pipes, frames = divmod(round(10 * score), _FRAMES_FOR_A_PIPE + 50)
    _frames[0] += pipes * _FRAMES_FOR_A_PIPE + frames
    return score


def eval_genomes(genomes: list[tuple[int, Any]], config: Any) -> None:
    flappy.eval_genomes(genomes, config)
    for _, genome in genomes:
        _count(genome.fitness)


def fitness(network: Any) -> float:
    return _count(flappy.fitness(network))


def _one_by_one(genomes: list[tuple[int, Any]], config: Any) -> None:
    seed, state = random.random(), random.getstate()
    for _, genome in genomes:
        random.seed(seed)
        genome.fitness = fitness(neat.nn.FeedForwardNetwork.create(genome, config))
    random.setstate(state)


def flappy_stock(function: str) -> Figures:
    classes = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*classes, _INI)
    config.no_fitness_termination = True
    random.seed(0)
    start = time.perf_counter()
    neat.Population(config).run(eval_genomes if function == "eval_genomes" else _one_by_one, GENERATIONS)
    return {"steps": _frames[0], "seconds": time.perf_counter() - start, "compile": 0}


class _Stopwatch(neurogames.Observer):
    """Times all generations but the first, in which programs compile and workers start."""

    def __init__(self) -> None:
        self.marks: list[tuple[float, int]] = [(time.perf_counter(), 0)]

    def generation(self, metrics: dict[str, Any]) -> None:
        self.marks.append((time.perf_counter(), sum(_counts())))


def _counts() -> list[int]:
    """Returns the frames counted by the copy of this file that `task=FILE.py:Name` has imported."""
    from neurogames.user_code.importing import imported_files

    return [module._frames[0] for module in imported_files().values()]


def flappy_ours(function: str, encoding: str, cores: str = "1") -> Figures:
    """Whole generations, with genetics, validation and checkpoints. On several cores the frames are not counted."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(os.getppid()))[-int(cores) :])
    neurogames.configure(cache=False, devices=int(cores))
    settings = {
        "task": f"{__file__}:{function}",
        "encoding": encoding,
        "optimizer.config": _INI,
        "task.test_episodes": 2,
    }
    stopwatch = _Stopwatch()
    with tempfile.TemporaryDirectory() as folder:
        budget: dict[str, Any] = {"generations": GENERATIONS, "until_solved": False, "plots": False, "out": folder}
        neurogames.evolve(observer=stopwatch, **settings, **budget)
    (began, _), (start, first), *_, (end, last) = stopwatch.marks
    return {"steps": last - first, "seconds": end - start, "compile": start - began}
