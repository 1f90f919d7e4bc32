"""The search behind the defaults of the planners for tactics and skirmish: a grid, on training games.

Run `python -m benchmarks.tuning.planners`, with the names of some of GRIDS if not all.
"""

import itertools
import sys
from typing import Any, NamedTuple

from neurogames.arena import play
from neurogames.config.resolve import resolve
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.runtime import xla
from neurogames.tasks.contract import levels

GAMES = 30


class Grid(NamedTuple):
    task: dict[str, Any]
    values: dict[str, tuple[Any, ...]]


_TACTICS = {"task": "tactics"}
_SKIRMISH = {"task": "skirmish", "task.units": 16, "task.opponent": "pgs"}
GRIDS = {
    "uct@tactics": Grid(_TACTICS, {"rollout": (0, 4), "exploration": (0.03, 0.1, 0.3, 1)}),
    "online_evolution": Grid(_TACTICS, {"population": (10, 40), "mutation": (0.3, 1), "follow_up": (0, 0.5, 0.9)}),
    "pgs": Grid(
        _SKIRMISH,
        {
            "portfolio": ("[nokav,kiter]", "[kiter,nokav,charger,withdrawer,gatherer]"),
            "passes": (1, 2),
            "responses": (0, 1),
        },
    ),
    "poe": Grid(_SKIRMISH | {"task.units": 32}, {"macro": (3, 5, 8), "groups": (0, 1)}),
    "uct@skirmish": Grid(_SKIRMISH, {"levels": (1, 2), "exploration": (0.03, 0.3)}),
}


def tune(name: str) -> None:
    task, grid = resolve(GRIDS[name].task).task.settings.build(make_player), GRIDS[name].values
    for values in itertools.product(*grid.values()):
        settings = ",".join(f"{key}={value}" for key, value in zip(grid, values, strict=True))
        agent = make_player(player := f"{name.partition('@')[0]}:{settings}", task.sim, task.seat_index)
        games = play(task.training.match, agent.player, levels(agent.params), stream_key(0, Stream.TRAINING), GAMES)
        print(f"{player}: fitness {task.fitness(games)[0]:.3f}, score {task.score(games).mean():.3f}", flush=True)


if __name__ == "__main__":
    xla.configure()
    for planner in sys.argv[1:] or GRIDS:
        tune(planner)
