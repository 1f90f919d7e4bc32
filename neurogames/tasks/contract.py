"""What a task must provide."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import jax
import numpy as np

from neurogames.arena import Match
from neurogames.encodings import Encoding, Genomes, SeatIO
from neurogames.players import Agent
from neurogames.players.network.roles import network_agent, output_names
from neurogames.players.rollout import EpisodeResults, EpisodeTracker
from neurogames.players.search.negamax import Search
from neurogames.settings import setting
from neurogames.sims import Seat, Sim
from neurogames.sims.drill import DrillGame
from neurogames.sims.python_env import SteppedEnv
from neurogames.types import Rules

MAX_EPISODES = 1_000_000


class Stage(NamedTuple):
    """The games of training, validation, the test or a success test."""

    match: Match
    episodes: int
    opponents: tuple[str, ...] = ()
    search: Search | None = None  # If set, a network judges or guides a search, and does not name actions.

    def tracked_by(self, tracker: EpisodeTracker | None) -> "Stage":
        return self._replace(match=replace(self.match, tracker=tracker))


class Schedule(NamedTuple):
    """A generation's rounds against peers and against the hall of fame, and how the hall is kept."""

    peers: int
    hall: int
    hall_size: int
    hall_every: int
    knockout: int = 0  # the size of the tournaments that pick parents
    challenges: int = 0  # each candidate's games against the best so far
    duels: int = 0  # rounds in which the population's first half plays its second half, place by place


class Coevolution(NamedTuple):
    """Co-evolution: training games in which both seats are candidates."""

    stage: Stage  # with both seats open; its episodes are those of one pair
    schedule: Schedule
    rival_fitness: (
        Callable[[EpisodeResults], np.ndarray] | None
    )  # of those in the other seat, if the games count for them


class Prediction(NamedTuple):
    """Fitness by the error with which a judge predicts games of self-play, in place of games of its own."""

    positions: int  # in a generation
    trace: float  # lambda: at 1 the target is the game's result, and below that partly the values on the way there


class Curriculum(NamedTuple):
    """Training stages of rising difficulty. A level lasts until its games pass it, or until the next is due."""

    stages: tuple[Stage, ...]
    starts: tuple[int, ...] = ()  # the generations, counted from 0, in which the second level and later ones are due
    is_passed: Callable[[EpisodeResults], bool] | None = None  # asked of each generation's games
    name: str | None = None  # of the level's number in `metrics.jsonl`

    def level(self, generation: int, earned: int = 0) -> int:
        """Returns the index of a generation's stage, if passing has brought the population to the level `earned`."""
        return min(max(earned, bisect_right(self.starts, generation)), len(self.stages) - 1)


class Drill(NamedTuple):
    """One game without end, for a learner that replaces its units as it goes on."""

    sim: DrillGame
    rules: Rules
    sliders: np.ndarray  # the weight of each of the sim's measures


Trial = Callable[[int, Stage], EpisodeResults]
"""Plays one candidate of the generation, given by its index, on a stage."""


class Origin(NamedTuple):
    """Where a champion comes from, which decides the training episodes that it has met."""

    seed: int
    generation: int


class Tested(NamedTuple):
    """A player that has played a task's test."""

    task: "Task"
    agent: Agent
    score: float  # it may be NaN or infinite
    origin: Origin | None  # set only for the champion in a run's summary


Report = Callable[[Tested], dict[str, Any]]
"""Returns JSON entries for a test result. Where two reports give a dict under the same key, the dicts are merged."""


@dataclass(frozen=True)
class Task:
    """All functions run on the host, on games [candidates, episodes].

    A higher fitness is better, and so is a higher score unless the task is to `minimize` it.
    """

    training: Stage
    validation: Stage
    test: Stage
    fitness: Callable[[EpisodeResults], np.ndarray]  # [candidates]
    score: Callable[[EpisodeResults], np.ndarray]  # [candidates, episodes]
    score_name: str
    metrics: Callable[[EpisodeResults], dict[str, float]]  # of one candidate's test games
    baselines: tuple[str, ...] = ("random",)
    score_range: tuple[float, float] | None = None  # if None, scores that all lie from 0 to 1 are taken for shares
    minimize: bool = False  # whether the score is a cost, which is reported in its own sign
    stakes: float | None = None  # in a game for two that is scored by winnings, the most that can be won or lost
    champion_by_fitness: bool = False  # rather than by the score
    evolved_for_score: bool = True  # False for objectives that pull away from the score
    solver: Callable[[EpisodeResults, Trial], int | None] | None = None  # the candidate that passes the success test
    coevolution: Coevolution | None = None
    prediction: Prediction | None = None
    pairings: Stage | None = None  # training games with both seats open, for self-play
    contest: Stage | None = None  # games in which the contenders for the title all meet each other
    drill: Drill | None = None
    first_guess: np.ndarray | None = None  # a linear player's weights [features, outputs], for a network to start from
    teachers: tuple[Agent, ...] = ()  # one for each seat, for a learner that starts by imitation
    curriculum: Curriculum | None = None  # in place of `training`
    reports: tuple[Report, ...] = ()  # they add to a test result, and so to a run's summary
    margin: Callable[[EpisodeResults], np.ndarray] | None = None  # a finer measure of skill than the score, for `tune`
    mastery: Callable[[EpisodeResults], np.ndarray] | None = (
        None  # each game's success from 0 to 1, if the score is not
    )

    @property
    def sim(self) -> Sim:
        return self.test.match.sim

    @property
    def seat_index(self) -> int:
        return self.training.match.open_seat

    @property
    def seat(self) -> Seat:
        return self.sim.seats[self.seat_index]

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of a network's outputs."""
        return output_names(self.sim, self.seat_index, self.test.search)

    @property
    def io(self) -> SeatIO:
        """What a candidate's network takes and gives."""
        return SeatIO.of(self.sim, self.seat_index, self.outputs)

    @property
    def normalizes(self) -> bool:
        """Whether networks see the features normalized by running statistics."""
        return isinstance(self.sim, SteppedEnv) and self.sim.normalizes

    @property
    def sign(self) -> int:
        """The factor that turns a score into a number of which more is better."""
        return -1 if self.minimize else 1

    def share(self, scores: np.ndarray) -> np.ndarray:
        """Returns the scores of a game for two as shares from 0 to 1, of which the opponent has the rest."""
        return scores if self.stakes is None else (scores / self.stakes + 1) / 2

    def mastery_in(self, games: EpisodeResults) -> float:
        """Returns how well these games went, from 0 to 1; NaN if the task's scores have no such scale."""
        with np.errstate(invalid="ignore", over="ignore"):
            shares = self.mastery(games) if self.mastery else self.share(self.score(games))
        shares = shares[np.isfinite(shares)]
        has_scale = len(shares) and not self.minimize and shares.min() >= 0 and shares.max() <= 1
        return float(shares.mean()) if has_scale else np.nan

    def training_in(self, generation: int, earned: int = 0) -> Stage:
        """Returns the stage that a generation trains on. `earned` is as for `Curriculum.level`."""
        return self.curriculum.stages[self.curriculum.level(generation, earned)] if self.curriculum else self.training

    def seated(self, encoding: Encoding, genome: Genomes) -> Agent:
        """Returns a population of one as an agent for the test games."""
        return network_agent(self.sim, self.seat_index, encoding, genome, self.test.search)


def game_count(default: int, doc: str) -> Any:
    return setting(default, doc, low=1, high=MAX_EPISODES)


def training_games(default: int) -> Any:
    return setting(default, "a candidate's games against the opponents in a generation", low=0, high=MAX_EPISODES)


def opponent_setting(default: str, who: str = "in the other seat") -> Any:
    return setting(default, f"the PLAYER {who}, or a list of them")


def held_out_players(*default: str) -> Any:
    return setting(list(default), "PLAYERs that the champion meets in the test alone")


def levels(*rules: Rules) -> Rules:
    """Returns the rules stacked on a first axis, as a Match needs them."""
    return jax.tree.map(lambda *leaves: np.stack(leaves), *rules)


def fact_means(games: EpisodeResults, *names: str) -> dict[str, float]:
    return {name: float(games.facts[name].mean()) for name in names}


def ending_shares(sim: Sim, games: EpisodeResults) -> dict[str, float]:
    return {name: float((games.ending == code).mean()) for code, name in enumerate(sim.endings) if code}
