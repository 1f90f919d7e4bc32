"""The search behind the pieces' values of the `material` player, on training episodes.

Run `python -m benchmarks.tuning.material checkers` (or `chess`). Each value is varied by itself, against the player
with the game's own values and at the task's depth. A score above 0.5, beyond its interval, would call for a change.
"""

import sys

import numpy as np

from neurogames.arena import play
from neurogames.config.resolve import resolve
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.records.statistics import mean_interval
from neurogames.runtime import xla
from neurogames.sims.boards import BoardGame

EPISODES = {"checkers": 4000, "chess": 300}
GRIDS: dict[str, dict[str, tuple[float, ...]]] = {
    "checkers": {"king": (1, 1.1, 1.3, 1.75, 2, 2.5, 3.5)},
    "chess": {"knight": (2.5, 3.25), "bishop": (2.5, 3.25), "rook": (4.5, 5.5), "queen": (8, 10)},
}


def main(name: str) -> None:
    task = resolve({"task": name}).task.settings.build(make_player)
    assert isinstance(task.sim, BoardGame)
    stage, usual = task.validation, dict(task.sim.piece_values)
    player = make_player("material", task.sim, 0, stage.search).player
    for piece, values in GRIDS[name].items():
        candidates = np.array([list((usual | {piece: value}).values()) for value in values], np.float32)
        games = play(stage.match, player, candidates, stream_key(0, Stream.TRAINING), EPISODES[name])
        for value, scores in zip(values, task.score(games), strict=True):
            print(
                f"{piece} {value}: {scores.mean():.3f} ({'{:.3f} to {:.3f}'.format(*mean_interval(scores))})",
                flush=True,
            )


if __name__ == "__main__":
    xla.configure()
    main(sys.argv[1])
