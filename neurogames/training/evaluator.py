"""Turns genomes into outcomes by playing a task's episodes in the arena."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.arena import play
from neurogames.arena.kernel import forget_programs
from neurogames.encodings import Encoding, Genomes
from neurogames.errors import UserError, quote
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Outcome
from neurogames.players import Player
from neurogames.players.network.roles import network_params, network_player
from neurogames.players.rollout import EpisodeResults
from neurogames.sims.python_env import PythonEnv
from neurogames.tasks import Stage, Task
from neurogames.tasks.measures import check_names, named_measures, needs_metrics, tracked
from neurogames.types import Json, Packed, Params

_GROWN = 8
"""From this capacity on, the programs that networks outgrow are freed. Each holds about 10 MB."""


Rank = tuple[float, ...]


class ValidationResult(NamedTuple):
    """How a candidate did on the validation episodes. The greater `rank` is the better champion."""

    rank: Rank
    score: float | None  # None if it is not a finite number

    def is_close_to(self, other: "ValidationResult") -> bool:
        """Returns whether the two differ by no more than rounding."""
        return len(self.rank) == len(other.rank) and bool(np.allclose(self.rank, other.rank, rtol=1e-6, atol=0))


def _validation_result(task: Task, scores: np.ndarray, fitness: float) -> ValidationResult:
    """Ranks a candidate by its score in each episode, and its fitness over them all.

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


class Round(NamedTuple):
    """All candidates' games against one opponent on one level, and the task that scores them."""

    task: Task
    games: EpisodeResults


def mean_over(rounds: Sequence[Round], values: Sequence[np.ndarray]) -> np.ndarray:
    """Returns each candidate's mean over all its games, from its mean in each round."""
    if len(rounds) == 1:
        return values[0]
    return np.average(values, axis=0, weights=[games.steps.shape[1] for _, games in rounds])


class Evaluation(NamedTuple):
    """What one generation's games showed. Only the `outcome` goes to the optimizer."""

    outcome: Outcome
    steps: int = 0
    model_calls: int = 0  # steps taken inside search
    solver: int | None = None  # a genome that passed the task's success test
    winner: int | None = None  # the best genome, where a knockout has decided that
    new_best: int | None = None  # a challenger that has beaten the best so far


class Evaluator(ABC):
    """Scores genomes: on fresh training episodes for the optimizer, and on fixed ones for the choice of a champion."""

    @abstractmethod
    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0, measures: Sequence[str] = ()) -> Evaluation:
        """Plays a generation's training games, which depend on `key`. The outcome has the `measures` named."""

    @abstractmethod
    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        """Returns each genome's result on the validation episodes."""

    def standings(self, contenders: Sequence[Genomes], ranks: Sequence[Rank]) -> list[Rank]:
        """Returns what decides the title among single genomes that have these ranks from `validate`.

        Unlike a rank, a standing may depend on opponents that change during the run.
        """
        return list(ranks)

    def remember(self, genome: Genomes, generation: int) -> None:  # noqa: B027
        """Hears of the best candidate of each validation."""

    def check_measures(self, names: Sequence[str]) -> None:
        """Raises UserError unless `evaluate` can give these measures. By default it can give none."""
        if names:
            raise UserError(f"the optimizer asks for the measure {quote(names[0])}, but this kind of run has none.")

    def report(self) -> Json:
        """Returns JSON values for `metrics.jsonl`."""
        return {}

    @abstractmethod
    def pack(self) -> Packed:
        """Returns whatever later results depend on, for a checkpoint."""

    @abstractmethod
    def unpack(self, packed: Packed) -> None:
        """Takes up the state that `pack` gave."""


class ArenaEvaluator(Evaluator):
    """Plays a task against its fixed opponents. With `tests_success`, each generation takes its success test."""

    def __init__(self, task: Task, encoding: Encoding, seed: int, tests_success: bool = False) -> None:
        self.task, self.encoding = task, encoding
        self._validation_key = stream_key(seed, Stream.VALIDATION)
        self._solver = task.solver if tests_success else None
        self._capacity = 0  # It only grows, so that no size is compiled twice.
        self._earned_level = 0  # of the curriculum, by passing the levels before it
        self._next_level = 0

    def player(self, stage: Stage, seat: int) -> Player:
        return network_player(stage.match.sim, seat, self.encoding, stage.search)

    def make_room(self, genomes: Genomes) -> None:
        """Raises the padding of decoded networks to what these genomes need."""
        needed = self.encoding.capacity(genomes)
        if needed > self._capacity >= _GROWN:
            forget_programs()
        self._capacity = max(self._capacity, needed)

    def decode(self, genomes: Genomes) -> Params:
        self.make_room(genomes)
        return network_params(self.task.sim, self.encoding, genomes, self._capacity)

    def for_arena(self, genomes: Genomes) -> Params:
        """Returns the decoded genomes, or a recipe for them where that is cheaper."""
        deferred = None if isinstance(self.task.sim, PythonEnv) else self.encoding.deferred(genomes)
        return deferred or self.decode(genomes)

    def play(self, genomes: Genomes, stage: Stage, key: Array) -> EpisodeResults:
        return self.play_decoded(self.for_arena(genomes), stage, key)

    def play_decoded(self, candidates: Params, stage: Stage, key: Array) -> EpisodeResults:
        return play(stage.match, self.player(stage, self.task.seat_index), candidates, key, stage.episodes)

    def train(self, genomes: Genomes, key: Array, generation: int, with_metrics: bool = False) -> list[Round]:
        """Plays the generation's training games."""
        stage = self.task.training_in(generation, self._earned_level)
        rounds = [Round(self.task, self.play(genomes, tracked(self.task, stage) if with_metrics else stage, key))]
        self.follow_curriculum(rounds, generation)
        return rounds

    def follow_curriculum(self, rounds: Sequence[Round], generation: int) -> None:
        """Moves on in the task's curriculum, if the generation's games pass its level."""
        if curriculum := self.task.curriculum:
            if curriculum.is_passed and all(curriculum.is_passed(games) for _, games in rounds):
                self._earned_level = curriculum.level(generation, curriculum.level(generation, self._earned_level) + 1)
            self._next_level = curriculum.level(generation + 1, self._earned_level)

    def check_measures(self, names: Sequence[str]) -> None:
        with np.errstate(invalid="ignore", over="ignore"):
            check_names(self.task, names)

    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0, measures: Sequence[str] = ()) -> Evaluation:
        def trial(index: int, stage: Stage) -> EpisodeResults:
            return self.play(genomes.take([index]), stage, self._validation_key)

        rounds = self.train(genomes, key, generation, needs_metrics(measures))
        solver = self._solver(rounds[0].games, trial) if self._solver else None
        with np.errstate(invalid="ignore", over="ignore"):
            fitness = mean_over(rounds, [task.fitness(games) for task, games in rounds])
            by_round = [named_measures(task, games, measures) for task, games in rounds]
            means = {name: mean_over(rounds, [one[name] for one in by_round]) for name in measures}
        played = [games for _, games in rounds]
        return Evaluation(
            Outcome(fitness, means, observations=observations_in(played)), *effort(*played), solver=solver
        )

    def standings(self, contenders: Sequence[Genomes], ranks: Sequence[Rank]) -> list[Rank]:
        """Where the task has a contest, a contender's fitness in that comes before its rank."""
        if self.task.contest is None:
            return list(ranks)
        with np.errstate(invalid="ignore", over="ignore"):
            fitness = self.task.fitness(self.play(joined(contenders), self.task.contest, self._validation_key))
        results = np.where(np.isfinite(fitness), fitness, -np.inf).tolist()
        return [(result, *rank) for result, rank in zip(results, ranks, strict=True)]

    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        return self.validate_on(self.task, genomes)

    def validate_on(self, task: Task, genomes: Genomes) -> list[ValidationResult]:
        games = self.play(genomes, task.validation, self._validation_key)
        with np.errstate(invalid="ignore", over="ignore"):
            results = zip(task.score(games), np.asarray(task.fitness(games), float).tolist(), strict=True)
            return [_validation_result(task, scores, fitness) for scores, fitness in results]

    def report(self) -> Json:
        curriculum = self.task.curriculum
        return {curriculum.name: self._next_level} if curriculum and curriculum.name else {}

    def pack(self) -> Packed:
        # "rung" is the stored name of the curriculum's level.
        return {"capacity": self._capacity, "rung": self._earned_level}

    def unpack(self, packed: Packed) -> None:
        self._capacity, self._earned_level = int(packed["capacity"]), int(packed["rung"])


def joined(populations: Sequence[Genomes]) -> Genomes:
    return functools.reduce(lambda first, second: first.join(second), populations)


def observations_in(played: Sequence[EpisodeResults]) -> np.ndarray | None:
    """Returns the summed moments of what the candidates saw, if the game gathers them. NaN leaves a game out."""
    by_game = [games.moments.reshape(-1, *games.moments.shape[2:]) for games in played if games.moments is not None]
    if not by_game:
        return None
    moments = np.concatenate(by_game)
    return moments[np.isfinite(moments).all(axis=(1, 2))].sum(axis=0)


def effort(*played: EpisodeResults) -> tuple[int, int]:
    """Returns the steps of all these games, and the steps that players took inside search."""
    steps = sum(int(games.steps.sum(dtype=np.int64)) for games in played)
    return steps, sum(int(games.model_calls.sum(dtype=float)) for games in played if games.model_calls is not None)
