"""Gives any task another fitness: a function of a candidate's measures."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from neurogames.tasks.contract import Task
from neurogames.tasks.measures import all_measures, tracked

Objective = Callable[[dict[str, float]], float]


def with_objective(task: Task, objective: Objective) -> Task:
    """Returns the task with `objective` as its fitness, by which the champion is chosen too.

    The score stays the task's, so that runs can be compared.
    """
    curriculum = task.curriculum
    if curriculum:
        curriculum = curriculum._replace(stages=tuple(tracked(task, stage) for stage in curriculum.stages))
    coevolution = task.coevolution
    if coevolution:
        coevolution = coevolution._replace(stage=tracked(task, coevolution.stage))
        if task.sim.is_symmetric:  # The measures are those of one seat, so a game counts for that seat alone.
            coevolution = coevolution._replace(rival_fitness=None)
    return replace(
        task,
        training=tracked(task, task.training),
        validation=tracked(task, task.validation),
        curriculum=curriculum,
        coevolution=coevolution,
        pairings=task.pairings and tracked(task, task.pairings),
        fitness=lambda games: np.array([objective(one) for one in all_measures(task, games)], float),
        metrics=lambda games: task.metrics(games) | {"objective": objective(all_measures(task, games)[0])},
        champion_by_fitness=True,
        evolved_for_score=False,
    )
