"""Balancing one pole. Any method solves it, so it is a smoke test and cannot rank them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.sims.poles.cartpole import CartPole, Rules
from neurogames.tasks.contract import Stage, Task, Trial, ending_shares, game_count, levels
from neurogames.tasks.neat_paper import paper_preset
from neurogames.tasks.presets import Preset
from neurogames.tasks.spec import TaskSpec

SOLVED_STEPS, SOLVED_EPISODES = 475, 100

_DEFAULT = Preset({"encoding": "neat", "population": 128, "steps": 5_000_000})


@dataclass(frozen=True)
class CartPoleTask(TaskSpec):
    """Keep a pole upright on a cart for 500 steps, as in Gymnasium's CartPole-v1."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 500_000}),
        "default": _DEFAULT,
        "best": _DEFAULT.but({"steps": 100_000_000, "task.episodes": 16, "task.validation_episodes": 500}),
        "paper": paper_preset({}, {}),
    }

    episodes: int = game_count(4, "games for each candidate in a generation")
    validation_episodes: int = game_count(100, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def build(self, make_player: PlayerFactory) -> Task:
        match = Match(CartPole(), levels(Rules()), (None,))

        def solver(games: EpisodeResults, trial: Trial) -> int | None:
            best = int(np.argmax(games.steps.mean(axis=1)))
            return best if trial(best, Stage(match, SOLVED_EPISODES)).steps.mean() >= SOLVED_STEPS else None

        return Task(
            Stage(match, self.episodes),
            Stage(match, self.validation_episodes),
            Stage(match, self.test_episodes),
            fitness=lambda games: games.steps.mean(axis=1),
            score=lambda games: games.steps.astype(float),
            score_name="number of steps balanced",
            score_range=(0, int(Rules().max_steps)),
            metrics=lambda games: ending_shares(match.sim, games),
            solver=solver,
        )
