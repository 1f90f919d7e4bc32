"""Exclusive or: the smallest problem that needs a hidden node."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.sims.xor import QUESTIONS, Xor
from neurogames.tasks.contract import Stage, Task, Trial, game_count
from neurogames.tasks.neat_paper import paper_preset
from neurogames.tasks.presets import Preset, for_weights_and_biases
from neurogames.tasks.spec import TaskSpec

_PAPER = paper_preset({}, {"conn_add_prob": 0.5, **for_weights_and_biases(mutate_power=1.0)})
_DEFAULT = _PAPER.but({"generations": None, "steps": 300_000})


@dataclass(frozen=True)
class XorTask(TaskSpec):
    """Answer a xor b for all four pairs of bits."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 30_000}),
        "default": _DEFAULT,
        "best": _DEFAULT.but({"until_solved": False}),
        "paper": _PAPER,
    }

    episodes: int = game_count(1, "rounds of four questions; more than one helps only a recurrent network")
    validation_episodes: int = game_count(24, "rounds on which the champion is chosen")
    test_episodes: int = game_count(100, "rounds behind the reported score")

    def build(self, make_player: PlayerFactory) -> Task:
        match = Match(Xor(), (), (None,))
        validation = Stage(match, self.validation_episodes)

        def solver(games: EpisodeResults, trial: Trial) -> int | None:
            perfect = np.flatnonzero((_share_right(games) == 1).all(axis=1)).tolist()
            return next((index for index in perfect if (_share_right(trial(index, validation)) == 1).all()), None)

        return Task(
            Stage(match, self.episodes),
            validation,
            Stage(match, self.test_episodes),
            fitness=lambda games: ((QUESTIONS - games.facts["error"]) ** 2).mean(axis=1),
            score=_share_right,
            score_name="share of right answers",
            metrics=lambda games: {"error": float(games.facts["error"].mean())},
            solver=solver,
        )


def _share_right(games: EpisodeResults) -> np.ndarray:
    return games.returns[0] / QUESTIONS
