"""A candidate's named measures: its mean `score`, its `fitness`, and the task's metrics."""

from collections.abc import Sequence

import jax
import numpy as np

from neurogames.arena import play
from neurogames.errors import unknown
from neurogames.keys import Stream, stream_key
from neurogames.players.rollout import EpisodeResults
from neurogames.players.uniform import UniformPlayer
from neurogames.sims.python_env import FitnessFunctionEnv
from neurogames.tasks.contract import Stage, Task

_WITHOUT_METRICS = ("score", "fitness")


def needs_metrics(names: Sequence[str]) -> bool:
    """Tells whether any of the names is a metric, which takes the test's tracker and a call for each candidate."""
    return any(name not in _WITHOUT_METRICS for name in names)


def tracked(task: Task, stage: Stage) -> Stage:
    """Returns the stage with the test's tracker, so that its games have all that the task's metrics read."""
    return stage.tracked_by(task.test.match.tracker)


def all_measures(task: Task, games: EpisodeResults) -> list[dict[str, float]]:
    """Returns every measure of each candidate, from the games [candidates, episodes] of a `tracked` stage."""
    scores, fitness = task.score(games).mean(axis=1).tolist(), task.fitness(games).tolist()
    rows = (jax.tree.map(lambda leaf, row=row: leaf[row : row + 1], games) for row in range(len(scores)))
    return [
        {"score": score, "fitness": own, **task.metrics(row)}
        for row, score, own in zip(rows, scores, fitness, strict=True)
    ]


def named_measures(task: Task, games: EpisodeResults, names: Sequence[str]) -> dict[str, np.ndarray]:
    """Returns an array [candidates] for each name. The games must be `tracked` if the names need metrics."""
    if needs_metrics(names):
        candidates = all_measures(task, games)
        return {name: np.array([candidate[name] for candidate in candidates], float) for name in names}
    return {
        name: np.asarray(task.score(games).mean(axis=1) if name == "score" else task.fitness(games), float)
        for name in names
    }


def random_games(task: Task) -> EpisodeResults:
    """Returns two tracked training games of random moves, [1, 2], on which a function of games can be tried."""
    if isinstance(task.sim, FitnessFunctionEnv):  # It scores only networks, and its results hold nothing else.
        ones = np.ones((1, 2), np.int32)
        return EpisodeResults(ones, ones, (np.zeros((1, 2)),), {})
    match = tracked(task, task.training).match
    return play(match, UniformPlayer(task.sim, task.seat_index), (), stream_key(0, Stream.TRAINING), 2)


def check_names(task: Task, names: Sequence[str]) -> None:
    """Raises UserError for the first name that is no measure of the task."""
    if needs_metrics(names):
        known = all_measures(task, random_games(task))[0]
        for name in names:
            if name not in known:
                raise unknown("measure", name, known)
