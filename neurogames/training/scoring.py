"""Scores one player on a task's test episodes, which nothing that trains may see."""

from typing import Any

import jax
import numpy as np
from jax import Array

from neurogames.arena import play, play_series
from neurogames.keys import Stream, stream_key
from neurogames.players import Entrant
from neurogames.players.playout import Games
from neurogames.records.statistics import mean_interval
from neurogames.tasks import Stage, Task


def _play_alone(stage: Stage, entrant: Entrant, key: Array) -> Games:
    if entrant.player.learns:
        return play_series(stage.match, entrant, key, range(stage.episodes))[0]
    alone = jax.tree.map(lambda leaf: np.asarray(leaf)[None], entrant.params)
    return play(stage.match, entrant.player, alone, key, stage.episodes)


def score_on_seen(task: Task, entrant: Entrant, seed: int, generations: int) -> float:
    """The score on the last training episodes of so many generations, about as many as the test has."""
    assert task.seen is not None
    wanted = -(-task.test.episodes // task.seen.episodes)
    keys = (stream_key(seed, Stream.TRAINING, generation) for generation in range(generations)[-wanted:])
    return float(np.mean([task.score(_play_alone(task.seen, entrant, key)) for key in keys]))


def play_test(task: Task, entrant: Entrant, seed: int, series: int = 0) -> Games:
    """Each series has other episodes."""
    return _play_alone(task.test, entrant, stream_key(seed, Stream.TEST, series))


def interval(task: Task, scores: np.ndarray) -> list[float]:
    if task.score_range is None:
        return list(mean_interval(scores))
    return list(map(float, np.clip(mean_interval(scores, may_be_shares=False), *task.score_range)))


def score_on_test(task: Task, entrant: Entrant, seed: int = 0) -> dict[str, Any]:
    """The test result. It does not depend on a run's seed, so all runs of a task meet the same episodes."""
    games = play_test(task, entrant, seed)
    scores = task.score(games)[0]
    audit = task.audit and task.audit(entrant)
    return {
        "episodes": task.test.episodes,
        "score": float(scores.mean()),
        "ci95": interval(task, scores),
        "metrics": task.metrics(games),
        **({"audit": audit} if audit else {}),
    }
