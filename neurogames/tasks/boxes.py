"""The boxes task: the paper's 75 trials to train on, and other placements to be judged on."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.players import PlayerFactory
from neurogames.settings import setting
from neurogames.sims.boxes import BASE_SIZE, Boxes, Placement
from neurogames.tasks.contract import Stage, Task, game_count
from neurogames.tasks.presets import Preset
from neurogames.tasks.spec import TaskSpec

_TRIALS = 75
_DRAWS = 20_000
_DIRECT: dict[str, list[int]] = {"encoding.hidden": []}
_DEFAULT = Preset(
    {"encoding": "hyperneat", "optimizer": "sep_cma_es", "population": 100, "steps": 60 * 100 * _TRIALS},
    encodings={"hyperneat": _DIRECT, "hypergp": _DIRECT, "mlp": _DIRECT},
)


def training_placements(sim: Boxes) -> np.ndarray:
    """Returns the placements [75, 4]: the small square at 25 even places, and the large one 5 of 11 cells right, down
    or both.

    It wraps round the edges, and is then pushed wholly inside.
    """
    scale, reach = sim.size / BASE_SIZE, 3 * sim.small_side // 2
    places = [int((cell + 0.5) * scale) for cell in range(1, BASE_SIZE, 2)]
    small = np.repeat(list(itertools.product(places, places)), 3, axis=0)
    large = (small + np.tile([(0, 1), (1, 0), (1, 1)], (25, 1)) * round(5 * scale)) % sim.size
    return np.hstack([small, np.clip(large, reach, sim.size - 1 - reach)])


def unseen_placements(sim: Boxes) -> tuple[np.ndarray, np.ndarray]:
    """Returns two fixed sets that share nothing with each other or with training. The squares never touch."""
    rng, side = np.random.default_rng(0), sim.small_side
    small, large = (rng.integers(reach, sim.size - reach, (_DRAWS, 2)) for reach in (side // 2, 3 * side // 2))
    drawn = np.hstack([small, large])[np.abs(small - large).max(axis=1) > 2 * side]
    seen = set(map(tuple, training_placements(sim).tolist()))
    unseen = np.array([row for row in dict.fromkeys(map(tuple, drawn.tolist())) if row not in seen])
    return unseen[::2], unseen[1::2]


@dataclass(frozen=True)
class BoxesTask(TaskSpec):
    """Point at the centre of the larger of two squares, wherever they are."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 5 * 100 * _TRIALS}),
        "default": _DEFAULT,
        "best": _DEFAULT.but({"steps": 300 * 100 * _TRIALS}),
    }

    size: int = setting(BASE_SIZE, "cells along a side of the field", low=BASE_SIZE, high=55)
    episodes: int = setting(_TRIALS, "how many of the paper's trials each candidate meets", low=1, high=_TRIALS)
    validation_episodes: int = game_count(200, "placements on which the champion is chosen")
    test_episodes: int = game_count(1000, "placements behind the reported score")

    def build(self, make_player: PlayerFactory) -> Task:
        sim = Boxes(self.size)

        def stage(placements: np.ndarray, episodes: int) -> Stage:
            rules = Placement(*np.split(placements.astype(np.int32), 2, axis=1))
            return Stage(Match(sim, rules, (None,)), episodes)

        validation, test = unseen_placements(sim)
        return Task(
            stage(training_placements(sim), self.episodes),
            stage(validation, self.validation_episodes),
            stage(test, self.test_episodes),
            fitness=lambda games: -(games.returns[0] ** 2).mean(axis=1),
            score=lambda games: games.returns[0].astype(float),
            score_name="negative distance in cells",
            score_range=(-np.inf, 0),
            metrics=lambda games: {
                "error": abs(float(games.returns[0].mean())),
                "exact": float((games.returns[0] == 0).mean()),
            },
        )
