"""Gives any task another fitness: a function of a candidate's metrics."""

from collections.abc import Callable
from dataclasses import replace

import jax
import numpy as np

from neurogames.players.rollout import EpisodeResults
from neurogames.tasks.contract import Stage, Task

Objective = Callable[[dict[str, float]], float]


def measures(task: Task, games: EpisodeResults) -> list[dict[str, float]]:
    """For each candidate its metrics, its `score`, and the task's own `fitness`."""
    scores, fitness = task.score(games).mean(axis=1).tolist(), task.fitness(games).tolist()
    rows = (jax.tree.map(lambda leaf, row=row: leaf[row : row + 1], games) for row in range(len(scores)))
    return [
        {"score": score, "fitness": own, **task.metrics(row)}
        for row, score, own in zip(rows, scores, fitness, strict=True)
    ]


def with_objective(task: Task, objective: Objective) -> Task:
    """The champion is chosen by the objective too. The score stays the task's, so that runs can be compared."""

    def watched(stage: Stage) -> Stage:
        return stage._replace(match=replace(stage.match, tracker=task.test.match.tracker))

    return replace(
        task,
        training=watched(task.training),
        validation=watched(task.validation),
        warm_up=task.warm_up and (task.warm_up[0], watched(task.warm_up[1])),
        curriculum=task.curriculum and task.curriculum._replace(stages=tuple(map(watched, task.curriculum.stages))),
        fitness=lambda games: np.array([objective(one) for one in measures(task, games)], float),
        metrics=lambda games: task.metrics(games) | {"objective": objective(measures(task, games)[0])},
        champion_by_fitness=True,
        evolved_for_score=False,
    )
