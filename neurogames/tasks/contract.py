"""What a task must provide."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import jax
import numpy as np

from neurogames.arena import Match
from neurogames.encodings import Encoding, Genomes
from neurogames.players import Agent
from neurogames.players.network.roles import network_agent, output_names
from neurogames.players.rollout import EpisodeResults
from neurogames.players.search.negamax import Search
from neurogames.settings import setting
from neurogames.sims import Seat, Sim
from neurogames.sims.drill import DrillGame

MAX_EPISODES = 1_000_000


class PlayerFactory(Protocol):
    def __call__(self, player: str, sim: Sim, seat: int, search: Search | None = None) -> Agent:
        """Seats a PLAYER, such as a name or a run folder. If it searches, it looks as far as `search` by default."""


class Stage(NamedTuple):
    """The games of training, validation, the test or a success test."""

    match: Match
    episodes: int
    opponents: tuple[str, ...] = ()
    search: Search | None = None  # If set, a network judges or guides a search, and does not name actions.


class Schedule(NamedTuple):
    """A generation's rounds against peers and against the hall of fame, and how the hall is kept."""

    peers: int
    hall: int
    hall_size: int
    hall_every: int
    knockout: int = 0  # the size of the tournaments that pick parents
    challenges: int = 0  # each candidate's games against the best so far


class Coevolution(NamedTuple):
    """Co-evolution: training games in which both seats are candidates."""

    stage: Stage  # with both seats open; its episodes are those of one pair
    schedule: Schedule
    rival_fitness: Callable[[EpisodeResults], np.ndarray]  # of those in the other seat


class Curriculum(NamedTuple):
    """Training stages of rising difficulty. Each is played until a generation's games pass it."""

    name: str  # of the rung's number in `metrics.jsonl`
    stages: tuple[Stage, ...]
    is_passed: Callable[[EpisodeResults], bool]


class Drill(NamedTuple):
    """One game without end, for a learner that replaces its units as it goes on."""

    sim: DrillGame
    rules: Any
    sliders: np.ndarray  # the weight of each of the sim's measures


Trial = Callable[[int, Stage], EpisodeResults]
"""Plays one candidate of the generation, given by its index, on a stage."""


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
    pairings: Stage | None = None  # training games with both seats open, for a learner that plays itself
    drill: Drill | None = None
    teachers: tuple[Agent, ...] = ()  # one for each seat, for a learner that starts by imitation
    warm_up: tuple[int, Stage] | None = None  # so many first generations train on this stage
    curriculum: Curriculum | None = None  # in place of `training`
    seen: Stage | None = None  # the training episodes under the test's conditions, to report the gap between the two
    own_baselines: Mapping[str, Agent] = field(default_factory=dict)  # those that are no PLAYER
    audit: Callable[[Agent], dict[str, int]] | None = None  # exact counts about a tested player
    margin: Callable[[EpisodeResults], np.ndarray] | None = None  # a finer measure of skill than the score, for `tune`

    @property
    def sim(self) -> Sim:
        return self.training.match.sim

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
    def sign(self) -> int:
        """The factor that turns a score into a number of which more is better."""
        return -1 if self.minimize else 1

    def share(self, scores: np.ndarray) -> np.ndarray:
        """The scores of a game for two as shares from 0 to 1, of which the opponent has the rest."""
        return scores if self.stakes is None else (scores / self.stakes + 1) / 2

    def training_in(self, generation: int) -> Stage:
        return self.warm_up[1] if self.warm_up and generation < self.warm_up[0] else self.training

    def seated(self, encoding: Encoding, genome: Genomes) -> Agent:
        """One genome, ready for the test games."""
        return network_agent(self.sim, self.seat_index, encoding, genome, self.test.search)


def game_count(default: int, doc: str) -> Any:
    return setting(default, doc, low=1, high=MAX_EPISODES)


def training_games(default: int) -> Any:
    return setting(default, "a candidate's games against the opponent in a generation", low=0, high=MAX_EPISODES)


def levels(*rules: Any) -> Any:
    """Rules stacked for a Match."""
    return jax.tree.map(lambda *leaves: np.stack(leaves), *rules)


def ending_shares(sim: Sim, games: EpisodeResults) -> dict[str, float]:
    return {name: float((games.ending == code).mean()) for code, name in enumerate(sim.endings) if code}
