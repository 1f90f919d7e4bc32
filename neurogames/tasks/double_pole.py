"""Balancing two poles, with the success tests of the NEAT paper."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.settings import setting
from neurogames.sims.poles.double_pole import (
    STANDARD_START,
    START_RANGES,
    TIME_OUT,
    WOBBLE_STEPS,
    DoublePole,
    Rules,
)
from neurogames.tasks.contract import Stage, Task, Trial, game_count, levels
from neurogames.tasks.neat_paper import paper_preset
from neurogames.tasks.presets import Preset
from neurogames.tasks.spec import TaskSpec

SHORT_STEPS, LONG_STEPS = 1000, 100_000
GRID_POINTS = (0.05, 0.25, 0.5, 0.75, 0.95)
GRID_STARTS_NEEDED = 200

_DEFAULT = Preset({"encoding": "mlp", "population": 128, "steps": 30_000_000})
_PAPER = paper_preset({"task.starts": "standard", "task.episodes": 1}, {})
_PAPER_WITHOUT_VELOCITIES = paper_preset(
    {**_PAPER.settings, "population": 1000},
    {
        "compatibility_weight_coefficient": 3.0,
        "compatibility_threshold": 4.0,
        "conn_add_prob": 0.3,
        # The rest is ours. The problem is symmetric, so tanh without biases suits it.
        "target_species": 20,
        "bias_init_stdev": 0,
        "bias_mutate_power": 0,
        "weight_init_stdev": 0.3,
        "weight_mutate_power": 0.1,
        # Only the fittest takes the success test. As an elite, one that failed it would take it for ever.
        "elitism": 0,
    },
    activation="tanh",
    genome_mutate_prob=1.0,
)


@dataclass(frozen=True)
class DoublePoleTask(TaskSpec):
    """Keep a long and a short pole upright on one cart."""

    training_only: ClassVar[tuple[str, ...]] = ("starts",)

    velocities: bool = setting(True, "whether speeds are among the inputs; without them it takes memory")
    starts: str = setting("varied", "of training games; standard is the paper's one", choices=("varied", "standard"))
    episodes: int = game_count(8, "games for each candidate in a generation")
    validation_episodes: int = game_count(100, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    @property
    def presets(self) -> Mapping[str, Preset]:  # type: ignore[override]
        default, paper = _DEFAULT, _PAPER
        if not self.velocities:
            default, paper = (
                _with_memory(default.but({"encoding": "neat"})),
                _with_memory(_PAPER_WITHOUT_VELOCITIES),
            )
        return {
            "quick": default.but({"steps": 500_000}),
            "default": default,
            "best": default.but({"steps": 500_000_000, "task.episodes": 32, "task.validation_episodes": 500}),
            "paper": paper,
        }

    def build(self, make_player: PlayerFactory) -> Task:
        def match(*rules: Rules) -> Match:
            return Match(DoublePole(self.velocities), levels(*rules), (None,))

        varied = match(Rules(0 * START_RANGES, START_RANGES, np.int32(SHORT_STEPS)))
        endurance = match(_from(STANDARD_START, LONG_STEPS))
        grid = Stage(match(*(_from(start, SHORT_STEPS) for start in grid_starts())), len(grid_starts()))
        training, fitness = varied, _steps
        if self.starts == "standard" and self.velocities:
            training = endurance
        elif self.starts == "standard":
            training, fitness = match(_from(STANDARD_START, SHORT_STEPS)), _damping

        def solver(games: EpisodeResults, trial: Trial) -> int | None:
            best = int(np.argmax(fitness(games)))
            if not _lasted(games)[best].any() or not _lasted(trial(best, Stage(endurance, 1))).all():
                return None
            return best if self.velocities or _lasted(trial(best, grid)).sum() >= GRID_STARTS_NEEDED else None

        return Task(
            Stage(training, self.episodes),
            Stage(varied, self.validation_episodes),
            Stage(varied, self.test_episodes),
            fitness=fitness,
            score=lambda games: _lasted(games).astype(float),
            score_name="share of random starts balanced for 1,000 steps",
            metrics=lambda games: {"steps": float(games.steps.mean())},
            solver=solver,
        )


def grid_starts() -> np.ndarray:
    """Returns the 625 starts of the generalisation test, [625, 6]."""
    axes = [[reach * (2 * point - 1) for point in GRID_POINTS] if reach else [0] for reach in START_RANGES.tolist()]
    return np.array(list(itertools.product(*axes)), np.float32)


def _with_memory(preset: Preset) -> Preset:
    neat = {**preset.encodings.get("neat", {}), "optimizer": "neat", "encoding.recurrent": True}
    return Preset(preset.settings, {**preset.encodings, "neat": neat}, preset.optimizers)


def _from(start: np.ndarray, steps: int) -> Rules:
    return Rules(start, 0 * START_RANGES, np.int32(steps))


def _lasted(games: EpisodeResults) -> np.ndarray:
    return games.ending == TIME_OUT


def _steps(games: EpisodeResults) -> np.ndarray:
    return games.steps.mean(axis=1)


def _damping(games: EpisodeResults) -> np.ndarray:
    """Returns Gruau's fitness, which keeps a network from balancing by jiggling the cart without knowing any speed."""
    calm = np.where(games.steps >= WOBBLE_STEPS, 0.75 / np.maximum(games.facts["wobble"], 1e-9), 0)
    return (0.1 * games.steps / SHORT_STEPS + 0.9 * calm).mean(axis=1)
