"""Winning an election."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from neurogames.players import PlayerFactory
from neurogames.settings import probability
from neurogames.sims import Sim
from neurogames.sims.campaign import Campaign, Rules
from neurogames.tasks.contract import Task, held_out_players, levels, opponent_setting
from neurogames.tasks.general import DuelTask, with_lead_in_fitness
from neurogames.tasks.presets import Preset, for_neat

_SEATS_FOR_A_WIN = 50
_CHALLENGES = {"task.episodes": 0, "task.challenges": 16, "task.hall": 1, "task.pairing_episodes": 16}
"""Against the best so far alone, candidates learn its weaknesses and forget how to beat earlier styles."""
_DEFAULT = Preset(
    {
        "encoding": "utility",
        "population": 64,
        "steps": 30_000_000,
        "validate_every": 10,
        "task.episodes": 8,
    },
    encodings={"utility": _CHALLENGES} | {name: {"optimizer": "sep_cma_es"} for name in ("mlp", "rnn")},
    optimizers=for_neat({"target_species": 4}),
)


@dataclass(frozen=True)
class CampaignTask(DuelTask):
    """Rally voters, court patrons, bribe and expose your way to a majority of seats in 15 turns."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 1_500_000}),
        "default": _DEFAULT,
        "best": _DEFAULT.but({"population": 128, "steps": 240_000_000}),
    }

    opponent: str = opponent_setting("utility")
    held_out: list[str] = held_out_players("populist", "kingmaker", "random", "idle")
    leak_chance: float = probability(0.05, "that dirt in a district comes out by itself in a turn")

    def game(self) -> tuple[Sim, Rules]:
        return Campaign(), levels(*(Rules(np.bool_(swapped), np.float32(self.leak_chance)) for swapped in (0, 1)))

    def build(self, make_player: PlayerFactory) -> Task:
        task = with_lead_in_fitness(super().build(make_player), "seat_lead", _SEATS_FOR_A_WIN)
        return replace(task, baselines=("random", "populist", "kingmaker"))
