"""The search behind the defaults of the planners for tactics: a grid, on training games against `greedy_action`.

Run `python -m benchmarks.tune_tactics`, with the names of some of GRIDS if not all.
"""

import itertools
import sys
from typing import Any

from neurogames import backend
from neurogames.api.config import resolve
from neurogames.api.players import hire
from neurogames.arena import play
from neurogames.keys import Stream, stream_key
from neurogames.tasks.contract import levels

GAMES = 30
GRIDS: dict[str, dict[str, tuple[Any, ...]]] = {
    "uct": {"rollout": (0, 4), "exploration": (0.03, 0.1, 0.3, 1)},
    "online_evolution": {"population": (10, 40), "mutation": (0.3, 1), "follow_up": (0, 0.5, 0.9)},
}


def tune(name: str) -> None:
    task, grid = resolve({"task": "tactics"}).task.settings.build(hire), GRIDS[name]
    for values in itertools.product(*grid.values()):
        player = f"{name}:" + ",".join(f"{key}={value}" for key, value in zip(grid, values, strict=True))
        entrant = hire(player, task.sim, task.seat_index)
        games = play(task.training.match, entrant.player, levels(entrant.params), stream_key(0, Stream.TRAINING), GAMES)
        print(f"{player}: fitness {task.fitness(games)[0]:.3f}, score {task.score(games).mean():.3f}", flush=True)


if __name__ == "__main__":
    backend.configure()
    for planner in sys.argv[1:] or GRIDS:
        tune(planner)
