"""Backgammon, and the settings of Pollack and Blair's hill-climber and of TD-Gammon."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from neurogames.players.rollout import EpisodeResults
from neurogames.settings import setting
from neurogames.sims.boards.backgammon import Backgammon
from neurogames.tasks.boards import BoardTask, plies, points
from neurogames.tasks.contract import game_count, held_out_players, opponent_setting, training_games
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases

_TD_GAMMON = {"encoding.hidden": [40], "encoding.activation": "sigmoid"}
_DEFAULT = Preset(
    {"encoding": "mlp", "optimizer": "sep_cma_es", "population": 128, "steps": 40_000_000, "validate_every": 50},
    encodings={"mlp": {"encoding.hidden": []}},
    optimizers=for_neat({"target_species": 2, **for_weights_and_biases(init_stdev=0.1, mutate_power=0.05)}),
)
_SELF_PLAY = {
    "task.inputs": "expert",
    "task.opponent": ["material", "past"],
    "task.test_opponent": "pubeval",
    "task.held_out": ["random"],
}
_DUELS = {
    "population": 256,
    "steps": 80_000_000,
    "validate_every": 1000,
    "optimizer.sigma": 1,
    "optimizer.learning_rate": 0.1,
    "optimizer.half_life": 1500,
    "task.episodes": 0,
    "task.duels": 1,
}
_LONG_TD = {
    "population": 32,
    "steps": 80_000_000,
    "validate_every": 400,
    "encoding.hidden": [128],
    "optimizer.stretch": 16,
    "optimizer.trace": 0.4,
}
_BEST = replace(
    _DEFAULT.but({"optimizer": "open_es", "steps": 150_000_000, "task.episodes": 16, "task.validation_episodes": 4000}),
    optimizers={**_DEFAULT.optimizers, "open_es": _SELF_PLAY | _DUELS, "td": _TD_GAMMON | _SELF_PLAY | _LONG_TD},
)
_PAPER = Preset(
    {"encoding": "mlp", "optimizer": "hill_climb", "generations": 1000, "validate_every": 50, "task.past_champions": 0},
    optimizers={
        "hill_climb": {
            "encoding.hidden": [20],
            "encoding.activation": "sigmoid",
            "encoding.weight_scale": 1.0,
            "optimizer.sigma": 0.05,
            "optimizer.bar": "fixed",
        },
        "td": _TD_GAMMON | {"generations": 500},
    },
)


def _preset(settings: Mapping[str, Any], td_steps: int) -> Preset:
    """Returns a preset. A step of `td` costs five of an ES's."""
    td = _TD_GAMMON | {"steps": td_steps}
    return replace(_DEFAULT.but(settings), optimizers={**_DEFAULT.optimizers, "td": td})


@dataclass(frozen=True)
class BackgammonTask(BoardTask):
    """Beat Tesauro's pubeval at backgammon."""

    baselines = ("random", "material", "pubeval")
    training_only = (*BoardTask.training_only, "gammon", "inputs")
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _preset({"steps": 1_000_000, "task.validation_episodes": 100, "task.test_episodes": 400}, 300_000),
        "default": _preset({}, 6_000_000),
        "best": _BEST,
        "paper": _PAPER,
    }

    inputs: str = setting("points", "the features; expert adds shots, primes and races", choices=("points", "expert"))
    opponent: str = opponent_setting("pubeval")
    held_out: list[str] = held_out_players("random", "material")
    episodes: int = training_games(4)
    max_plies: int = plies(2000, "a game this long is drawn", low=1)
    opening: int = plies(0, "random turns at the start of a game")
    lead: float = points(0.05, "each ten pips ahead when a game ends")
    gammon: float = points(0.25, "each point of a gammon or a backgammon beyond the first")
    validation_episodes: int = game_count(1000, "games on which the champion is chosen")
    test_episodes: int = game_count(4000, "games behind the reported score")

    @property
    def sim(self) -> Backgammon:  # type: ignore[override]
        return Backgammon(self.inputs == "expert")

    def _points(self, games: EpisodeResults, side: int) -> np.ndarray:
        return super()._points(games, side) + self.gammon * side * (games.facts["points"] - games.returns[0]).mean(
            axis=1
        )

    def _metrics(self, games: EpisodeResults) -> dict[str, float]:
        won = games.facts["points"]
        means = {"points": won, "gammons_won": won > 1, "gammons_lost": won < -1}
        return super()._metrics(games) | {name: float(values.mean()) for name, values in means.items()}
