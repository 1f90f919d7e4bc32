"""A finished run's `summary.json`: the test of its champion and of the baselines, and what the run spent."""

import platform
import warnings
from importlib import metadata
from typing import Any

from neurogames.config.pools import Pools
from neurogames.config.resolve import Config
from neurogames.encodings import Encoding
from neurogames.errors import Notice
from neurogames.experiment.players import make_player
from neurogames.experiment.pools import score_against_each
from neurogames.players import Agent
from neurogames.runtime.xla import device_name
from neurogames.tasks import Task
from neurogames.tasks.contract import Origin
from neurogames.training.champion import Champion
from neurogames.training.loop import Progress
from neurogames.training.scoring import score_champion
from neurogames.version import __version__

_PACKAGES = ("jax", "numpy", "evosax", "neat-python")


def summarize(
    config: Config, task: Task, encoding: Encoding, champion: Champion, progress: Progress, met: Pools
) -> dict[str, Any]:
    """Plays the test episodes, and returns the summary. `met` is what the run has trained and validated on."""
    seated, origin = task.seated(encoding, champion.genome), Origin(config.run.seed, champion.generation)
    result = score_champion(task, seated, origin, _baselines(config, task, encoding))
    hidden, links = encoding.size(champion.genome)
    if encoding.is_network and not links:
        warnings.warn("the champion has no links, so what it does cannot depend on what it sees.", Notice, stacklevel=2)
    against = score_against_each(config, task, result, lambda on: on.seated(encoding, champion.genome), met)
    return {
        "task": config.task.name,
        "encoding": config.encoding.name,
        "optimizer": config.optimizer.name,
        "preset": config.run.preset,
        "seed": config.run.seed,
        "score_name": task.score_name,
        "evolved_for_score": task.evolved_for_score,
        **result,
        "test_opponents": list(task.test.opponents),
        "test_opponent_met_before": bool(task.test.opponents) and (against[0]["met"] if against else _is_met(task)),
        **({"against": against} if against else {}),
        **({"solved": progress.solved} if config.run.until_solved else {}),
        **({"steered": True} if progress.steered else {}),
        "generations": progress.generation,
        "evaluations": progress.evaluations,
        "steps": progress.steps,
        "model_calls": progress.model_calls,
        "seconds": progress.seconds,
        "champion": {"generation": champion.generation, "hidden": hidden, "links": links},
        **encoding.summary(champion.genome, task.io),
        "rules_version": task.sim.version,
        "versions": {
            "neurogames": __version__,
            "python": platform.python_version(),
            **{package: metadata.version(package) for package in _PACKAGES},
        },
        "device": device_name(),
    }


def _is_met(task: Task) -> bool:
    return not {*task.training.opponents, *task.validation.opponents}.isdisjoint(task.test.opponents)


def _baselines(config: Config, task: Task, encoding: Encoding) -> dict[str, Agent]:
    agents = {name: make_player(name, task.sim, task.seat_index, task.test.search) for name in task.baselines}
    if (name := config.encoding.settings.initial_baseline(task.sim.name)) and encoding.initial_genome:
        agents[name] = task.seated(encoding, encoding.initial_genome)
    return agents
