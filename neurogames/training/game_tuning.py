"""Evolves a game and not a player: its fitness is how far apart three players of rising strength come out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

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
from neurogames.training.evaluator import ValidationResult, effort
from neurogames.training.learner import Evolution, EvolutionState

Game = tuple[Task, Sequence[Agent]]
"""A task with its parameters set, and the three players seated in it, the weakest first."""


def skills(game: Game, key: Array, matches: int) -> tuple[np.ndarray, EpisodeResults]:
    """[player, match]. The players meet the same episodes."""
    task, agents = game
    each = [one_of(agents, which) for which in range(len(agents))]
    candidates = jax.tree.map(lambda *leaves: np.stack(leaves), *(agent.params for agent in each))
    games = play(task.test.match, each[0].player, candidates, key, matches)
    if not np.isfinite(results := (task.margin or task.score)(games)).all():
        raise UserError(f"a game in this space has a {task.score_name} that is not finite, so games cannot be ranked.")
    return results, games


def depth(results: np.ndarray) -> np.ndarray:
    """Of each match: min(T3 - T2, T2 - T1)."""
    return np.diff(results, axis=0).min(axis=0)


class DepthEvaluator:
    def __init__(self, game_of: Callable[[Genomes], Game], matches: int, seed: int) -> None:
        self._game_of, self._matches, self._validation_key = game_of, matches, stream_key(seed, Stream.VALIDATION)
        self._generation = 0

    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0) -> Outcome:
        self._generation = generation
        played = [skills(self._game_of(genomes.take([one])), key, self._matches) for one in range(len(genomes))]
        return Outcome(np.array([depth(results).mean() for results, _ in played]), **effort(*(g for _, g in played)))

    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        """The latest recommendation holds the title whatever it scores, since to choose it is the tuner's job."""
        results, _ = skills(self._game_of(genomes), self._validation_key, self._matches)
        return [ValidationResult((self._generation,), float(depth(results).mean()))]

    def report(self) -> dict[str, Any]:
        return {}

    def pack(self) -> dict[str, Any]:
        return {"generation": self._generation}

    def unpack(self, packed: dict[str, Any]) -> None:
        self._generation = int(packed["generation"])


@dataclass(frozen=True)
class Tuning(Evolution):
    def candidates(self, state: EvolutionState) -> Genomes:
        recommended = self.optimizer.centre(state.optimizer)
        assert recommended is not None
        return recommended
