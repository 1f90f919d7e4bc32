"""Othello, with the settings of Moriarty and Miikkulainen's experiment and of one in genetic programming."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import jax.numpy as jnp
from jax import Array

from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.settings import probability, setting
from neurogames.sims.boards import Rules, State
from neurogames.sims.boards.othello import Othello
from neurogames.tasks.boards import BoardTask, plies, points
from neurogames.tasks.contract import Task, game_count, held_out_players, opponent_setting, training_games
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases

_DEFAULT = Preset(
    {"encoding": "mlp", "optimizer": "sep_cma_es", "population": 64, "steps": 60_000_000, "validate_every": 20},
    encodings={"mlp": {"encoding.hidden": []}, "ntuple": {"encoding.tuples": ["4", "2x2"], "encoding.symmetry": "all"}},
    optimizers={
        "alphazero": {"task.inputs": "planes", "task.noise": 0, "task.opening": 4},
        **for_neat({"target_species": 2, **for_weights_and_biases(init_stdev=0.1, mutate_power=0.05)}),
    },
)
_SELF_PLAY = {"task.opponent": ["random", "past"], "task.test_opponent": "wpc", "task.training_opening": 6}
"""The past champions choose the next one, since the score against `wpc` can fall while a player grows stronger."""
_DUELS = {
    "population": 512,
    "steps": 450_000_000,
    "validate_every": 2000,
    "optimizer.sigma": 1,
    "optimizer.learning_rate": 0.04,
    "optimizer.half_life": 6000,
    "task.episodes": 0,
    "task.duels": 1,
    "task.training_noise": 0,
    "task.win": 0,
    "task.draw": 0,
    "task.lead": 1,
}
_TD = {
    "population": 256,
    "steps": 120_000_000,
    "validate_every": 150,
    "encoding.tuples": ["6", "2x3"],
    "encoding.other_features": False,
    "optimizer.trace": 0.5,
    "optimizer.spread": 0,
    "optimizer.updates": 16,
    "task.training_noise": 0.05,
}
_BEST = Preset(
    {
        **_DEFAULT.settings,
        "encoding": "ntuple",
        "optimizer": "open_es",
        "steps": 150_000_000,
        "task.opponent": ["wpc", "random", "past"],
        "task.held_out": ["idle", "uct:simulations=100"],
        "task.episodes": 48,
        "task.validation_episodes": 2000,
    },
    encodings={
        "mlp": {**_DEFAULT.encodings["mlp"], "optimizer": "sep_cma_es", "task.inputs": "pairs"},
        "neat": {"task.inputs": "pairs"},
        "ntuple": {**_DEFAULT.encodings["ntuple"], "encoding.other_features": True},
    },
    optimizers={**_DEFAULT.optimizers, "open_es": _SELF_PLAY | _DUELS, "td": _SELF_PLAY | _TD},
)
_MARKER = {
    "population": 50,
    "generations": 2000,
    "validate_every": 50,
    "encoding.length": 5000,
    "optimizer.survival": 0.4,
    "optimizer.breeding": 0.3,
    "optimizer.elite": 3,
    "optimizer.tournament": 0,
    "optimizer.crossover_rate": 1,
    "task.inputs": "planes",
    "task.depth": 0,
    "task.episodes": 10,
    "task.warm_up": 100,
    "task.opponent": "wpc:depth=3",
    "task.opening": 4,
    "task.noise": 0,
    "task.lead": 0,
    "task.validation_episodes": 244,
}
_GP = {
    "population": 1024,
    "generations": 25,
    "validate_every": 1,
    "encoding.functions": ["add", "subtract", "multiply", "divide"],
    "encoding.constants": [10],
    "encoding.first_depth": 6,
    "encoding.max_depth": 17,
    "encoding.max_size": 100,
    "optimizer.survival": 0,
    "optimizer.crossover_rate": 0.9,
    "optimizer.mutation_rate": 0,
    "task.inputs": "counts",
    "task.opponent": "random",
    "task.test_opponent": "wpc",
    "task.episodes": 5,
    "task.knockout": 10,
    "task.pairing_episodes": 4,
    "task.win": 0,
    "task.draw": 0,
    "task.lead": 1,
}


@dataclass(frozen=True)
class _Mobility:
    """Its notes are the moves that each seat had to choose from, and its turns."""

    def start(self, rules: Rules, state: State) -> Array:
        return self.update(rules, jnp.zeros((2, 2), jnp.float32), state)

    def update(self, rules: Rules, notes: Array, state: State) -> Array:
        board = state.board
        is_to_move = (jnp.arange(2) == board.colour ^ rules.first_seat) & (board.moves > 0)
        return notes + is_to_move * jnp.stack([board.open.size(), 1])[:, None]

    def facts(self, rules: Rules, notes: Array) -> dict[str, Array]:
        own, theirs = notes[0] / jnp.maximum(notes[1], 1)
        return {"mobility": own, "their_mobility": theirs}


@dataclass(frozen=True)
class OthelloTask(BoardTask):
    """Beat the standard weighted piece counter at Othello."""

    baselines = ("random", "wpc")
    training_only = (*BoardTask.training_only, "inputs")
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 1_000_000, "task.validation_episodes": 100, "task.held_out": ["random"]}),
        "default": _DEFAULT,
        "best": _BEST,
        "paper": Preset(
            {"encoding": "marker", "population": 50, "generations": 500, "task.past_champions": 0},
            {"marker": _MARKER, "gp": _GP},
        ),
    }

    inputs: str = setting("default", "the features", choices=("default", "pairs", "planes", "counts"))
    opponent: str = opponent_setting("wpc")
    held_out: list[str] = held_out_players("random", "uct:simulations=100")
    episodes: int = training_games(32)
    opening: int = plies(0, "random plies at the start of a game; 2 if nothing else makes games differ")
    noise: float = probability(0.1, "chance that a move of either side is replaced by a random one")
    lead: float = points(0.01, "each disc ahead when a game ends")
    validation_episodes: int = game_count(500, "games on which the champion is chosen")
    test_episodes: int = game_count(2000, "games behind the reported score")

    @property
    def sim(self) -> Othello:  # type: ignore[override]
        return Othello(self.inputs)

    def build(self, make_player: PlayerFactory) -> Task:
        task = super().build(make_player)
        return replace(task, test=task.test.tracked_by(_Mobility()))

    def _metrics(self, games: EpisodeResults) -> dict[str, float]:
        style = {name: float(games.facts[name].mean()) for name in ("corners", "mobility", "their_mobility")}
        return super()._metrics(games) | style
