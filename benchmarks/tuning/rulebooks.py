"""The search behind the hand-written rules and the scripts of Space Invaders and the campaign, on training episodes.

Run `python -m benchmarks.tuning.rulebooks fuzzy`, or `utility`. It stretches one sensor's classes, or scales one task's
bonuses, at a time, and keeps what helps. The other scripts are in `tune_action`.
"""

import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

import neurogames
from neurogames.arena import play
from neurogames.encodings.contract import SeatIO
from neurogames.encodings.fuzzy import Fuzzy
from neurogames.encodings.fuzzy import files as fuzzy_files
from neurogames.encodings.utility import Utility
from neurogames.encodings.utility import files as utility_files
from neurogames.encodings.utility.scorers import BONUS, Slot
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.players.scripted.rulebooks import FuzzyPlayer, UtilityPlayer
from neurogames.tasks import Task
from neurogames.tasks.contract import levels

FACTORS = (0.5, 0.75, 1.5, 2)
EPISODES, LEAST_GAIN = 600, 0.015


def search(names: Iterable[str], validation: Callable[[dict[str, float]], float]) -> None:
    factors = dict.fromkeys(names, 1.0)
    best = first = validation(factors)
    for name in factors:
        found, factor = max((validation(factors | {name: factor}), factor) for factor in FACTORS)
        if found >= best + LEAST_GAIN:
            best, factors[name] = found, factor
    print(f"{first:.3f} as it stands, and {best:.3f} with the factors {factors}")


def score(task: Task, changed: Any, player: Any) -> float:
    """The unchanged player runs the same code, and is compiled already."""
    games = play(
        task.training.match,
        player,
        levels(changed.seated(task.sim, 0).params),
        stream_key(0, Stream.TRAINING),
        EPISODES,
    )
    return float(task.score(games).mean())


def tune_fuzzy() -> None:
    task = task_from({"task": "space_invaders"})
    system = Fuzzy().build(SeatIO.of(task.sim, 0))
    player, controller = make_player("fuzzy", task.sim, 0).player, system.written

    def validation(factors: dict[str, float]) -> float:
        sensors = (
            one._replace(corners=tuple(factors.get(one.variable, 1) * x for x in one.corners))
            for one in controller.sensors
        )
        return score(task, FuzzyPlayer(fuzzy_files.write(controller._replace(sensors=tuple(sensors)))), player)

    search(
        dict.fromkeys(one.variable for one in controller.sensors if one.variable not in ("bonus", "cover")), validation
    )


def tune_utility() -> None:
    task = task_from({"task": "campaign"})
    ai = Utility().build(SeatIO.of(task.sim, 0))
    player, scorers = make_player("utility", task.sim, 0).player, ai.space.scorers(ai.initial_genome)

    def scaled(slot: Slot, factor: float) -> Slot:
        return slot._replace(values=tuple(np.where(np.arange(4) == BONUS, factor, 1) * slot.values))

    def validation(factors: dict[str, float]) -> float:
        changed = {name: [scaled(slot, factor) for slot in scorers[name]] for name, factor in factors.items()}
        return score(task, UtilityPlayer(utility_files.write(changed)), player)

    search((name for name, slots in scorers.items() if slots), validation)


if __name__ == "__main__":
    neurogames.configure()
    for word in sys.argv[1:] or ("fuzzy", "utility"):
        {"fuzzy": tune_fuzzy, "utility": tune_utility}[word]()
