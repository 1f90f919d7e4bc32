"""Fast laps of unseen tracks, and clean overtakes on them."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, Self

import jax
import numpy as np
from jax import Array

from neurogames.arena import Match
from neurogames.errors import UserError
from neurogames.keys import Stream
from neurogames.players import Agent, PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.players.scripted.constant import ConstantPlayer
from neurogames.players.trackers import StepMeans
from neurogames.settings import setting
from neurogames.sims.racing import DRIVER_SEAT, RIVAL_SEAT, Racing, Rules, generator, load_track, stacked
from neurogames.sims.racing.car import TIME_STEP
from neurogames.sims.racing.game import ANGLES, FINISHED, INPUTS, NEAR_BEHIND, PASSED, SLOWEST_PACE, TIME_OUT
from neurogames.sims.racing.senses import track_position
from neurogames.sims.racing.state import ANY_TRACK, OVERTAKER_SEAT, State
from neurogames.sims.racing.track import Tracks
from neurogames.sims.racing.track_files import track_text
from neurogames.tasks import reports
from neurogames.tasks.contract import (
    Stage,
    Task,
    ending_shares,
    fact_means,
    game_count,
    held_out_players,
    opponent_setting,
)
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases
from neurogames.tasks.spec import TaskSpec

TRACKS = 200
"""Generated for each of training, validation and the test."""

_NEAT = for_neat(
    {
        "target_species": 1,
        "max_stagnation": 40,
        "survival_threshold": 0.3,
        "node_add_prob": 0.03,
        "node_delete_prob": 0,
        "conn_delete_prob": 0,
        **for_weights_and_biases(init_stdev=0.5, mutate_rate=0.25, mutate_power=0.1, replace_rate=0),
    },
    {"crossover_prob": 1},
)
_DENSE = {"population": 48, "encoding.hidden": [4], "encoding.output_activation": "tanh", "validate_every": 30}
_GROWN = {
    "population": 48,
    "validate_every": 30,
    "encoding.output_activation": "tanh",
    "optimizer.sigma": 0.5,
    "optimizer.max_hidden": 4,
}
_DRIVER = Preset(
    {"encoding": "neat", "population": 128, "steps": 200_000_000, "validate_every": 10},
    encodings={"mlp": _DENSE, "rnn": _DENSE},
    optimizers=_NEAT | {"cma_es": {"optimizer.sigma": 0.5}, "cma_neat": _GROWN},
)
_BEST = Preset(
    {
        "encoding": "mlp",
        "population": 64,
        "steps": 600_000_000,
        "validate_every": 30,
        "task.inputs": "map",
        "task.episodes": 24,
        "task.training_laps": 0.3,
        "task.training_margin": 0.6,
        "task.validation_episodes": 400,
    },
    encodings={"mlp": {"optimizer": "sep_cma_es"}},
    optimizers=_NEAT | {"sep_cma_es": {"optimizer.sigma": 0.5}},
)
_PAPER = Preset(
    {
        "encoding": "neat",
        "optimizer": "neat",
        "population": 100,
        "generations": 150,
        "task.inputs": "paper",
        "task.training_track": "grand_prix",
        "task.training_laps": 1,
        "task.episodes": 1,
    },
    optimizers=_NEAT,
)
_OVERTAKER = Preset({"encoding": "mlp", "population": 64, "steps": 220_000_000, "validate_every": 20}, optimizers=_NEAT)


@cache
def _generated(stream: Stream, circuits: str) -> Tracks:
    styles = itertools.cycle(generator.STYLES if circuits == "all" else [circuits])
    return stacked(
        [generator.generated(stream, number, next(styles)) for number in range(TRACKS)], generator.MOST_GATES
    )


@dataclass(frozen=True)
class _RacingTask(TaskSpec):
    training_only: ClassVar[tuple[str, ...]] = ("angles", "inputs", "training_track")
    level_fields: ClassVar[tuple[str, ...]] = ("circuits", "track")

    circuits: str = setting("all", "the style of generated tracks, or a list", choices=("all", *generator.STYLES))
    track: str | None = setting(None, f"{', '.join(generator.NAMED)}, a CSV file or a list, in place of those")
    training_track: str | None = setting(None, "such a track for the training games alone")
    angles: list[float] = setting(list(ANGLES), "of the range finders, in degrees to the left", low=-180, high=180)
    inputs: str = setting("default", "map adds the road ahead; paper has seven ranges and the speed", choices=INPUTS)

    def self_contained(self) -> Self:
        """Puts the points of track files in place of their paths, so that a run outlives the files."""
        track, training_track = (source and track_text(source) for source in (self.track, self.training_track))
        return replace(self, track=track, training_track=training_track)

    def _sim(self, traffic: bool, adding: bool = False) -> Racing:
        if not self.angles or len({f"{angle + 0:g}" for angle in self.angles}) < len(self.angles):
            raise UserError("task.angles needs at least one angle, and none twice.")
        return Racing(tuple(self.angles), self.inputs, traffic, adding)

    def _levels(self, stream: Stream, laps: float = 1, margin: float = 0) -> Rules:
        """Returns the levels. Training games draw their tracks. The others take them in turn."""
        source = (stream == Stream.TRAINING and self.training_track) or self.track
        tracks = stacked([load_track(source)]) if source else _generated(stream, self.circuits)
        numbers = np.resize(ANY_TRACK if stream == Stream.TRAINING else np.arange(len(tracks.count)), TRACKS)
        rules = Rules(tracks, laps=np.float32(laps), margin=np.float32(margin))
        rules = jax.tree.map(lambda leaf: np.asarray(leaf)[None], rules)
        return rules._replace(track=numbers.astype(np.int32))


def _style(rules: Rules, state: State) -> dict[str, Array]:
    """Returns the car's place across the track, from -1 to 1, and its speed sideways in m/s."""
    return {"line": track_position(state.spots[0]), "sliding": abs(state.cars[0].side_speed)}


def _speeds(games: EpisodeResults) -> np.ndarray:
    """Returns the mean speeds. A car that does not finish is timed as if it had stood there until the time limit."""
    distance, limit = games.facts["distance"].astype(float), games.facts["goal"] / SLOWEST_PACE
    return np.maximum(distance, 0) / np.where(games.ending == FINISHED, games.steps * TIME_STEP, limit)


@dataclass(frozen=True)
class RacingTask(_RacingTask):
    """Lap a circuit as fast as the tyres allow."""

    training_only: ClassVar[tuple[str, ...]] = (*_RacingTask.training_only, "training_laps", "training_margin")
    optimizer_defaults: ClassVar[Mapping[str, Any]] = {"descriptors": ["line", "sliding"]}
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DRIVER.but({"steps": 2_000_000, "task.episodes": 2, "task.validation_episodes": 10}),
        "default": _DRIVER,
        "best": _BEST,
        "paper": _PAPER,
    }

    training_laps: float = setting(0.4, "the length of a training game", low=0.01, high=100)
    training_margin: float = setting(0.0, "metres that a car must keep from the edges in training", low=0, high=0.9)
    episodes: int = game_count(4, "games for each candidate in a generation")
    validation_episodes: int = game_count(100, "games on which the champion is chosen")
    test_episodes: int = game_count(100, "games behind the reported score")

    def build(self, make_player: PlayerFactory) -> Task:
        sim = self._sim(traffic=False)
        training = self._levels(Stream.TRAINING, self.training_laps, self.training_margin)
        return Task(
            Stage(Match(sim, training, (None,)), self.episodes),
            Stage(Match(sim, self._levels(Stream.VALIDATION), (None,)), self.validation_episodes),
            Stage(Match(sim, self._levels(Stream.TEST), (None,), StepMeans(_style)), self.test_episodes),
            fitness=lambda games: _speeds(games).mean(axis=1),
            score=_speeds,
            score_name="mean speed along the track, in m/s",
            score_range=(-np.inf, np.inf),
            metrics=lambda games: {
                **{name: share for name, share in ending_shares(sim, games).items() if name != "collided"},
                **fact_means(games, "line", "sliding"),
            },
            baselines=("random", "scripted"),
            mastery=lambda games: (games.ending == FINISHED).astype(float),
        )


def _overtaking_fitness(games: EpisodeResults) -> np.ndarray:
    """Scores overtaking.

    A clean overtake is worth most, and more if quick. Short of it, ground gained and staying whole count.
    """
    gained = np.clip((games.facts["lead"] + NEAR_BEHIND) / (PASSED + NEAR_BEHIND), -1, 1)
    seconds = games.steps * TIME_STEP
    failed = 0.2 * gained + 0.1 * (games.ending == TIME_OUT) + 0.003 * seconds
    return np.where(games.ending == FINISHED, 1 - 0.003 * seconds, failed).mean(axis=1)


@dataclass(frozen=True)
class OvertakeTask(_RacingTask):
    """Take over from a driver near a slower car, and pass it without a touch."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _OVERTAKER.but({"steps": 1_000_000, "task.episodes": 4, "task.validation_episodes": 50}),
        "default": _OVERTAKER,
        "best": _OVERTAKER.but({"steps": 600_000_000, "task.episodes": 64, "task.validation_episodes": 1000}),
    }

    player_fields: ClassVar[tuple[str, ...]] = ("driver", "opponent", "held_out")
    training_only: ClassVar[tuple[str, ...]] = (*_RacingTask.training_only, "held_out")

    driver: str = setting("scripted", "the PLAYER who drives while the rival is not near, such as a run of racing")
    handover: str = setting(
        "add", "near the rival, the network adds to the driver's controls, or replaces them", choices=("add", "replace")
    )
    opponent: str = opponent_setting("scripted:pace=0.75,lanes=0.3", "in the slower car")
    held_out: list[str] = held_out_players("scripted:pace=0.6,lanes=0.6")
    episodes: int = game_count(24, "games for each candidate in a generation")
    validation_episodes: int = game_count(400, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def held_out_opponents(self) -> Sequence[str]:
        return self.held_out

    def build(self, make_player: PlayerFactory) -> Task:
        sim = self._sim(traffic=True, adding=self.handover == "add")
        driver = make_player(self.driver, sim, DRIVER_SEAT)
        seats: tuple[Agent | None, ...] = driver, None, make_player(self.opponent, sim, RIVAL_SEAT)
        adds_nothing = Agent(ConstantPlayer(sim, OVERTAKER_SEAT), np.zeros(2, np.float32))

        def stage(stream: Stream, episodes: int) -> Stage:
            return Stage(Match(sim, self._levels(stream), seats), episodes, (self.opponent,))

        return Task(
            stage(Stream.TRAINING, self.episodes),
            stage(Stream.VALIDATION, self.validation_episodes),
            stage(Stream.TEST, self.test_episodes),
            fitness=_overtaking_fitness,
            score=lambda games: (games.ending == FINISHED).astype(float),
            score_name="share of clean overtakes",
            metrics=lambda games: ending_shares(sim, games) | {"seconds": float(games.steps.mean() * TIME_STEP)},
            reports=(reports.baselines({"driver alone": adds_nothing if sim.adding else driver}),),
        )
