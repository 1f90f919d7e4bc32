"""Turns genomes into outcomes by playing a task's episodes in the arena."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np
from jax import Array

from neurogames.arena import play
from neurogames.arena.kernel import forget_programs
from neurogames.encodings import Encoding, Genomes, Space
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Outcome
from neurogames.players import Player
from neurogames.players.network.roles import network_player
from neurogames.players.rollout import EpisodeResults
from neurogames.records.json_text import with_nulls
from neurogames.tasks import Stage, Task

_GROWN = 8
"""From this capacity on, the programs that networks outgrow are freed. Each holds about 10 MB."""


class ValidationResult(NamedTuple):
    """How a candidate did on the validation episodes. The greater `rank` is the better champion."""

    rank: tuple[float, ...]
    score: float | None  # None if it is not a finite number

    def is_close_to(self, other: "ValidationResult") -> bool:
        """Whether the two differ by no more than rounding."""
        return len(self.rank) == len(other.rank) and bool(np.allclose(self.rank, other.rank, rtol=1e-6, atol=0))


def _validation_result(task: Task, scores: np.ndarray, fitness: float) -> ValidationResult:
    """From a candidate's score in each episode, and its fitness over them all.

    One with a result that is not finite ranks below all that have none. Among its like, it ranks by how many of its
    episodes are sound, and then by those, so that a champion can improve in a game that now and then fails for all.
    """
    score = float(scores.mean())
    if math.isfinite(score) and math.isfinite(fitness):
        return ValidationResult(
            (fitness, task.sign * score) if task.champion_by_fitness else (task.sign * score, fitness), score
        )
    sound = task.sign * scores[np.isfinite(scores)]
    rank = (-math.inf, -math.inf, len(sound), float(sound.mean()) if len(sound) else 0.0)
    return ValidationResult(rank, score if math.isfinite(score) else None)


class Champion(NamedTuple):
    genome: Genomes
    validation: ValidationResult
    generation: int

    def pack(self) -> dict[str, Any]:
        rank, score = self.validation
        return {
            "genome": self.genome.arrays(),
            "rank": with_nulls(rank),
            "validation": score,
            "generation": self.generation,
        }

    @classmethod
    def unpack(cls, packed: dict[str, Any], space: Space) -> "Champion":
        validation = ValidationResult(
            tuple(-math.inf if part is None else part for part in packed["rank"]), packed["validation"]
        )
        return cls(space.load(packed["genome"]), validation, packed["generation"])


def update_champion(
    holder: Champion | None, candidates: Genomes, results: list[ValidationResult], generation: int
) -> tuple[Champion, float | None]:
    """The champion after these candidates were validated, and the score of the best of them."""
    best = max(range(len(results)), key=lambda index: results[index].rank)
    if holder is None or results[best].rank > holder.validation.rank:
        holder = Champion(candidates.take([best]), results[best], generation)
    return holder, results[best].score


class Evaluator(Protocol):
    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0) -> Outcome: ...

    def validate(self, genomes: Genomes) -> list[ValidationResult]: ...

    def report(self) -> dict[str, Any]:
        """JSON values for `metrics.jsonl`."""

    def pack(self) -> dict[str, Any]:
        """Whatever later results depend on."""

    def unpack(self, packed: dict[str, Any]) -> None: ...


class ArenaEvaluator:
    def __init__(self, task: Task, encoding: Encoding, seed: int, tests_success: bool = False) -> None:
        self.task, self.encoding = task, encoding
        self._validation_key = stream_key(seed, Stream.VALIDATION)
        self._solver = task.solver if tests_success else None
        self._capacity = 0  # It only grows, so that no size is compiled twice.
        self._level = 0

    def player(self, stage: Stage, seat: int) -> Player:
        return network_player(stage.match.sim, seat, self.encoding, stage.search)

    def make_room(self, genomes: Genomes) -> None:
        needed = self.encoding.capacity(genomes)
        if needed > self._capacity >= _GROWN:
            forget_programs()
        self._capacity = max(self._capacity, needed)

    def decode(self, genomes: Genomes) -> Any:
        self.make_room(genomes)
        return self.encoding.decode(genomes, self._capacity)

    def play(self, genomes: Genomes, stage: Stage, key: Array) -> EpisodeResults:
        return play(stage.match, self.player(stage, self.task.seat_index), self.decode(genomes), key, stage.episodes)

    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0) -> Outcome:
        def trial(index: int, stage: Stage) -> EpisodeResults:
            return self.play(genomes.take([index]), stage, self._validation_key)

        curriculum = self.task.curriculum
        games = self.play(
            genomes, curriculum.stages[self._level] if curriculum else self.task.training_in(generation), key
        )
        if curriculum and curriculum.is_passed(games):
            self._level = min(self._level + 1, len(curriculum.stages) - 1)
        solver = self._solver(games, trial) if self._solver else None
        with np.errstate(invalid="ignore", over="ignore"):
            return Outcome(self.task.fitness(games), solver=solver, **effort(games))

    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        games = self.play(genomes, self.task.validation, self._validation_key)
        with np.errstate(invalid="ignore", over="ignore"):
            results = zip(self.task.score(games), np.asarray(self.task.fitness(games), float).tolist(), strict=True)
            return [_validation_result(self.task, scores, fitness) for scores, fitness in results]

    def report(self) -> dict[str, Any]:
        return {self.task.curriculum.name: self._level} if self.task.curriculum else {}

    def pack(self) -> dict[str, Any]:
        return {"capacity": self._capacity, "rung": self._level}

    def unpack(self, packed: dict[str, Any]) -> None:
        self._capacity, self._level = int(packed["capacity"]), int(packed["rung"])


def effort(*played: EpisodeResults) -> dict[str, Any]:
    """An outcome's counts."""
    return {
        "steps": sum(int(games.steps.sum(dtype=np.int64)) for games in played),
        "model_calls": sum(
            int(games.model_calls.sum(dtype=float)) for games in played if games.model_calls is not None
        ),
    }
