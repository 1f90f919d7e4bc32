"""Reports that any task may list in `Task.reports`, to add entries to a test result and a run's summary."""

import math
from collections.abc import Mapping

import numpy as np

from neurogames.arena import play_alone
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.tasks.contract import Report, Stage, Tested
from neurogames.types import Json


def baselines(agents: Mapping[str, Agent]) -> Report:
    """Returns a report of these agents' test scores and metrics, by name, beside those of a run's champion."""

    def report(tested: Tested) -> Json:
        if tested.origin is None:
            return {}
        task, scores, metrics = tested.task, {}, {}
        for name, agent in agents.items():
            games = play_alone(task.test.match, agent, stream_key(0, Stream.TEST), task.test.episodes)
            scores[name], metrics[name] = float(task.score(games)[0].mean()), task.metrics(games)
        return {"baselines": scores, "baseline_metrics": metrics}

    return report


def generalization_gap(seen: Stage) -> Report:
    """Returns a report of a champion's `training_score`, and of its `gap` to the test score.

    `seen` has the training episodes under the test's conditions. The champion plays those of its last generations,
    about as many as the test has.
    """

    def report(tested: Tested) -> Json:
        task, agent, score, origin = tested
        if origin is None or not math.isfinite(score):
            return {}
        generations = range(max(origin.generation, 1))[-math.ceil(task.test.episodes / seen.episodes) :]
        keys = (stream_key(origin.seed, Stream.TRAINING, generation) for generation in generations)
        on_seen = float(np.mean([task.score(play_alone(seen.match, agent, key, seen.episodes)) for key in keys]))
        return {"training_score": on_seen, "gap": on_seen - score}

    return report
