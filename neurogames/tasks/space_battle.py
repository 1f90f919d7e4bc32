"""Duels in space, against scripts or other candidates."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.arena import Match
from neurogames.errors import UserError, quote
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.players.trackers import StepMeans
from neurogames.settings import setting
from neurogames.sims.space_battle import MISSILE_KINDS, Rules, SpaceBattle
from neurogames.sims.space_battle.game import slots_for
from neurogames.sims.space_battle.physics import offset
from neurogames.sims.space_battle.state import HEIGHT, LARGEST_GRID, WIDTH, Hazards, State
from neurogames.tasks.coevolution import SymmetricTask
from neurogames.tasks.contract import (
    Coevolution,
    Stage,
    Task,
    ending_shares,
    game_count,
    held_out_players,
    levels,
    opponent_setting,
    training_games,
)
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases

_DEFAULT = Preset(
    {
        "encoding": "mlp",
        "optimizer": "sep_cma_es",
        "population": 64,
        "steps": 80_000_000,
        "validate_every": 20,
        "task.opponent": ["mixed", "random", "rotate_and_shoot", "one_step", "past"],
    },
    optimizers=for_neat({"target_species": 3, **for_weights_and_biases(init_stdev=0.3, mutate_power=0.15)}),
)
# With a full stock, self-play settles on brawling at close range. A small one teaches dodging and thrift.
_SPARRING_PARTNERS = ["mixed", "one_step", "one_step:range=120", "past"]
_SPARRING = {
    "task.opponent": _SPARRING_PARTNERS,
    "task.missiles": [100, 30],
    "task.past_champions": 16,
    "task.validation_episodes": 100,
}
_BEST = replace(
    _DEFAULT.but({"population": 96, "steps": 1_300_000_000, "validate_every": 30, **_SPARRING}),
    encodings={"mlp": {"encoding.hidden": [16]}},
)
_BEST_AMONG_HOLES = _BEST.but(
    {"steps": 700_000_000, "task.opponent": ["random", *_SPARRING_PARTNERS], "task.test_opponent": "mixed"}
)
_QUICK = {"steps": 1_000_000, "task.episodes": 4, "task.validation_episodes": 20, "task.held_out": ["idle"]}
_WINNERS_BONUS = 1000
_CELLS = [f"holes.{cell + 1}" for cell in range(LARGEST_GRID**2)]
_CLEAR_LEAD = 500.0
"""Points. Fitness grows with the lead, and ever more slowly beyond this."""


def _whole(default: int, doc: str, low: int, high: int) -> Any:
    return setting(default, doc, low=low, high=high)


@dataclass(frozen=True)
class SpaceBattleTask(SymmetricTask):
    """Outshoot another ship on a field that wraps round."""

    training_only: ClassVar[tuple[str, ...]] = (*SymmetricTask.training_only, "training_ticks", "inputs")
    level_fields: ClassVar[tuple[str, ...]] = ("missiles", "missile_speed", "lives")
    play_testers: ClassVar[tuple[str, ...]] = ("rotate_and_shoot", "one_step", "rhea")
    optimizer_defaults: ClassVar[Mapping[str, Any]] = {"descriptors": ["distance", "missiles_fired"]}
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _DEFAULT.but(_QUICK),
        "default": _DEFAULT,
        "best": _BEST,
    }

    opponent: str = opponent_setting("mixed")
    held_out: list[str] = held_out_players("idle", "rhea")
    inputs: str = setting("gunsight", "the features; basic lacks aim and escapes", choices=("gunsight", "basic"))
    episodes: int = training_games(8)
    max_ticks: int = _whole(1000, "the length of a game", 1, 100_000)
    training_ticks: int | None = setting(None, "another length for training games", low=1, high=100_000)
    weapons: bool = setting(True, "if false, the first ship to get on the other's tail wins")
    lives: int = _whole(20, "the game ends when a ship has been hit so often", 1, 100_000)
    missiles: int = _whole(100, "each ship's stock at the start", 0, 100_000)
    turn: float = setting(10.0, "degrees a tick", low=0, high=90)
    thrust: float = setting(0.3, "speed gained in a tick", low=0, high=20)
    top_speed: float = setting(10.0, "pixels a tick, along each axis", low=0, high=40)
    shot_cost: int = _whole(0, "points", 0, 1000)
    missile: str = setting("normal", "the kind of missile", choices=MISSILE_KINDS)
    missile_speed: float = setting(6.0, "pixels a tick, added to the ship's velocity", low=0, high=40)
    missile_cooldown: int = _whole(7, "ticks between shots", 1, 1000)
    missile_radius: float = setting(4.0, "pixels", low=0, high=50)
    missile_lifetime: int = _whole(100, "ticks", 1, 500)
    bomb_radius: float = setting(30.0, "of a bomb's blast", low=0, high=150)
    validation_episodes: int = game_count(150, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def hazards(self) -> Hazards | None:
        return None

    def _stage(
        self, make_player: PlayerFactory, opponent: str | None, episodes: int, ticks: int | None = None
    ) -> Stage:
        hazards, missiles_a_shot = self.hazards(), 2 if self.missile == "twin" else 1
        slots = slots_for(self.missile_lifetime, self.missile_cooldown, missiles_a_shot) if self.weapons else 1
        sim = SpaceBattle(slots, hazards is not None, self.weapons, self.inputs == "gunsight")
        rules = Rules(
            swapped=np.bool_(False),
            max_ticks=np.int32(ticks or self.max_ticks),
            lives=np.int32(self.lives if self.weapons else 1),
            missiles=np.int32(self.missiles if self.weapons else 0),
            turn=np.float32(math.radians(self.turn)),
            thrust=np.float32(self.thrust),
            top_speed=np.float32(self.top_speed),
            shot_cost=np.int32(self.shot_cost),
            missile_kind=np.int32(MISSILE_KINDS.index(self.missile)),
            missile_speed=np.float32(self.missile_speed),
            missile_cooldown=np.int32(self.missile_cooldown),
            missile_radius=np.float32(self.missile_radius),
            missile_lifetime=np.int32(self.missile_lifetime),
            bomb_radius=np.float32(self.bomb_radius),
            hazards=hazards,
        )
        seats = None, None if opponent is None else make_player(opponent, sim, 1)
        match = Match(sim, levels(rules, rules._replace(swapped=np.bool_(True))), seats, paired=True)
        return Stage(match, episodes, () if opponent is None else (opponent,))

    def build(self, make_player: PlayerFactory) -> Task:
        schedule, pairings = self.schedule(), self._stage(make_player, None, self.pairing_episodes, self.training_ticks)

        def metrics(games: EpisodeResults) -> dict[str, float]:
            lead = games.facts["lead"]
            means = {"wins": lead > 0, "draws": lead == 0, "losses": lead < 0, **games.facts, "ticks": games.steps}
            return {name: float(value.mean()) for name, value in means.items()} | ending_shares(
                pairings.match.sim, games
            )

        return Task(
            self._stage(make_player, self.opponent, self.episodes, self.training_ticks),
            self._stage(make_player, self.opponent, self.validation_episodes),
            self._stage(make_player, self.test_opponent or self.opponent, self.test_episodes).tracked_by(
                StepMeans(_style)
            ),
            fitness=_fitness,
            score=lambda games: (np.sign(games.facts["lead"]).astype(float) + 1) / 2,
            score_name="share of wins plus half the draws",
            metrics=metrics,
            baselines=("idle", "random", "rotate_and_shoot", "one_step"),
            margin=lambda games: games.facts["lead"] / 100 + _WINNERS_BONUS * np.sign(games.facts["lead"]),
            pairings=pairings,
            coevolution=schedule and Coevolution(pairings, schedule, lambda games: -_fitness(games)),
        )


def _style(rules: Rules, state: State) -> dict[str, Array]:
    own, other = state.ships
    return {"distance": jnp.hypot(*offset(own.x, own.y, other.x, other.y))}


def _fitness(games: EpisodeResults) -> np.ndarray:
    return np.arcsinh(games.facts["lead"] / _CLEAR_LEAD).mean(axis=1)


@dataclass(frozen=True)
class EvolvedTask(SpaceBattleTask):
    """Space Battle with black holes, bombs and supply packs, and heavier ships."""

    presets: ClassVar[Mapping[str, Preset]] = {**SpaceBattleTask.presets, "best": _BEST_AMONG_HOLES}
    tuning_space: ClassVar[Mapping[str, Sequence[Any]]] = {
        "missile_speed": range(1, 11),
        "missile_cooldown": range(1, 10),
        "missile_radius": range(2, 11, 2),
        "missile_lifetime": range(40, 161, 20),
        "missile": MISSILE_KINDS,
        "bomb_radius": range(10, 51, 10),
        "grid": range(1, LARGEST_GRID + 1),
        **dict.fromkeys(_CELLS, (0, 1)),
        "hole_radius": range(25, 201, 25),
        "hole_force": range(4),
        "hole_penalty": range(10),
        "safe_zone": (0, 10, 20),
        "pack_lifetime": (400, 500, 600),
        "pack_cooldown": (200, 250, 300),
        "opponent": ("rotate_and_shoot", "idle", "random", "one_step", "rhea", "olmcts"),
    }

    max_ticks: int = _whole(2000, "the length of a game", 1, 100_000)
    lives: int = _whole(1000, "the game ends when a ship has been hit so often", 1, 100_000)
    turn: float = setting(4.0, "degrees a tick", low=0, high=90)
    thrust: float = setting(0.15, "speed gained in a tick", low=0, high=20)
    top_speed: float = setting(20.0, "pixels a tick, along each axis", low=0, high=40)
    missile: str = setting("bomb", "the kind of missile", choices=MISSILE_KINDS)
    grid: int = _whole(2, "the field has so many cells each way", 1, LARGEST_GRID)
    holes: list[int] = setting([1, 0, 0, 1], "for each cell, by rows, 1 for a black hole in its centre", low=0, high=1)
    hole_radius: float = setting(75.0, "pixels", low=0, high=240)
    hole_force: float = setting(1.0, "pixels a tick by which a hole draws a ship in", low=0, high=5)
    hole_penalty: int = _whole(4, "points lost in ten ticks in a hole", 0, 1000)
    safe_zone: float = setting(10.0, "the width of a hole's rim, which takes no points", low=0, high=240)
    pack_lifetime: int = _whole(500, "ticks for which a pack of missiles waits", 1, 100_000)
    pack_cooldown: int = _whole(250, "ticks from one pack's end to the next", 1, 100_000)

    def settings_at(self, point: dict[str, Any]) -> dict[str, Any]:
        """Returns the settings at a point of the search.

        A grid takes as many of the sixteen switches as it has cells.
        """
        switches = [point[cell] for cell in _CELLS if cell in point][: point.get("grid", self.grid) ** 2]
        return {key: value for key, value in point.items() if key not in _CELLS} | {"holes": switches or self.holes}

    def hazards(self) -> Hazards:
        if not self.weapons:
            raise UserError("task.weapons=false is for space_battle, which has no packs of missiles.")
        cells = np.arange(LARGEST_GRID**2)
        if len(self.holes) != self.grid**2:
            raise UserError(
                f"task.grid={self.grid} needs {self.grid**2} switches in task.holes, not {quote(self.holes)}."
            )
        return Hazards(
            hole_x=((cells % self.grid + 0.5) * WIDTH / self.grid).astype(np.float32),
            hole_y=((cells // self.grid + 0.5) * HEIGHT / self.grid).astype(np.float32),
            has_hole=np.isin(cells, np.flatnonzero(self.holes)),
            hole_radius=np.float32(self.hole_radius),
            hole_force=np.float32(self.hole_force),
            hole_penalty=np.int32(self.hole_penalty),
            safe_zone=np.float32(self.safe_zone),
            pack_lifetime=np.int32(self.pack_lifetime),
            pack_cooldown=np.int32(self.pack_cooldown),
        )
