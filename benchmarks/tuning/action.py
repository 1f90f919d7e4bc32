"""The search behind the constants of scripts: differential evolution on training episodes.

Run `python -m benchmarks.tuning.action run_and_jump`, or any other name of SEARCHES.
"""

import sys
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import differential_evolution

from neurogames.arena import play
from neurogames.config.resolve import resolve
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.registry import PLAYERS
from neurogames.runtime import xla
from neurogames.sims.racing.game import FINISHED
from neurogames.tasks.contract import levels


class Search(NamedTuple):
    ranges: dict[str, tuple[float, float]]  # whole numbers for settings that are
    tasks: list[dict[str, Any]]  # the merit is the mean over their training stages
    episodes: int
    generations: int
    must_finish: bool = False
    margin: tuple[str, ...] = ()  # settings with which it must finish even when they are 5% higher


_CAMPAIGN = {"focus": (0.05, 1.0), "ambition": (-0.3, 0.8)}
SEARCHES = {
    "run_and_jump": Search(
        {"hold": (1, 20), "rest": (0, 12), "stride": (1, 40), "walk": (0, 20)},
        [{"task": "platformer", "task.patience": 300}],
        episodes=300,
        generations=12,
    ),
    "scripted": Search(
        {
            "look_metres": (0.0, 10.0),
            "look_seconds": (0.1, 0.6),
            "look_widths": (0.0, 1.0),
            "damping": (0.2, 1.0),
            "cornering": (0.6, 1.1),
            "room": (0.0, 0.8),
            "braking": (0.7, 1.05),
            "sharing": (0.5, 1.1),
            "easing": (0.0, 0.8),
        },
        [{"task": "racing", "task.training_laps": 1}],
        episodes=200,
        generations=16,
        must_finish=True,
        margin=("cornering", "braking", "look_metres", "look_seconds", "look_widths"),
    ),
    "one_step": Search(
        {
            "lead": (0.0, 2.0),
            "range": (40.0, 300.0),
            "approach": (0.0, 0.1),
            "pursuit": (0.0, 1.0),
            "caution": (0.0, 10.0),
            "foresight": (0.0, 80.0),
            "spread": (10.0, 150.0),
            "reach": (100.0, 420.0),
        },
        [
            {"task": task, "task.opponent": opponent}
            for task in ("space_battle", "space_battle_evolved")
            for opponent in ("rotate_and_shoot", "one_step")
        ],
        episodes=16,
        generations=20,
    ),
    "shoot_nearest": Search(
        {"gain": (1.0, 60.0), "aim": (0.05, 2.0), "cover": (0.0, 1.0)}, [{"task": "space_invaders"}], 100, 8
    ),
    "kiter": Search(
        {"melee_room": (0, 120), "ranged_room": (0, 300)},
        [
            {"task": "skirmish", "task.opponent": opponent, "task.units": units}
            for opponent in ("nokav", "attack_closest")
            for units in (8, 16)
        ],
        episodes=200,
        generations=10,
    ),
    "hunter": Search(
        {
            "speed": (0.0, 1.0),
            "firing_speed": (-1.0, 1.0),
            "aim": (0.0, 1.0),
            "loyalty": (0.0, 0.2),
            "swerve": (0.4, 1.0),
        },
        [{"task": "nero_battle", "task.opponent": opponent, "task.robots": 16} for opponent in ("untrained", "hunter")],
        episodes=8,
        generations=10,
    ),
    "populist": Search(
        _CAMPAIGN | dict.fromkeys(("raise_funds", "expose"), (0.0, 3.0)), [{"task": "campaign"}], 200, 10
    ),
    "kingmaker": Search(
        _CAMPAIGN | dict.fromkeys(("court", "raise_funds", "cover_up"), (0.0, 10.0)), [{"task": "campaign"}], 200, 10
    ),
}


def tune(name: str) -> None:
    script, search = PLAYERS.load(name)(), SEARCHES[name]
    tasks = [resolve(settings).task.settings.build(make_player) for settings in search.tasks]
    kinds = [type(low) for low, _ in search.ranges.values()]

    def named(point: np.ndarray) -> dict[str, Any]:
        return {key: kind(f"{value:.3g}") for key, kind, value in zip(search.ranges, kinds, point, strict=True)}

    def results(scripts: list[Any]) -> np.ndarray:
        results = []
        for task in tasks:
            agents = [one.seated(task.sim, task.seat_index) for one in scripts]
            stacked, key = levels(*(agent.params for agent in agents)), stream_key(0, Stream.TRAINING)
            games = play(task.training.match, agents[0].player, stacked, key, search.episodes)
            penalty = 1000 * (games.ending != FINISHED).mean(axis=1) if search.must_finish else 0
            results.append(task.fitness(games) - penalty)
        return np.mean(results, axis=0)

    def costs(points: np.ndarray) -> np.ndarray:
        scripts = [replace(script, **named(point)) for point in points.T]
        bolder = [replace(one, **{key: 1.05 * getattr(one, key) for key in search.margin}) for one in scripts]
        return -(np.minimum(results(scripts), results(bolder)) if search.margin else results(scripts))

    found = differential_evolution(
        costs,
        list(search.ranges.values()),
        maxiter=search.generations,
        popsize=6,
        tol=0,
        rng=0,
        polish=False,
        updating="deferred",
        integrality=[kind is int for kind in kinds],
        vectorized=True,
    )
    print(f"{name}: {results([script])[0]:.3f} as it stands, and {-found.fun:.3f} with {named(found.x)}")


if __name__ == "__main__":
    xla.configure()
    for script_name in sys.argv[1:] or SEARCHES:
        tune(script_name)
