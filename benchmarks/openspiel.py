"""OpenSpiel's tree search, which ours is compared with in strength and in speed."""

from typing import Any

SIMULATIONS = 2000


def openspiel_bot(game: Any, seed: int) -> Any:
    """The bot has OpenSpiel's usual exploration, one random roll-out a simulation, and no solver."""
    import pyspiel

    return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, SIMULATIONS, 1000, False, seed, False)
