"""Tic-tac-toe, and the proof by enumeration that a champion cannot be beaten."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from neurogames.arena.exhaustive import every_reply
from neurogames.players import PlayerFactory
from neurogames.settings import setting
from neurogames.sims.boards.tictactoe import TicTacToe
from neurogames.tasks.boards import BoardTask, plies, points
from neurogames.tasks.contract import Task, Tested, game_count, held_out_players, opponent_setting, training_games
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases

_EMPTY_SQUARES = (9, 8, 7, 6, 5, 4, 3, 2, 1)

_DEFAULT = Preset(
    {"encoding": "mlp", "population": 128, "steps": 15_000_000, "validate_every": 25},
    encodings={"mlp": {"encoding.hidden": [12]}, "table": {"task.depth": 0}},
    optimizers=for_neat({"target_species": 4, **for_weights_and_biases(mutate_power=0.3)}),
)
# A search rarely loses here even with an untrained network, so on AlphaZero's usual 50 games luck picks the champion.
# Without a random opening its self-play seldom meets the positions that follow an odd move, and it loses some of them.
_ALPHAZERO = {"task.validation_episodes": 1000, "task.training_opening": 4}
_CAREFUL = replace(_DEFAULT, optimizers={**_DEFAULT.optimizers, "alphazero": _ALPHAZERO})
_PAPER = Preset(
    {
        "encoding": "mlp",
        "population": 100,
        "generations": 800,
        "validate_every": 20,
        "task.depth": 0,
        "task.colours": "first",
        "task.opponent": "rule_based",
        "task.episodes": 32,
        "task.past_champions": 0,
        "task.win": 1,
        "task.loss": -10,
    },
    encodings={
        "mlp": {
            "optimizer": "ep",
            "encoding.hidden": [10],
            "encoding.evolve_width": True,
            "encoding.activation": "sigmoid",
            "encoding.output_activation": "sigmoid",
            "encoding.weight_scale": 0.5,
        }
    },
    optimizers={"ep": {"optimizer.sigma": 0.1, "optimizer.adaptation": 0, "optimizer.tournament": 10}},
)


@dataclass(frozen=True)
class TicTacToeTask(BoardTask):
    """Never lose at tic-tac-toe, and punish the opponent's slips."""

    training_only = (*BoardTask.training_only, "inputs")
    baselines = ("random", "rule_based", "perfect")
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but({"steps": 500_000, "task.episodes": 16, "task.validation_episodes": 200}),
        "default": _CAREFUL,
        "best": _CAREFUL.but({"steps": 100_000_000, "task.episodes": 256, "task.validation_episodes": 20_480}),
        "paper": _PAPER,
    }

    opponent: str = opponent_setting("perfect:noise=0.5")
    held_out: list[str] = held_out_players("perfect", "random")
    test_opponent: str | None = setting("rule_based", "another PLAYER for the test games")
    inputs: str | None = setting(
        None, "the features; lines if a network judges positions, else squares", choices=("lines", "squares")
    )
    episodes: int = training_games(64)
    opening: int = plies(0, "random plies at the start of a game; 2 if neither player has any luck")
    win: float = points(0.1, "a win")
    draw: float = points(0.0, "a draw")
    loss: float = points(-10.0, "a loss")
    validation_episodes: int = game_count(4096, "games on which the champion is chosen")

    @property
    def sim(self) -> TicTacToe:  # type: ignore[override]
        judges_positions = self.depth > 0 and not self.simulations
        return TicTacToe(counts_lines=judges_positions if self.inputs is None else self.inputs == "lines")

    def build(self, make_player: PlayerFactory) -> Task:
        return replace(super().build(make_player), champion_by_fitness=True, reports=(_audit,))


def _audit(tested: Tested) -> dict[str, dict[str, int]]:
    """Counts the possible games that a deterministic player loses, from either seat."""
    agent = tested.agent
    if agent.player.uses_luck(agent.params):
        return {}
    counts: dict[str, int] = {}
    for order, results in zip(("first", "second"), every_reply(agent, _EMPTY_SQUARES), strict=True):
        counts |= {f"possible_games_{order}": len(results), f"lost_{order}": int((results < 0).sum())}
    return {"audit": counts}
