"""Scores one player on a task's test episodes, which nothing that trains may see."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import jax
import numpy as np

from neurogames.arena import play_alone, replay
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.players.rollout import EpisodeResults
from neurogames.records.json_text import with_nulls
from neurogames.records.statistics import mean_interval
from neurogames.sims.python_env import FitnessFunctionEnv
from neurogames.tasks import Task
from neurogames.tasks.contract import Origin, Tested
from neurogames.tasks.reports import baselines

_GAMES_COMPARED, _STEPS_COMPARED = 12, 200


def play_test(task: Task, agent: Agent, seed: int, series: int = 0) -> EpisodeResults:
    """Returns the agent's test games, [1, episodes]. Each series has other episodes."""
    return play_alone(task.test.match, agent, stream_key(seed, Stream.TEST, series), task.test.episodes)


def interval(task: Task, scores: np.ndarray) -> list[float]:
    """Returns the 95% interval of the mean of `scores`, [episodes], within the task's range."""
    if task.score_range is None:
        return list(mean_interval(scores))
    return list(map(float, np.clip(mean_interval(scores, may_be_shares=False), *task.score_range)))


def repeats_itself(task: Task, agent: Agent, games: EpisodeResults, seed: int, series: int = 0) -> bool:
    """Tells whether these test games are deterministic, so that each level is one game played over and over.

    Equal results do not show that, since a good player may win every game alike. So a few are replayed and compared.
    """
    match = task.test.match
    levels = match.level_count
    if task.test.episodes <= levels or agent.player.learns:
        return False
    results = jax.tree.leaves((games.steps, games.ending, games.returns, games.facts))
    if not all(np.array_equal(result[0, levels:], result[0, :-levels], equal_nan=True) for result in results):
        return False
    if isinstance(task.sim, FitnessFunctionEnv):
        return True

    def course(episode: int) -> list[bytes]:
        _, positions = replay(match, agent, stream_key(seed, Stream.TEST, series), episode, _STEPS_COMPARED)
        return [np.asarray(leaf).tobytes() for leaf in jax.tree.leaves([position.state for position in positions])]

    first = course(0)
    return all(course(episode) == first for episode in range(levels, task.test.episodes, levels)[:_GAMES_COMPARED])


def _mean_score(task: Task, agent: Agent, games: EpisodeResults, seed: int) -> dict[str, Any]:
    with np.errstate(invalid="ignore", over="ignore"):
        scores = task.score(games)[0]
        score = float(scores.mean())
    has_interval = math.isfinite(score) and not repeats_itself(task, agent, games, seed)
    return {"episodes": task.test.episodes, "score": score, "ci95": interval(task, scores) if has_interval else None}


def brief_score(task: Task, agent: Agent, seed: int = 0) -> dict[str, Any]:
    """Returns the `episodes`, the `score` and the `ci95` of `score_on_test`, without the work of the rest."""
    return with_nulls(_mean_score(task, agent, play_test(task, agent, seed), seed))


def score_on_test(task: Task, agent: Agent, seed: int = 0, origin: Origin | None = None) -> dict[str, Any]:
    """Returns the test result, with what the task's reports add. `origin` is given for a run's champion.

    The episodes depend on `seed` and not on a run's, so all runs of a task meet the same ones.
    A score or a metric that is not a finite number is None. So is the interval of games that hold no luck.
    """
    games = play_test(task, agent, seed)
    with np.errstate(invalid="ignore", over="ignore"):
        scores, metrics = task.score(games)[0], task.metrics(games)
    result: dict[str, Any] = _mean_score(task, agent, games, seed) | {"metrics": metrics}
    if task.minimize:
        result["minimize"] = True
    if failures := int((~np.isfinite(scores)).sum()):
        sound = scores[np.isfinite(scores)]
        result |= {"non_finite_episodes": failures, "score_of_the_rest": float(sound.mean()) if len(sound) else None}
    for report in task.reports:
        with np.errstate(invalid="ignore", over="ignore"):
            entries = report(Tested(task, agent, result["score"], origin))
        for key, value in entries.items():
            result[key] = result[key] | value if isinstance(result.get(key), dict) else value
    return with_nulls(result)


def score_champion(task: Task, agent: Agent, origin: Origin, others: Mapping[str, Agent]) -> dict[str, Any]:
    """Returns the test result for a run's summary, in which `others` are the first of the `baselines`."""
    return score_on_test(replace(task, reports=(baselines(others), *task.reports)), agent, origin=origin)
