"""Repeated rock-paper-scissors, where playing at random cannot lose and cannot win."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.settings import setting
from neurogames.sims.roshambo import Roshambo, Rules
from neurogames.tasks.coevolution import SymmetricTask
from neurogames.tasks.contract import (
    Coevolution,
    Stage,
    Task,
    game_count,
    held_out_players,
    levels,
    opponent_setting,
    training_games,
)
from neurogames.tasks.presets import Preset, presets_of


def _score(games: EpisodeResults) -> np.ndarray:
    return (games.returns[0] / games.steps + 1).astype(float) / 2


@dataclass(frozen=True)
class RoshamboTask(SymmetricTask):
    """Find out an opponent's habit at rock-paper-scissors, and use it."""

    presets: ClassVar[Mapping[str, Preset]] = presets_of(100_000_000, population=64, validate_every=20)

    opponent: str = opponent_setting("mixed")
    held_out: list[str] = held_out_players("random", "opponent_model")
    rounds: int = setting(200, "in a game", low=1, high=100_000)
    episodes: int = training_games(32)
    validation_episodes: int = game_count(500, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def build(self, make_player: PlayerFactory) -> Task:
        sim, schedule = Roshambo(), self.schedule()

        def stage(opponent: str | None, episodes: int) -> Stage:
            seats = None, None if opponent is None else make_player(opponent, sim, 1)
            return Stage(
                Match(sim, levels(Rules(np.int32(self.rounds))), seats),
                episodes,
                () if opponent is None else (opponent,),
            )

        pairings = stage(None, self.pairing_episodes)
        return Task(
            stage(self.opponent, self.episodes),
            stage(self.opponent, self.validation_episodes),
            stage(self.test_opponent or self.opponent, self.test_episodes),
            fitness=lambda games: _score(games).mean(axis=1),
            score=_score,
            score_name="share of rounds won plus half those drawn",
            metrics=lambda games: {name: float(shares.mean()) for name, shares in games.facts.items()},
            baselines=("random", "opponent_model"),
            pairings=pairings,
            coevolution=schedule and Coevolution(pairings, schedule, lambda games: 1 - _score(games).mean(axis=1)),
        )
