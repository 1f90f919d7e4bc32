"""English checkers, and the settings of Chellapilla and Fogel's Blondie24."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from neurogames.sims.boards.checkers import Checkers
from neurogames.tasks.boards import BoardTask, search_depth
from neurogames.tasks.contract import held_out_players, opponent_setting, training_games
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases

_DEFAULT = Preset(
    {"encoding": "mlp", "population": 32, "generations": 150, "validate_every": 25, "task.lead": 0.05},
    encodings={"mlp": {"encoding.hidden": []}, "neat": {"task.material_start": True}},
    optimizers=for_neat({"target_species": 2, **for_weights_and_biases(init_stdev=0.1, mutate_power=0.05)}),
)
_PAPER = Preset(
    {
        "encoding": "spatial",
        "optimizer": "ep",
        "population": 30,
        "generations": 840,
        "validate_every": 20,
        "task.episodes": 0,
        "task.past_champions": 0,
        "task.peers": 5,
        "task.pairing_episodes": 1,
        "task.training_opening": 0,
        "task.validation_episodes": 100,
        "task.draw": 0,
        "task.loss": -2,
    }
)
_QUICK = {
    "generations": 5,
    "task.episodes": 4,
    "task.depth": 2,
    "task.validation_episodes": 20,
    "task.test_episodes": 100,
    "task.held_out": ["random"],
}


@dataclass(frozen=True)
class CheckersTask(BoardTask):
    """Judge checkers positions well enough to beat a search that counts pieces."""

    sim = Checkers()
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but(_QUICK),
        "default": _DEFAULT,
        "best": _DEFAULT.but(
            {"generations": 300, "validate_every": 50, "task.episodes": 16, "task.validation_episodes": 600}
        ),
        "paper": _PAPER,
    }

    opponent: str = opponent_setting("material")
    held_out: list[str] = held_out_players("random", "uct:simulations=100")
    episodes: int = training_games(8)
    depth: int = search_depth(4)
