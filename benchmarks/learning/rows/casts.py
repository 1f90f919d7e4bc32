"""The figures of difficulty levels, of maps of styles, and of fronts."""

import tempfile
from pathlib import Path

import numpy as np
from jax import Array

import neurogames
from benchmarks.docs import ROOT
from benchmarks.learning.functions import SPHERE_BOUND, optimized, sphere
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import as_settings, duration, pick, summary, train
from benchmarks.learning.tables import Table, minutes, minutes_heading, scored
from neurogames.config.resolve import resolve
from neurogames.encodings import Genomes
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.experiment.build import Experiment
from neurogames.optimizers.quality_diversity import CmaMae
from neurogames.training.evaluator import Evaluation
from neurogames.training.learner import Evolution
from neurogames.viz.cast import draw_cast
from neurogames.viz.render import to_png

_SPHERE_SIZE, _SPHERE_CELLS, _SPHERE_GENERATIONS = 100, 100, 10_000
_SPHERE_PUBLISHED = {"qd_score": 633_369, "coverage": 0.810}


def sphere_benchmark(row: Row) -> Figures:
    """Runs pyribs's benchmark with its settings: 15 emitters of 36, a step of 0.5 and a learning rate of 0.01."""
    space, reach = RealSpace((Leaf("point", (_SPHERE_SIZE,)),)), _SPHERE_SIZE / 2 * SPHERE_BOUND
    the_map = {"descriptors": ["first", "second"], "cells": _SPHERE_CELLS, "ranges": [-reach, reach] * 2}
    method = CmaMae(**the_map, replays=0, emitters=15, climbers=0, sigma=0.5, learning_rate=0.01, floor=0)  # type: ignore[arg-type]
    archives = [
        optimized(method.build(space, 540), space, sphere, _SPHERE_GENERATIONS, seed) for seed in range(row.seeds)
    ]
    return {
        "seeds": [{"qd_score": one.fitness.sum(), "coverage": len(one.fitness) / _SPHERE_CELLS**2} for one in archives]
    }


def sphere_table(figures: Figures) -> Table:
    lines = {f"Ours, seed {seed}": one for seed, one in enumerate(figures["seeds"])} | {
        "pyribs, 20 trials": _SPHERE_PUBLISHED
    }
    cells = ([name, f"{one['qd_score']:,.0f}", f"{one['coverage']:.1%}"] for name, one in lines.items())
    return [["`cma_mae`", "QD score", "Cells filled"], *cells]


def _behaviours_visited(settings: str, descriptors: tuple[str, ...]) -> np.ndarray:
    """Returns the behaviour of every candidate of a run, each on its own generation's training games."""
    experiment, visited = Experiment(resolve(as_settings(settings))), []
    learner = experiment.learner
    assert isinstance(learner, Evolution)
    evaluate = learner.evaluator.evaluate

    def noting(genomes: Genomes, key: Array, generation: int, measures: object) -> Evaluation:
        evaluation = evaluate(genomes, key, generation, descriptors)
        visited.append(np.column_stack([evaluation.outcome.measures[name] for name in descriptors]))
        return evaluation

    learner.evaluator.evaluate = noting  # type: ignore[method-assign, assignment]
    state, steps = learner.init(None), 0
    while steps < (experiment.budget.steps or 0):
        state, result = learner.advance(state, len(visited))
        steps += result.steps
    return np.concatenate(visited)


def ghosts_map(row: Row) -> Figures:
    """Also draws the docs' picture of the map."""
    of_the_map, default = row.runs
    run = train(of_the_map)
    elites = run.archive
    assert elites is not None
    (ROOT / "docs" / "images" / "map.png").write_bytes(to_png(draw_cast(elites).scene, 1))
    corner, size = elites.measures["cell_low"][0], (elites.measures["cell_high"] - elites.measures["cell_low"])[0]
    visited = np.unique((_behaviours_visited(default, elites.axes) - corner) // size, axis=0)
    return pick(summary(run), "score", "ci95") | duration(run) | {"cells": len(elites.fitness), "visited": len(visited)}


def ghosts_map_table(figures: Figures) -> Table:
    return [
        ["Cells filled", "Cells that a default run ever visits", "Champion's test score", minutes_heading([figures])],
        [str(figures["cells"]), str(figures["visited"]), scored(figures), minutes(figures)],
    ]


_PONG = ROOT / "examples" / "pong.py"
_OWN_GAME = f"{_PONG}:Pong"
_LEVELS = {"space_battle": "one_step", "pacman_ghosts": "cost_based", "pacman": "followers:noise=0.1"}


def levels(row: Row) -> Figures:
    """Finds three levels of each game's shipped champion, and of a run on the examples' Pong."""
    cases = {task: ("champion", task, opponent) for task, opponent in _LEVELS.items()}
    with tempfile.TemporaryDirectory() as folder:
        pong = neurogames.evolve(task=_OWN_GAME, steps=2e7, plots=False, out=Path(folder, "pong"))
        cases["pong.py:Pong"] = (str(pong.path), _OWN_GAME, f"{_PONG}:tracker:delay=4")
        return {
            name: {
                "opponent": opponent.replace(str(_PONG), _PONG.name),
                "levels": [
                    pick(level, "target", "score", "ci95")
                    for level in neurogames.levels(player, task=task, opponent=opponent, out=Path(folder, str(number)))[
                        "levels"
                    ]
                ],
            }
            for number, (name, (player, task, opponent)) in enumerate(cases.items())
        }


def levels_table(figures: Figures) -> Table:
    targets = [f"Target {level['target']}" for level in next(iter(figures.values()))["levels"]]
    lines = ([f"`{name}`", f"`{one['opponent']}`", *map(scored, one["levels"])] for name, one in figures.items())
    return [["Game", "Against", *targets], *lines]


ROWS = {
    "levels": Row(levels, levels_table, tasks=tuple(_LEVELS)),
    "sphere": Row(sphere_benchmark, sphere_table),
    "ghosts_map": Row(
        ghosts_map, ghosts_map_table, ("task=pacman_ghosts optimizer=cma_mae steps=4e8", "task=pacman_ghosts")
    ),
}
