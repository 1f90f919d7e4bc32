"""Chess, and the settings of Fogel, Hays, Hahn and Quon's evolved player."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from neurogames.settings import setting
from neurogames.sims.boards.chess import Chess
from neurogames.sims.boards.chess.game import INPUTS
from neurogames.tasks.boards import BoardTask, capture_extension, plies, search_depth
from neurogames.tasks.contract import game_count, held_out_players, opponent_setting, training_games
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases

_FOR_NETWORKS = {"task.inputs": "expert", "task.material_start": True}
_DEFAULT = Preset(
    {
        "encoding": "pvt",
        "optimizer": "sep_cma_es",
        "population": 32,
        "generations": 30,
        "validate_every": 30,
        "task.training_depth": 1,
        "task.lead": 0.02,
    },
    encodings={"mlp": {"encoding.hidden": [], **_FOR_NETWORKS}, "neat": _FOR_NETWORKS},
    optimizers={
        "td_leaf": {"optimizer.updates": 20},
        "cma_neat": {"optimizer.first_hidden": 1, "optimizer.max_hidden": 1},
        **for_neat({"target_species": 2, **for_weights_and_biases(init_stdev=0.1, mutate_power=0.05)}),
    },
)
_PREDICTIONS = {
    "population": 2048,
    "generations": 400,
    "validate_every": 100,
    "optimizer.sigma": 0.1,
    "optimizer.learning_rate": 0.15,
    "optimizer.half_life": 90,
    "task.predictions": 8192,
    "task.trace": 0.8,
    "task.training_depth": 2,
    "task.training_opening": 8,
    "task.opponent": ["random", "past"],
    "task.test_opponent": "material",
    "task.held_out": [],
    "task.validation_episodes": 200,
}
"""Games at depth 1 are too weak to show what a piece is worth: their predictions undervalue all but the queen.

Candidates cost little beside the games, and a large population takes the noise of sampling out of each step.
"""
_BEST = Preset(
    {**_DEFAULT.settings, "encoding": "tapered", "generations": 90, "task.validation_episodes": 100},
    encodings={**_DEFAULT.encodings, "tapered": {"optimizer": "open_es", "task.inputs": "all"}},
    optimizers={**_DEFAULT.optimizers, "open_es": _PREDICTIONS},
)
_PAPER = Preset(
    {
        "encoding": "pvt",
        "optimizer": "ep",
        "population": 20,
        "generations": 50,
        "validate_every": 25,
        "task.depth": 4,
        "task.extension": 2,
        "task.episodes": 0,
        "task.past_champions": 0,
        "task.peers": 5,
        "task.pairing_episodes": 1,
        "task.training_opening": 0,
        "task.training_plies": 100,
        "task.validation_episodes": 20,
        "task.test_episodes": 100,
        "task.draw": 0,
        "task.loss": -1,
    },
    encodings={"pvt": {"encoding.line_scale": 0}},
)
_QUICK = {
    "population": 8,
    "generations": 3,
    "task.episodes": 2,
    "task.depth": 1,
    "task.validation_episodes": 10,
    "task.test_episodes": 40,
}


@dataclass(frozen=True)
class ChessTask(BoardTask):
    """Judge chess positions well enough to beat a search that counts pieces."""

    training_only = (*BoardTask.training_only, "inputs")
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but(_QUICK),
        "default": _DEFAULT,
        "best": _BEST,
        "paper": _PAPER,
    }

    inputs: str = setting(
        "squares",
        "the features; expert is pawn structure, mobility and king safety; all is both, and threats",
        choices=tuple(INPUTS),
    )
    opponent: str = opponent_setting("material")
    held_out: list[str] = held_out_players("random")
    depth: int = search_depth(2)
    extension: int = capture_extension(6)
    max_plies: int = plies(300, "a game this long is drawn", low=1)
    episodes: int = training_games(8)
    validation_episodes: int = game_count(50, "games on which the champion is chosen")
    test_episodes: int = game_count(400, "games behind the reported score")

    @property
    def sim(self) -> Chess:  # type: ignore[override]
        return Chess(self.inputs)
