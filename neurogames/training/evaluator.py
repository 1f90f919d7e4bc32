"""Turns genomes into outcomes by playing a task's episodes in the arena."""

from typing import Any, NamedTuple, Protocol

import jax
import numpy as np
from jax import Array

from neurogames.arena import play
from neurogames.encodings import Encoding, Genomes
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Outcome
from neurogames.players import Entrant
from neurogames.players.network import Chooser
from neurogames.players.playout import Games
from neurogames.records.statistics import mean_interval
from neurogames.tasks import Stage, Task


class Merit(NamedTuple):
    """How a candidate did on the validation episodes. The greater `rank` is the better champion."""

    rank: tuple[float, ...]
    score: float


class Evaluator(Protocol):
    def evaluate(self, genomes: Genomes, key: Array) -> Outcome: ...

    def validate(self, genomes: Genomes) -> list[Merit]: ...

    def pack(self) -> dict[str, Any]:
        """Whatever later results depend on."""

    def unpack(self, packed: dict[str, Any]) -> None: ...


class ArenaEvaluator:
    def __init__(self, task: Task, encoding: Encoding, seed: int, tests_success: bool = False) -> None:
        self._task, self._encoding = task, encoding
        self._player = Chooser(task.sim, task.seat_index, encoding)
        self._validation_key = stream_key(seed, Stream.VALIDATION)
        self._solver = task.solver if tests_success else None
        self._capacity = 0  # It only grows, so that no size is compiled twice.

    def _play(self, genomes: Genomes, stage: Stage, key: Array) -> Games:
        self._capacity = max(self._capacity, self._encoding.capacity(genomes))
        return play(stage.match, self._player, self._encoding.decode(genomes, self._capacity), key, stage.episodes)

    def evaluate(self, genomes: Genomes, key: Array) -> Outcome:
        def trial(index: int, stage: Stage) -> Games:
            return self._play(genomes.take([index]), stage, self._validation_key)

        games = self._play(genomes, self._task.training, key)
        solver = self._solver(games, trial) if self._solver else None
        return Outcome(self._task.fitness(games), int(games.steps.sum(dtype=np.int64)), solver)

    def validate(self, genomes: Genomes) -> list[Merit]:
        games = self._play(genomes, self._task.validation, self._validation_key)
        scores = Outcome(self._task.score(games).mean(axis=1)).fitness.tolist()
        pairs = zip(scores, Outcome(self._task.fitness(games)).fitness.tolist(), strict=True)
        return [Merit(pair[::-1] if self._task.champion_by_fitness else pair, pair[0]) for pair in pairs]

    def pack(self) -> dict[str, Any]:
        return {"capacity": self._capacity}

    def unpack(self, packed: dict[str, Any]) -> None:
        self._capacity = int(packed["capacity"])


def score_on_test(task: Task, entrant: Entrant, seed: int = 0) -> dict[str, Any]:
    """The test result. It does not depend on a run's seed, so all runs of a task meet the same episodes."""
    alone = jax.tree.map(lambda leaf: np.asarray(leaf)[None], entrant.params)
    games = play(task.test.match, entrant.player, alone, stream_key(seed, Stream.TEST), task.test.episodes)
    scores = task.score(games)[0]
    return {
        "episodes": task.test.episodes,
        "score": float(scores.mean()),
        "ci95": list(mean_interval(scores)),
        "metrics": task.metrics(games),
    }
