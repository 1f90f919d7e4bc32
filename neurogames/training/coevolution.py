"""The evaluator whose opponents evolve too: peers, a second population, a hall of fame, and the best so far."""

from collections.abc import Sequence

import jax
import numpy as np
from jax import Array

from neurogames.arena import play
from neurogames.encodings import Genomes
from neurogames.errors import UserError, quote
from neurogames.keys import host_rng
from neurogames.optimizers import Archive, Optimizer, Outcome
from neurogames.players import Agent
from neurogames.players.rollout import EpisodeResults
from neurogames.tasks.contract import Coevolution
from neurogames.training import matchmaking
from neurogames.training.champion import ChampionTracker
from neurogames.training.evaluator import (
    ArenaEvaluator,
    Evaluation,
    Evaluator,
    Rank,
    Round,
    ValidationResult,
    effort,
    observations_in,
)
from neurogames.training.knockout import finalists, winner
from neurogames.training.learner import Evolution
from neurogames.types import Json, Packed

TITLE_MATCH, TITLE_SCORE = 8, 0.55
"""The strongest challenger plays so many times its games again, and takes the title with this score."""


class _Points:
    """Each candidate's mean fitness over a generation's games."""

    def __init__(self, count: int) -> None:
        self._totals, self._games = np.zeros(count), np.zeros(count)

    def add(self, fitness: np.ndarray, games: EpisodeResults, whose: np.ndarray | slice = slice(None)) -> None:
        self._totals[whose] += fitness * games.steps.shape[1]
        self._games[whose] += games.steps.shape[1]

    def means(self) -> np.ndarray:
        return self._totals / self._games


class Population:
    """One population of a co-evolution, with its hall of fame. `fixed` plays its games against fixed opponents."""

    def __init__(self, fixed: ArenaEvaluator) -> None:
        assert fixed.task.coevolution is not None
        self.fixed = fixed
        self.coevolution: Coevolution = fixed.task.coevolution
        self.hall: Genomes | None = None

    def meet(
        self, genomes: Genomes, other: "Population", rivals: Genomes, key: Array, episodes: int = 0
    ) -> EpisodeResults:
        """Plays each genome against the rival at the same index, and returns the games, [genomes, episodes]."""
        stage = self.coevolution.stage
        seat = self.fixed.task.seat_index
        player, rival = self.fixed.player(stage, seat), other.fixed.player(stage, 1 - seat)
        match = stage.match.with_seat(1 - seat, Agent(rival))
        other.fixed.make_room(rivals)
        candidates = self.fixed.decode(genomes)
        opposite = Agent(rival, other.fixed.decode(rivals))
        return play(match, player, candidates, key, episodes or stage.episodes, rivals=opposite)

    def add_to_hall(self, genomes: Genomes, outcome: Outcome) -> None:
        best = genomes.take([int(outcome.fitness.argmax())])
        hall = best if self.hall is None else self.hall.join(best)
        self.hall = hall.take(np.arange(len(hall))[-self.coevolution.schedule.hall_size :])

    def pack(self) -> Packed:
        return self.fixed.pack() | {"hall": self.hall and self.hall.arrays()}

    def unpack(self, packed: Packed) -> None:
        self.fixed.unpack(packed)
        self.hall = packed["hall"] and self.fixed.encoding.space.load(packed["hall"])


class OpponentPopulation(Population):
    """The second population, where the seats are unequal. It has its own optimizer and its own champion."""

    def __init__(self, fixed: ArenaEvaluator, optimizer: Optimizer, seed: int) -> None:
        super().__init__(fixed)
        _refuse_measures(optimizer.measure_names())
        self._evolution = Evolution(optimizer, fixed, fixed.encoding.space, seed, population_index=1)
        self._state = self._evolution.init(None)
        self.tracker = ChampionTracker(fixed, fixed.encoding.space)

    def start(self, genome: Genomes) -> None:
        """Starts the search again, around a population of one."""
        self._state = self._evolution.init(genome)

    def ask(self, key: Array) -> Genomes:
        genomes, self._state = self._evolution.ask(self._state, key)
        return genomes

    def tell(self, genomes: Genomes, outcome: Outcome, key: Array) -> None:
        self._state = self._evolution.tell(self._state, genomes, Evaluation(outcome), key)

    def validate(self, generation: int) -> None:
        """Lets its candidates challenge its champion, once it has had a generation."""
        if self._state.finalists is not None:
            self.tracker.consider(self._evolution.candidates(self._state), generation)

    def archive(self) -> Archive | None:
        return self._evolution.archive(self._state)

    def pack(self) -> Packed:
        return super().pack() | self._evolution.pack(self._state) | {"champion": self.tracker.pack()}

    def unpack(self, packed: Packed) -> None:
        super().unpack(packed)
        self._state = self._evolution.unpack(packed)
        self.tracker.unpack(packed["champion"])


def _refuse_measures(names: Sequence[str]) -> None:
    if names:
        raise UserError(
            f"the optimizer asks for the measure {quote(names[0])}, which describes one side against fixed opponents. "
            "So it takes no task.peers, task.duels, task.hall, task.challenges or task.knockout."
        )


class CoevolutionEvaluator(Evaluator):
    """Fitness is the mean over all of a candidate's games, in either seat. Validation is against fixed opponents."""

    def __init__(self, own: Population, rivals: OpponentPopulation | None = None) -> None:
        self._own, self._rivals = own, rivals
        self._generation = 0
        self._best: Genomes | None = None
        self._titles = 0

    def check_measures(self, names: Sequence[str]) -> None:
        _refuse_measures(names)

    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0, measures: Sequence[str] = ()) -> Evaluation:
        own, rivals, schedule = self._own, self._rivals, self._own.coevolution.schedule
        ask_key, tell_key, draw_key, *round_keys = jax.random.split(key, 3 + schedule.peers + schedule.hall)
        rng = host_rng(draw_key)
        other, opponents = (rivals, rivals.ask(ask_key)) if rivals else (own, genomes)
        ours = _Points(len(genomes))
        theirs = _Points(len(opponents)) if rivals else ours
        played = []

        for round_key in round_keys[: schedule.peers]:
            partners = matchmaking.partners(len(genomes), rng)
            played.append(games := own.meet(genomes, other, opponents.take(partners), round_key))
            ours.add(own.fixed.task.fitness(games), games)
            if rival_fitness := own.coevolution.rival_fitness:
                theirs.add(rival_fitness(games), games, partners)

        for number in range(schedule.duels):
            played += self._duel(genomes, ours, jax.random.fold_in(draw_key, number))

        sides = [(own, genomes, ours, other)]
        if rivals:
            sides.append((rivals, opponents, theirs, own))
        for side, members, points, facing in sides:
            task, hall = side.fixed.task, facing.hall
            rounds = side.fixed.train(members, key, generation) if task.training.episodes else []
            if hall:
                for round_key in round_keys[schedule.peers :]:
                    past_best = hall.take(np.full(len(members), rng.integers(len(hall))))
                    rounds.append(Round(task, side.meet(members, facing, past_best, round_key)))
            for scored_by, games in rounds:
                points.add(scored_by.fitness(games), games)
                played.append(games)

        new_best = self._challenge(genomes, ours, draw_key, played) if schedule.challenges else None
        if schedule.hall and generation % schedule.hall_every == 0:
            for side, members, points, _ in sides:
                side.add_to_hall(members, Outcome(points.means()))
        if rivals:
            rivals.tell(opponents, Outcome(theirs.means()), tell_key)
        self._generation = generation + 1
        if not schedule.knockout:
            outcome = Outcome(ours.means(), observations=observations_in(played))
            return Evaluation(outcome, *effort(*played), new_best=new_best)
        parents = self._knock_out(genomes, Outcome(ours.means()), ask_key, played)
        best = self._tournament_winner(genomes, tell_key, played)
        return Evaluation(Outcome(ours.means(), parents=parents), *effort(*played), winner=best, new_best=new_best)

    def _duel(self, genomes: Genomes, points: _Points, key: Array) -> list[EpisodeResults]:
        """Plays each genome of the first half against the one at its place in the second.

        In a mirrored population those lie on opposite sides of the mean, so each result is a slope along that line.
        """
        own = self._own
        first, second = np.split(np.arange(len(genomes)), 2)
        games = own.meet(genomes.take(first), own, genomes.take(second), key)
        points.add(own.fixed.task.fitness(games), games, first)
        if rival_fitness := own.coevolution.rival_fitness:
            points.add(rival_fitness(games), games, second)
            return [games]
        return_games = own.meet(genomes.take(second), own, genomes.take(first), key)
        points.add(own.fixed.task.fitness(return_games), return_games, second)
        return [games, return_games]

    def _challenge(self, genomes: Genomes, points: _Points, key: Array, played: list[EpisodeResults]) -> int | None:
        """Plays all against the best so far, which at the start is the population's first genome.

        Returns the one who takes its place, if any.
        """
        own, count = self._own, self._own.coevolution.schedule.challenges
        first_key, second_key = jax.random.split(key)
        best = self._best = self._best or genomes.take([0])
        played.append(games := own.meet(genomes, own, best.take([0] * len(genomes)), first_key, count))
        points.add(own.fixed.task.fitness(games), games)
        index = int(Outcome(points.means()).fitness.argmax())
        played.append(games := own.meet(genomes.take([index]), own, best, second_key, TITLE_MATCH * count))
        if not own.fixed.task.share(own.fixed.task.score(games)).mean() >= TITLE_SCORE:  # NaN takes no title.
            return None
        self._best, self._titles = genomes.take([index]), self._titles + 1
        return index

    def _knock_out(self, genomes: Genomes, so_far: Outcome, key: Array, played: list[EpisodeResults]) -> np.ndarray:
        """Returns the finalists of a knockout tournament.

        A duel goes by its own games plus each side's fitness so far, and a tie to the shorter genome.
        """
        own = self._own
        lengths = own.fixed.encoding.space.lengths(genomes)  # type: ignore[attr-defined]

        def duel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            games = own.meet(genomes.take(first), own, genomes.take(second), jax.random.fold_in(key, len(played)))
            played.append(games)
            assert own.coevolution.rival_fitness is not None
            lead = own.fixed.task.fitness(games) - own.coevolution.rival_fitness(games)
            lead += so_far.fitness[first] - so_far.fitness[second]
            return np.where(lead == 0, lengths[first] <= lengths[second], lead > 0)

        return finalists(len(genomes), own.coevolution.schedule.knockout, duel, host_rng(key))

    def _tournament_winner(self, genomes: Genomes, key: Array, played: list[EpisodeResults]) -> int:
        """Returns the winner of a tournament.

        A duel goes by the score. Each round has as many games as the first, so that luck counts ever less.
        """
        own = self._own

        def duel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            round_key, episodes = jax.random.fold_in(key, len(played)), 2 * (len(genomes) // 2 // len(first))
            played.append(games := own.meet(genomes.take(first), own, genomes.take(second), round_key, episodes))
            return own.fixed.task.score(games).mean(axis=1) >= 0.5

        return winner(len(genomes), duel, host_rng(key))

    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        """The latest winner of a knockout is the champion, whatever it scores here."""
        if self._rivals:
            self._rivals.validate(self._generation)
        results = self._own.fixed.validate(genomes)
        if self._own.coevolution.schedule.knockout:
            return [validation._replace(rank=(self._generation,)) for validation in results]
        return results

    def standings(self, contenders: Sequence[Genomes], ranks: Sequence[Rank]) -> list[Rank]:
        return self._own.fixed.standings(contenders, ranks)

    def remember(self, genome: Genomes, generation: int) -> None:
        if not self._own.coevolution.schedule.knockout:
            self._own.fixed.remember(genome, generation)

    def report(self) -> Json:
        champion = self._rivals and self._rivals.tracker.champion
        titles = {"new_bests": self._titles} if self._best else {}
        return self._own.fixed.report() | titles | ({"rival_champion": champion.validation.score} if champion else {})

    def pack(self) -> Packed:
        return self._own.pack() | {
            "generation": self._generation,
            "rivals": self._rivals and self._rivals.pack(),
            "best": self._best and self._best.arrays(),
            "titles": self._titles,
        }

    def unpack(self, packed: Packed) -> None:
        self._own.unpack(packed)
        self._generation = int(packed["generation"])
        # The earliest checkpoints of format 1, such as the one in tests/stored, have neither of these keys.
        self._best = packed.get("best") and self._own.fixed.encoding.space.load(packed["best"])
        self._titles = int(packed.get("titles", 0))
        if self._rivals:
            self._rivals.unpack(packed["rivals"])
