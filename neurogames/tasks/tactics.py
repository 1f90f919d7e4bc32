"""Winning at tactics. A network judges the state that each action leads to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from neurogames.players import PlayerFactory
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.tactics import Rules, Tactics
from neurogames.sims.tactics.senses import WIN
from neurogames.tasks.contract import Task, game_count, held_out_players, levels, opponent_setting, training_games
from neurogames.tasks.general import DuelTask, with_lead_in_fitness
from neurogames.tasks.presets import Preset, presets_of

_POOL = ["greedy_action", "random", "past"]
_DEFAULT = replace(
    presets_of(1_200_000, population=24, validate_every=15, **{"task.opponent": _POOL})["default"],
    encodings={"mlp": {"encoding.hidden": [], "optimizer": "cma_es"}},
)
_QUICK = {"steps": 50_000, "task.opponent": "greedy_action", "task.validation_episodes": 20, "task.held_out": ["idle"]}
_BEST = _DEFAULT.but(
    {"population": 32, "steps": 8_000_000, "validate_every": 25, "task.episodes": 8, "task.validation_episodes": 160}
)


@dataclass(frozen=True)
class TacticsTask(DuelTask):
    """Destroy the other side's crystals or its army, with five actions a turn and a hand of cards."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but(_QUICK),
        "default": _DEFAULT,
        "best": _BEST,
    }
    training_only: ClassVar[tuple[str, ...]] = (*DuelTask.training_only, "inputs")

    opponent: str = opponent_setting("greedy_action")
    held_out: list[str] = held_out_players("idle", "greedy_turn")
    inputs: str = setting("threats", "the features; basic are counts alone", choices=("threats", "basic"))
    episodes: int = training_games(4)
    validation_episodes: int = game_count(60, "games on which the champion is chosen")
    test_episodes: int = game_count(400, "games behind the reported score")
    max_turns: int = setting(100, "turns, of both sides together, after which a game is drawn", low=1, high=10_000)

    def game(self) -> tuple[Sim, Rules]:
        return Tactics(self.inputs == "threats"), levels(
            *(Rules(np.int32(seat), np.int32(self.max_turns)) for seat in (0, 1))
        )

    def build(self, make_player: PlayerFactory) -> Task:
        return with_lead_in_fitness(super().build(make_player), "material_lead", WIN)
