"""Getting as far as possible through levels that were never seen before."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from jax import Array

from neurogames.arena import Match
from neurogames.errors import UserError
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.players.trackers import StepMeans
from neurogames.settings import setting
from neurogames.sims.platformer import Platformer, Rules, load_level
from neurogames.sims.platformer.game import CLEARED, GRIDS
from neurogames.sims.platformer.generator import HARDEST
from neurogames.sims.platformer.state import FRESH, State
from neurogames.tasks.contract import Curriculum, Stage, Task, ending_shares, game_count, levels
from neurogames.tasks.presets import Preset
from neurogames.tasks.reports import generalization_gap
from neurogames.tasks.spec import TaskSpec

_DEFAULT = Preset(
    {"encoding": "mlp", "optimizer": "sep_cma_es", "population": 128, "steps": 100_000_000, "validate_every": 20},
    encodings={name: {"encoding.hidden": [12]} for name in ("mlp", "rnn")},
    optimizers={"pgpe": {"optimizer.sigma": 0.5, "optimizer.learning_rate": 0.05}},
)
_PAPER_NETWORK = {"optimizer": "mu_plus_lambda", "encoding.hidden": [10], "encoding.weight_scale": 0.1}
_PAPER = Preset(
    {
        "encoding": "mlp",
        "population": 100,
        "generations": 100,
        "validate_every": 100,
        "task.inputs": "grid",
        "task.episodes": 1,
        "task.training_level": 0,
        "task.rising": True,
        "task.patience": 200,
    },
    encodings={
        "mlp": _PAPER_NETWORK,
        "rnn": _PAPER_NETWORK,
        "hypergp": {"encoding.hidden": [3], "encoding.recurrent": True, "optimizer.survival": 0.5},
    },
    optimizers={"mu_plus_lambda": {"optimizer.survival": 0.5, "optimizer.sigma": 1}},
)


@dataclass(frozen=True)
class PlatformerTask(TaskSpec):
    """Run, jump and fight to the far end of a side-scrolling level."""

    training_only: ClassVar[tuple[str, ...]] = ("grid", "inputs", "training_level", "rising", "patience")
    level_fields: ClassVar[tuple[str, ...]] = ("difficulty", "level")
    optimizer_defaults: ClassVar[Mapping[str, Any]] = {"descriptors": ["airborne", "kills"]}
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 2_000_000, "task.episodes": 4, "task.validation_episodes": 50}),
        "default": _DEFAULT,
        "best": _DEFAULT.but(
            {
                "population": 256,
                "steps": 600_000_000,
                "validate_every": 50,
                "task.episodes": 8,
                "task.validation_episodes": 1000,
            }
        ),
        "paper": _PAPER,
    }

    difficulty: int = setting(3, "of generated levels, or a list", low=0, high=HARDEST)
    level: str | None = setting(None, "an ASCII file to play in place of generated levels, or a list")
    grid: int = setting(3, "the side of the square of tiles that the hero sees: 3, 5 or 7", low=3, high=7)
    inputs: str = setting("scouting", "the features; grid lacks speeds and distances", choices=("scouting", "grid"))
    max_steps: int = setting(2000, "the time limit, at 25 steps a second", low=1, high=100_000)
    training_level: int | None = setting(None, "train on the one generated level of this number", low=0, high=10**9)
    rising: bool = setting(False, "train from difficulty 0, and one harder whenever a candidate clears its levels")
    patience: int = setting(50, "a training game ends after so many steps without progress", low=1, high=100_000)
    episodes: int = game_count(4, "games for each candidate in a generation")
    validation_episodes: int = game_count(300, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def self_contained(self) -> Self:
        """Puts a level file's text in place of its path, so that a run outlives the file."""
        return replace(self, level=self.level and load_level(self.level).text)

    def build(self, make_player: PlayerFactory) -> Task:
        if self.grid not in GRIDS:
            raise UserError(f"task.grid must be 3, 5 or 7, not {self.grid}.")
        if self.level and (self.rising or self.training_level is not None):
            raise UserError("task.rising and task.training_level are for generated levels, so they take no task.level.")
        sim = Platformer(self.grid, self.inputs == "scouting")
        own_level = load_level(self.level).level() if self.level else None

        def stage(episodes: int, difficulty: int, number: int | None = None, patience: int | None = None) -> Stage:
            numbers = difficulty, FRESH if number is None else number, self.max_steps, patience or self.max_steps
            rules = Rules._make([*map(np.int32, numbers), own_level])
            return Stage(Match(sim, levels(rules), (None,)), episodes)

        def training(difficulty: int, patience: int | None = self.patience) -> Stage:
            return stage(1 if own_level else self.episodes, difficulty, self.training_level, patience)

        def metrics(games: EpisodeResults) -> dict[str, float]:
            means = {"kills": games.facts["kills"], "hits": games.facts["hits"], "steps": games.steps}
            means["airborne"] = games.facts["airborne"]
            return ending_shares(sim, games) | {name: float(values.mean()) for name, values in means.items()}

        difficulties = tuple(map(training, range(HARDEST + 1)))
        curriculum = Curriculum(difficulties, is_passed=_someone_clears_all, name="difficulty")
        return Task(
            training(self.difficulty),
            stage(self.validation_episodes, self.difficulty),
            stage(self.test_episodes, self.difficulty).tracked_by(StepMeans(_style)),
            fitness=lambda games: games.facts["covered"].mean(axis=1),
            score=lambda games: games.facts["covered"].astype(float),
            score_name="share of the level covered",
            metrics=metrics,
            baselines=("random", "run_and_jump"),
            curriculum=curriculum if self.rising else None,
            reports=() if own_level else (generalization_gap(training(self.difficulty, patience=None)),),
        )


def _style(rules: Rules, state: State) -> dict[str, Array]:
    return {"airborne": ~state.hero.is_grounded}


def _someone_clears_all(games: EpisodeResults) -> bool:
    return bool((games.ending == CLEARED).all(axis=1).any())
