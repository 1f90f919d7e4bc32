"""Searches the constants of `opponent_model` on training episodes: `python -m benchmarks.tuning.roshambo`."""

import itertools

import numpy as np

import neurogames
from neurogames.arena import play
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key

EPISODES = 100


def main() -> None:
    neurogames.configure()
    grid = np.array([*itertools.product((0.8, 0.9, 0.95, 0.98, 1), (0, 0.5, 1, 2))], np.float32)
    params, scores = {"decay": grid[:, 0], "caution": grid[:, 1]}, []
    for opponent in ("mixed", "opponent_model:levels=1,decay=0.95,caution=0"):
        task = task_from({"task": "roshambo", "task.opponent": opponent})
        player = make_player("opponent_model", task.sim, 0).player
        scores.append(task.fitness(play(task.training.match, player, params, stream_key(0, Stream.TRAINING), EPISODES)))
    for score, (decay, caution) in sorted(zip(np.mean(scores, axis=0), grid.tolist(), strict=True))[-5:]:
        print(f"{score:.4f} decay={decay:.2f} caution={caution}")


if __name__ == "__main__":
    main()
