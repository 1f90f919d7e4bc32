"""The evaluator of a run that meets several opponents or levels, or its own past."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np
from jax import Array

from neurogames.arena import play
from neurogames.arena.batch import reordered
from neurogames.encodings import Encoding, Genomes
from neurogames.keys import host_rng
from neurogames.players import Agent
from neurogames.players.rollout import EpisodeResults
from neurogames.tasks import Stage, Task
from neurogames.tasks.measures import tracked
from neurogames.tasks.pool import Member, Pool
from neurogames.training import matchmaking
from neurogames.training.evaluator import ArenaEvaluator, Rank, Round, ValidationResult, joined
from neurogames.training.past import PastChampion, with_newest
from neurogames.types import Json, Packed, Params

_MOST_ROUNDS = 8
"""A generation's games are shared out in at most so many equal parts, so that few batch sizes occur."""
_PAST_WEIGHT = 1 / 3
"""In the choice of the champion. The mean over the fixed members, and the worst of them, have a third each too."""


class _Fixture(NamedTuple):
    """What a round can be drawn for: a member of the pool, and for `past` one of those champions."""

    member: int  # its place in the pool
    champion: PastChampion | None = None


class PoolEvaluator(ArenaEvaluator):
    """Trains most against the members that the population beats least, and validates against them all."""

    def __init__(self, pool: Pool, encoding: Encoding, seed: int) -> None:
        super().__init__(pool.members[0].task, encoding, seed)
        self._members, self._most_past = pool
        self._mastery = [matchmaking.UNKNOWN] * len(self._members)
        self._past: list[PastChampion] = []

    def train(self, genomes: Genomes, key: Array, generation: int, with_metrics: bool = False) -> list[Round]:
        if len(self._members) == 1:
            return super().train(genomes, key, generation, with_metrics)
        rng, (fixtures, weights) = host_rng(key), self._fixtures()
        episodes = _round_sizes(self.task.training)
        drawn_for = rng.permutation(np.repeat(np.arange(len(fixtures)), matchmaking.draw(weights, len(episodes), rng)))
        for fixture in fixtures:  # The candidates and their opponents must be decoded to one capacity.
            if fixture.champion:
                self.make_room(fixture.champion.genome)
        candidates, rounds = self.for_arena(genomes), []
        for number in np.unique(drawn_for).tolist():
            fixture = fixtures[number]
            member = self._members[fixture.member]
            stage = member.task.training_in(generation, self._earned_level) if member.is_fixed else _self_play(member)
            stage = stage._replace(episodes=int(episodes[drawn_for == number].sum()))
            stage, round_key = tracked(member.task, stage) if with_metrics else stage, jax.random.fold_in(key, number)
            if member.is_peers:
                ring = matchmaking.partners(len(genomes), rng)
                games = self._against_peers(candidates, ring, stage, round_key)
            else:
                stage = self._against(fixture.champion, stage) if fixture.champion else stage
                games = self.play_decoded(candidates, stage, round_key)
            self._learn(fixture, member.task.mastery_in(games))
            rounds.append(Round(member.task, games))
        self.follow_curriculum(rounds, generation)
        return rounds

    def _fixtures(self) -> tuple[list[_Fixture], np.ndarray]:
        """Returns all that a round can be drawn for, and the weight of each."""
        of_the_past = matchmaking.weights(np.array([champion.mastery for champion in self._past]))
        fixtures, weights = [], []
        for index, member in enumerate(self._members):
            if member.is_past:
                fixtures += [_Fixture(index, champion) for champion in self._past]
                weights.append(matchmaking.as_one_opponent(of_the_past))
            else:
                fixtures.append(_Fixture(index))
                weights.append(matchmaking.weights(np.array([self._mastery[index]])))
        return fixtures, np.concatenate(weights)

    def _learn(self, fixture: _Fixture, seen: float) -> None:
        self._mastery[fixture.member] = matchmaking.updated(self._mastery[fixture.member], seen)
        if fixture.champion:
            fixture.champion.mastery = matchmaking.updated(fixture.champion.mastery, seen)

    def _against(self, champion: PastChampion, stage: Stage) -> Stage:
        """Returns a stage of self-play with the past champion in the other seat."""
        seat = 1 - self.task.seat_index
        params = jax.tree.map(lambda leaf: leaf[0], self.decode(champion.genome))
        return stage._replace(match=stage.match.with_seat(seat, Agent(self.player(stage, seat), params)))

    def _against_peers(self, candidates: Params, ring: np.ndarray, stage: Stage, key: Array) -> EpisodeResults:
        seat = self.task.seat_index
        rivals = Agent(self.player(stage, 1 - seat), reordered(candidates, ring))
        return play(stage.match, self.player(stage, seat), candidates, key, stage.episodes, rivals=rivals)

    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        by_member = [self.validate_on(member.task, genomes) for member in self._members if member.is_fixed]
        return [_over_the_pool(results) for results in zip(*by_member, strict=True)]

    def standings(self, contenders: Sequence[Genomes], ranks: Sequence[Rank]) -> list[Rank]:
        """Adds games against the past champions. In a run that never plays itself, they only break a tie."""
        plays_itself = self.task.coevolution or not all(member.is_fixed for member in self._members)
        if not self._past or not (plays_itself or ranks.count(max(ranks)) > 1):
            return list(ranks)
        results = self._results_against_the_past(contenders)
        if not plays_itself:
            return [(*rank, result) for rank, result in zip(ranks, results, strict=True)]
        return [
            ((1 - _PAST_WEIGHT) * rank[0] + _PAST_WEIGHT * result, *rank[1:])
            for rank, result in zip(ranks, results, strict=True)
        ]

    def _results_against_the_past(self, contenders: Sequence[Genomes]) -> list[float]:
        """Shares the validation episodes among the past champions. A result that is not finite is minus infinity."""
        task, stage = self.task, _self_play(self._members[0])
        pairs = math.ceil(task.validation.episodes / len(self._past) / stage.match.repeats)
        stage = stage._replace(episodes=pairs * stage.match.repeats)
        genomes = joined(contenders)
        for some in (genomes, *(champion.genome for champion in self._past)):
            self.make_room(some)
        results = []
        for champion in self._past:
            key = jax.random.fold_in(self._validation_key, champion.generation)
            games = self.play(genomes, self._against(champion, stage), key)
            with np.errstate(invalid="ignore", over="ignore"):
                results.append(task.fitness(games) if task.champion_by_fitness else task.score(games).mean(axis=1))
        means = np.mean(results, axis=0)
        return np.where(np.isfinite(means), means, -np.inf).tolist()

    def remember(self, genome: Genomes, generation: int) -> None:
        if self._most_past:
            self._past = with_newest(self._past, PastChampion(genome, generation), self._most_past)

    def report(self) -> Json:
        if len(self._members) == 1:
            return super().report()
        mastery = {member.name: round(score, 3) for member, score in zip(self._members, self._mastery, strict=True)}
        return super().report() | {"pool": mastery}

    def pack(self) -> Packed:
        past = {str(place): champion.pack() for place, champion in enumerate(self._past)}
        return super().pack() | {"mastery": list(self._mastery), "past": past}

    def unpack(self, packed: Packed) -> None:
        super().unpack(packed)
        self._mastery = [float(score) for score in packed["mastery"]]
        stored = (packed["past"][str(place)] for place in range(len(packed["past"])))
        self._past = [PastChampion.unpack(champion, self.encoding.space) for champion in stored]


def _self_play(member: Member) -> Stage:
    task: Task = member.task
    assert task.pairings is not None
    return task.pairings


def _round_sizes(training: Stage) -> np.ndarray:
    """Cuts a generation's episodes into rounds. Games that share their random numbers stay in one round."""
    sets = math.ceil(training.episodes / training.match.repeats)
    size = math.ceil(sets / _MOST_ROUNDS) * training.match.repeats
    return np.diff([*range(0, training.episodes, size), training.episodes])


def _over_the_pool(results: Sequence[ValidationResult]) -> ValidationResult:
    """Ranks a genome by its mean and its worst result, which count alike. Its score is that of the first member."""
    if len(results) == 1:
        return results[0]
    ranks = [result.rank for result in results]
    if not all(math.isfinite(rank[0]) for rank in ranks):
        return ValidationResult(min(ranks), results[0].score)
    means = np.mean(ranks, axis=0)
    return ValidationResult((float(means[0] + min(ranks)[0]) / 2, float(means[1])), results[0].score)
