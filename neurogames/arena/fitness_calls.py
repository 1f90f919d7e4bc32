"""Scores networks by a fitness function. Each network's part in a call counts as one step."""

from collections.abc import Sequence

import numpy as np

from neurogames.encodings import Encoding
from neurogames.encodings.calling import CallableParams
from neurogames.runtime.worker_process import still_alive
from neurogames.sims.python_env import FitnessFunctionEnv, global_generators_kept


def fitness_table(
    game: FitnessFunctionEnv, encoding: Encoding, candidates: CallableParams, seeds: Sequence[int]
) -> np.ndarray:
    """Returns the fitness of each candidate under each seed, [candidates, seeds]."""
    networks = candidates.networks(encoding)
    calls = [networks] if game.takes_all_at_once else [[network] for network in networks]

    def call(together: list, seed: int) -> list[float]:
        still_alive()
        for network in together:
            network.reset()
        return game.fitnesses(together, seed)

    with global_generators_kept():
        return np.concatenate([np.transpose([call(together, seed) for seed in seeds]) for together in calls])
