"""Winning a skirmish with one network for all the units."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from neurogames.players import PlayerFactory
from neurogames.players.scripted.skirmish import SCRIPTS
from neurogames.settings import probability, setting
from neurogames.sims import Sim
from neurogames.sims.skirmish import Rules, Skirmish
from neurogames.sims.skirmish.state import MOST_UNITS
from neurogames.tasks.contract import Task, game_count, held_out_players, levels, opponent_setting, training_games
from neurogames.tasks.general import DuelTask, with_lead_in_fitness
from neurogames.tasks.presets import Preset, presets_of

_LTD2_FOR_A_WIN = 0.25
_POOL = ["kiter", "nokav", "withdrawer", "gatherer", "random", "past"]
_DEFAULT = presets_of(30_000_000, population=64, validate_every=20, **{"task.opponent": _POOL})["default"]
_BEST = replace(
    _DEFAULT.but({"population": 96, "steps": 200_000_000, "validate_every": 40, "task.past_champions": 16}),
    encodings={"mlp": {"encoding.hidden": [16]}},
)


@dataclass(frozen=True)
class SkirmishTask(DuelTask):
    """Wipe out a like squad of melee and ranged units."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 1_000_000, "task.validation_episodes": 20, "task.held_out": ["charger"]}),
        "default": _DEFAULT,
        "best": _BEST,
    }
    training_only: ClassVar[tuple[str, ...]] = (*DuelTask.training_only, "inputs")

    opponent: str = opponent_setting("kiter")
    held_out: list[str] = held_out_players("charger", "attack_closest", "attack_weakest", "idle", "pgs")
    inputs: str = setting("aware", "the features; basic are of the nearest enemy", choices=("aware", "basic"))
    episodes: int = training_games(8)
    validation_episodes: int = game_count(100, "games on which the champion is chosen")
    units: int = setting(8, "on each side", low=1, high=MOST_UNITS)
    ranged: float = probability(0.5, "the share of them that is ranged")
    max_rounds: int = setting(250, "the length of a game", low=1, high=100_000)

    def game(self) -> tuple[Sim, Rules]:
        is_ranged = np.arange(self.units) < round(self.ranged * self.units)
        sides = (Rules(is_ranged, np.bool_(swapped), np.int32(self.max_rounds)) for swapped in (False, True))
        return Skirmish(self.units, self.inputs == "aware"), levels(*sides)

    def build(self, make_player: PlayerFactory) -> Task:
        task = with_lead_in_fitness(super().build(make_player), "ltd2", _LTD2_FOR_A_WIN)
        return replace(task, baselines=("random", *SCRIPTS))
