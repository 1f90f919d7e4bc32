"""Training NERO's robots by an exercise, and setting two teams against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.errors import UserError
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.nero import SLIDERS, Nero, Rules
from neurogames.sims.nero.state import SIDE, Walls
from neurogames.tasks.contract import (
    Drill,
    Stage,
    Task,
    game_count,
    held_out_players,
    levels,
    opponent_setting,
    training_games,
)
from neurogames.tasks.general import DuelTask, with_lead_in_fitness
from neurogames.tasks.presets import GENERAL_NEAT, Preset, presets_of
from neurogames.tasks.spec import TaskSpec

MOST_ROBOTS = 1000
_ENDLESS = np.iinfo(np.int32).max
_LEAD_FOR_A_WIN = 0.25
_BATTLE = Preset(
    {
        "encoding": "mlp",
        "population": 48,
        "steps": 20_000_000,
        "validate_every": 40,
        "task.opponent": ["hunter", "random", "past"],
        "task.training_robots": 16,
    },
    encodings={"mlp": {"encoding.hidden": []}},
    optimizers={"cma_es": {"optimizer.sigma": 0.5}, **GENERAL_NEAT},
)
_BEST = replace(
    _BATTLE.but({"steps": 120_000_000, "validate_every": 80, "task.episodes": 8, "task.validation_episodes": 40}),
    encodings={"mlp": {"encoding.hidden": [6]}},
)


def _slider(default: float, doc: str) -> Any:
    return setting(default, f"the slider for {doc}", low=-1, high=1)


def _in_real_time(preset: Preset, ticks: int) -> Preset:
    optimizers = {**preset.optimizers, "rtneat": {"population": 50, "steps": ticks, "validate_every": 6}}
    return replace(preset.but({"encoding": "neat"}), encodings={"neat": {"optimizer": "rtneat"}}, optimizers=optimizers)


@dataclass(frozen=True)
class _Field(TaskSpec):
    robots: int = setting(50, "in a team", low=1, high=MOST_ROBOTS)
    walls: list[float] = setting(
        [250.0, 180.0, 250.0, 300.0, 550.0, 500.0, 550.0, 620.0], "x and y of each wall's two ends", low=0, high=SIDE
    )
    flag: list[float] = setting([400.0, 200.0], "its x and y", low=0, high=SIDE)

    def rules(self, max_ticks: int) -> Rules:
        if len(self.walls) % 4:
            raise UserError(f"task.walls needs four numbers a wall, x1, y1, x2 and y2, but has {len(self.walls)}.")
        if len(self.flag) != 2:
            raise UserError(f"task.flag needs two numbers, x and y, but has {len(self.flag)}.")
        x, y, end_x, end_y = np.array(self.walls, np.float32).reshape(-1, 4).T
        no, walls, flag = np.bool_(False), Walls(x, y, end_x - x, end_y - y), np.array(self.flag, np.float32)
        sliders = np.zeros(len(SLIDERS), np.float32)
        return Rules(walls, flag, np.int32(max_ticks), no, sliders, np.int32(_ENDLESS), np.float32(0), no)


@dataclass(frozen=True)
class NeroTask(_Field):
    """Train fifty robots by an exercise: weights on six sliders, among walls, turrets and a flag."""

    training_only: ClassVar[tuple[str, ...]] = ()
    presets: ClassVar[Mapping[str, Preset]] = {
        name: _in_real_time(preset, {"quick": 5400, "default": 108_000, "best": 864_000}[name])
        for name, preset in presets_of(3_000_000, population=32).items()
    }

    stand_ground: float = _slider(0.0, "keeping still")
    stick_together: float = _slider(0.0, "being near the team's centre")
    approach_enemy: float = _slider(0.5, "being near the nearest turret")
    approach_flag: float = _slider(0.0, "being near the flag")
    hit_target: float = _slider(1.0, "hitting turrets")
    avoid_fire: float = _slider(0.0, "not being hit")
    turrets: int = setting(1, "on their track", low=1, high=32)
    turret_speed: float = setting(0.5, "along the track; a robot's top speed is 2", low=0, high=10)
    turrets_fire: bool = setting(True, "whether they shoot")
    lifetime: int = setting(250, "ticks after which a robot goes back to the factory", low=1, high=100_000)
    episodes: int = game_count(1, "games of one lifetime for each candidate in a generation")
    validation_episodes: int = game_count(10, "games on which the champion is chosen")
    test_episodes: int = game_count(100, "games behind the reported score")

    def build(self, make_player: PlayerFactory) -> Task:
        sim, sliders = Nero(self.robots, self.turrets), np.array([getattr(self, name) for name in SLIDERS], np.float32)
        rules = self.rules(self.lifetime)._replace(
            sliders=sliders,
            lifetime=np.int32(self.lifetime),
            turret_speed=np.float32(self.turret_speed),
            turrets_fire=np.bool_(self.turrets_fire),
        )
        match = Match(sim, levels(rules), (None,))

        def score(games: EpisodeResults) -> np.ndarray:
            return games.returns[0].mean(axis=-1, dtype=float)

        return Task(
            Stage(match, self.episodes),
            Stage(match, self.validation_episodes),
            Stage(match, self.test_episodes),
            fitness=lambda games: score(games).mean(axis=1),
            score=score,
            score_name="score in the exercise",
            score_range=(-np.inf, np.inf),
            metrics=lambda games: {name: float(values.mean()) for name, values in games.facts.items()},
            baselines=("random", "untrained", "hunter"),
            drill=Drill(sim, rules._replace(max_ticks=np.int32(_ENDLESS)), sliders),
        )


@dataclass(frozen=True)
class BattleTask(_Field, DuelTask):
    """Two teams of NERO's robots fight, and the one with more health at the end wins."""

    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _BATTLE.but({"steps": 500_000, "task.validation_episodes": 4, "task.test_episodes": 20}),
        "default": _BATTLE,
        "best": _BEST,
    }
    training_only: ClassVar[tuple[str, ...]] = (*DuelTask.training_only, "inputs", "training_robots")

    opponent: str = opponent_setting("hunter")
    held_out: list[str] = held_out_players("untrained", "idle")
    inputs: str = setting("battle", "the features; radars are those of the exercises", choices=("battle", "radars"))
    episodes: int = training_games(4)
    validation_episodes: int = game_count(20, "games on which the champion is chosen")
    test_episodes: int = game_count(200, "games behind the reported score")
    training_robots: int | None = setting(None, "at most so many in a team in training", low=1, high=MOST_ROBOTS)
    max_ticks: int = setting(900, "the length of a battle, at 30 ticks a second", low=1, high=100_000)

    def game(self) -> tuple[Sim, Rules]:
        rules = self.rules(self.max_ticks)
        return Nero(self.robots, turrets=0, has_battle_senses=self.inputs == "battle"), levels(
            rules, rules._replace(swapped=np.bool_(True))
        )

    def build(self, make_player: PlayerFactory) -> Task:
        task = with_lead_in_fitness(super().build(make_player), "lead", _LEAD_FOR_A_WIN)
        if self.training_robots and self.training_robots < self.robots:
            small = replace(self, robots=self.training_robots).build(make_player)
            task = replace(task, training=small.training, pairings=small.pairings, coevolution=small.coevolution)
        return replace(task, baselines=("random", "untrained", "hunter"))
