"""Clearing one wave of Space Invaders."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.settings import probability
from neurogames.sims.space_invaders import Rules, SpaceInvaders
from neurogames.sims.space_invaders.game import WON
from neurogames.sims.space_invaders.state import COLUMNS, ROWS
from neurogames.tasks.contract import Stage, Task, ending_shares, game_count, levels
from neurogames.tasks.presets import Preset, presets_of
from neurogames.tasks.spec import TaskSpec

_FOR_RARE_LOSSES = {"task.episodes": 8, "task.validation_episodes": 1000}
_TICKS_FOR_A_POINT = 2000


def _fitness(games: EpisodeResults) -> np.ndarray:
    """Scores the games. Good players nearly always win, and the quicker ones have more in hand."""
    for_winning = (games.ending == WON) * (2 - games.steps / _TICKS_FOR_A_POINT)
    return (games.facts["kills"] / (ROWS * COLUMNS) + for_winning).mean(axis=1)


@dataclass(frozen=True)
class SpaceInvadersTask(TaskSpec):
    """Shoot down a wave of aliens before they land, with one life."""

    presets: ClassVar[Mapping[str, Preset]] = {
        name: replace(preset.but({"encoding": "fuzzy"}), encodings={"fuzzy": _FOR_RARE_LOSSES})
        for name, preset in presets_of(100_000_000, population=48, validate_every=30).items()
    }

    bomb_chance: float = probability(0.6, "that a bomb is dropped, every twelfth tick")
    aimed_share: float = probability(0.3, "of bombs, those from the column nearest the ship")
    bonus_chance: float = probability(0.01, "that a bonus ship comes, in a tick without one")
    episodes: int = game_count(4, "games for each candidate in a generation")
    validation_episodes: int = game_count(300, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def build(self, make_player: PlayerFactory) -> Task:
        rules = Rules._make(np.float32(getattr(self, name)) for name in Rules._fields)
        match = Match(SpaceInvaders(), levels(rules), (None,))

        def metrics(games: EpisodeResults) -> dict[str, float]:
            means = {**games.facts, "steps": games.steps}
            return ending_shares(match.sim, games) | {name: float(values.mean()) for name, values in means.items()}

        return Task(
            training=Stage(match, self.episodes),
            validation=Stage(match, self.validation_episodes),
            test=Stage(match, self.test_episodes),
            fitness=_fitness,
            score=lambda games: (games.ending == WON).astype(float),
            score_name="share of games won",
            metrics=metrics,
            baselines=("random", "shoot_nearest", "fuzzy"),
        )
