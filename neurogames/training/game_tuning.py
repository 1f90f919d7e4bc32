"""Evolves a game and not a player: its fitness is how far apart three players of rising strength come out."""

from collections.abc import Callable, Sequence

import jax
import numpy as np
from jax import Array

from neurogames.arena import play
from neurogames.encodings import Genomes
from neurogames.errors import UserError
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Outcome
from neurogames.players import Agent
from neurogames.players.one_of import one_of
from neurogames.players.rollout import EpisodeResults
from neurogames.tasks import Task
from neurogames.training.evaluator import Evaluation, Evaluator, ValidationResult, effort
from neurogames.types import Packed

Game = tuple[Task, Sequence[Agent]]
"""A task with its parameters set, and the three players seated in it, the weakest first."""


def skills(game: Game, key: Array, matches: int) -> tuple[np.ndarray, EpisodeResults]:
    """Returns each player's result in each match, [players, matches], and the games. All meet the same episodes."""
    task, agents = game
    each = [one_of(agents, which) for which in range(len(agents))]
    candidates = jax.tree.map(lambda *leaves: np.stack(leaves), *(agent.params for agent in each))
    games = play(task.test.match, each[0].player, candidates, key, matches)
    if not np.isfinite(results := (task.margin or task.score)(games)).all():
        raise UserError(f"a game in this space has a {task.score_name} that is not finite, so games cannot be ranked.")
    return results, games


def depth(results: np.ndarray) -> np.ndarray:
    """Returns each match's smallest lead of a player over the next weaker one, from results [players, matches]."""
    return np.diff(results, axis=0).min(axis=0)


class DepthEvaluator(Evaluator):
    """Scores each genome by the `depth` of the game that `game_of` makes of it, over `matches` matches."""

    def __init__(self, game_of: Callable[[Genomes], Game], matches: int, seed: int) -> None:
        self._game_of, self._matches, self._validation_key = game_of, matches, stream_key(seed, Stream.VALIDATION)
        self._generation = 0

    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0, measures: Sequence[str] = ()) -> Evaluation:
        self._generation = generation
        played = [skills(self._game_of(genomes.take([one])), key, self._matches) for one in range(len(genomes))]
        outcome = Outcome(np.array([depth(results).mean() for results, _ in played]))
        return Evaluation(outcome, *effort(*(games for _, games in played)))

    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        """The latest recommendation holds the title whatever it scores, since to choose it is the tuner's job."""
        results, _ = skills(self._game_of(genomes), self._validation_key, self._matches)
        return [ValidationResult((self._generation,), float(depth(results).mean()))]

    def pack(self) -> Packed:
        return {"generation": self._generation}

    def unpack(self, packed: Packed) -> None:
        self._generation = int(packed["generation"])
