"""English checkers, and the settings of Chellapilla and Fogel's Blondie24."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from neurogames.settings import setting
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
_DUELS = {
    "task.episodes": 0,
    "task.duels": 2,
    "population": 256,
    "optimizer.sigma": 0.5,
    "optimizer.learning_rate": 0.1,
    "optimizer.half_life": 75,
}
_BEST = Preset(
    {
        **_DEFAULT.settings,
        "optimizer": "open_es",
        "generations": 300,
        "validate_every": 50,
        "task.inputs": "expert",
        "task.material_start": True,
        "task.training_depth": 2,
        "task.episodes": 16,
        "task.validation_episodes": 400,
    },
    encodings={**_DEFAULT.encodings, "spatial": {"task.inputs": "squares"}, "ntuple": {"task.inputs": "squares"}},
    optimizers={**_DEFAULT.optimizers, "open_es": _DUELS},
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

    training_only = (*BoardTask.training_only, "inputs")
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but(_QUICK),
        "default": _DEFAULT,
        "best": _BEST,
        "paper": _PAPER,
    }

    inputs: str = setting(
        "squares", "the features; expert is threats, mobility and formations", choices=("squares", "expert")
    )
    opponent: str = opponent_setting("material")
    held_out: list[str] = held_out_players("random", "uct:simulations=100")
    episodes: int = training_games(8)
    depth: int = search_depth(4)

    @property
    def sim(self) -> Checkers:  # type: ignore[override]
        return Checkers(self.inputs == "expert")
