"""The grid search behind the constants of Pac-Man's scripted players, on training episodes of all mazes.

Run `python -m benchmarks.tuning.pacman`. A bot is tuned for pellets eaten and ghosts for the share caught, each
averaged over the other side's scripts.
"""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from neurogames.arena import Match, play
from neurogames.keys import Stream, stream_key
from neurogames.registry import PLAYERS
from neurogames.runtime import xla
from neurogames.sims.pacman import GHOST_SEAT, MAZES, Pacman, load_maze, make_rules
from neurogames.sims.pacman.game import CAUGHT
from neurogames.tasks.contract import levels

EPISODES = 2000
BOTS = ("cost_based", "rule_based", "advanced")
GHOSTS = ("random", "followers", "near_optimal")
DISTANCES = (3, 10, 30, 100, 300, 1000, 10000)
GRIDS: dict[str, dict[str, tuple[float, ...]]] = {
    "rule_based": {"no_pellet_distance": DISTANCES},
    "advanced": {"no_pellet_distance": DISTANCES, "no_ghost_distance": DISTANCES},
    "near_optimal": {
        "attraction_power": (0, 0.1, 0.25, 0.5, 1, 2),
        "repulsion_power": (1, 2, 5, 10, 20, 50, 100),
    },
}


def search(name: str) -> list[tuple[float, dict[str, Any]]]:
    """Every point of the script's grid with its merit, best first."""
    sim = Pacman()
    mazes = levels(*(make_rules(load_maze(maze)) for maze in MAZES))
    script = PLAYERS.load(name)()
    points = [dict(zip(GRIDS[name], values, strict=True)) for values in itertools.product(*GRIDS[name].values())]
    candidates = levels(*(replace(script, **point).seated(sim, script.seat).params for point in points))
    results = []
    for other in BOTS if script.seat == GHOST_SEAT else GHOSTS:
        opponent = PLAYERS.load(other)().seated(sim, 1 - script.seat)
        match = Match(sim, mazes, (opponent, None) if script.seat == GHOST_SEAT else (None, opponent))
        player = script.seated(sim, script.seat).player
        games = play(match, player, candidates, stream_key(0, Stream.TRAINING), EPISODES)
        eaten = games.facts["pellets"] / np.resize(mazes.pellet_count, EPISODES)
        results.append((games.ending == CAUGHT if script.seat == GHOST_SEAT else eaten).mean(1))
    return sorted(zip(np.mean(results, axis=0).tolist(), points, strict=True), key=lambda row: -row[0])


if __name__ == "__main__":
    xla.configure()
    for script_name in GRIDS:
        print(script_name, *(f"\n  {validation:.3f} {point}" for validation, point in search(script_name)[:12]))
