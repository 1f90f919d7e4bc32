"""Evolving the ghosts, or Pac-Man, on the same game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from jax import Array

from neurogames.arena import Match
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults, EpisodeTracker
from neurogames.players.trackers import Several, StepMeans
from neurogames.settings import setting
from neurogames.sims.pacman import GHOST_SEAT, MAZES, PACMAN_SEAT, Pacman, load_maze, make_rules
from neurogames.sims.pacman.game import CAUGHT
from neurogames.sims.pacman.interest import GhostVisits, interest, performance
from neurogames.sims.pacman.state import Cell, Rules, State
from neurogames.tasks.coevolution import TwoPlayerTask
from neurogames.tasks.contract import (
    Coevolution,
    Stage,
    Task,
    ending_shares,
    fact_means,
    game_count,
    held_out_players,
    levels,
    opponent_setting,
)
from neurogames.tasks.presets import Preset, for_neat, for_weights_and_biases

OPENING_TICKS = 20
"""Random ticks at the start, against an opponent that would otherwise play one game over and over."""

# Scores from a few games are noisy: few species and small steps make the better use of them.
_NEAT = for_neat(
    {
        "target_species": 3,
        "max_stagnation": 40,
        "node_add_prob": 0.03,
        "conn_delete_prob": 0.02,
        **for_weights_and_biases(init_stdev=0.3, mutate_power=0.15, replace_rate=0.005),
    }
)
_GHOSTS = Preset(
    {"encoding": "neat", "population": 128, "steps": 100_000_000, "task.opponent": ["cost_based", "advanced"]},
    optimizers=_NEAT,
)
_GHOSTS_BEST = replace(
    _GHOSTS.but(
        {
            "encoding": "mlp",
            "steps": 1_000_000_000,
            "validate_every": 50,
            "task.opponent": ["cost_based", "rule_based", "advanced"],
            "task.held_out": ["random", "olmcts:calls=200"],
            "task.maze": ["normal", "easy", "hard", "expert"],
            "task.episodes": 40,
            "task.validation_episodes": 1000,
        }
    ),
    encodings={"mlp": {"encoding.hidden": [16]}},
)
_GHOSTS_PAPER = Preset(
    {
        "encoding": "mlp",
        "population": 80,
        "generations": 1000,
        "task.inputs": "paper",
        "task.episodes": 10,
    },
    encodings={
        "mlp": {
            "optimizer": "ga",
            "encoding.hidden": [5],
            "encoding.activation": "sigmoid",
            "encoding.output_activation": "sigmoid",
            "encoding.weight_limit": 5,
        }
    },
    optimizers={
        "ga": {
            "optimizer.survival": 0.1,
            "optimizer.mutation": "uniform",
            "optimizer.mutation_rate": 0.01,
            "optimizer.crossover_rate": 0,
        }
    },
)
# Against ghosts that always chase, Pac-Man learns to count on their next step, and walks into those that do not.
_PLAYER = Preset(
    {
        "encoding": "mlp",
        "population": 64,
        "steps": 60_000_000,
        "validate_every": 10,
        "task.opponent": ["followers:noise=0.1", "near_optimal", "random"],
    },
    optimizers=_NEAT,
)
_PLAYER_BEST = replace(
    _PLAYER.but({"population": 96, "steps": 300_000_000, "validate_every": 25, "task.episodes": 24}),
    encodings={"mlp": {"encoding.hidden": [12], "optimizer": "sep_cma_es"}},
)
_QUICK = {"steps": 1_000_000, "task.episodes": 8, "task.validation_episodes": 100}


@dataclass(frozen=True)
class _PacmanTask(TwoPlayerTask):
    seat: ClassVar[int]

    training_only: ClassVar[tuple[str, ...]] = (*TwoPlayerTask.training_only, "inputs", "pacman_inputs")
    level_fields: ClassVar[tuple[str, ...]] = ("maze",)

    maze: str = setting("normal", f"{', '.join(MAZES)}, an ASCII file, or a list")
    pills: bool = setting(False, "whether power pills work")
    fright_ticks: int = setting(30, "how long a pill makes the ghosts harmless", low=1, high=100_000)
    max_ticks: int = setting(300, "the length of a game", low=1, high=100_000)
    inputs: str = setting("default", "the ghosts' features; paper has four", choices=("default", "paper"))
    pacman_inputs: str = setting("paths", "his features; sight knows no ways round", choices=("paths", "sight"))
    validation_episodes: int = game_count(500, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def self_contained(self) -> Self:
        """Puts a maze file's text in place of its path, so that a run outlives the file."""
        is_built_in = self.maze.lower() in MAZES
        return replace(self, maze=self.maze.lower() if is_built_in else load_maze(self.maze).text)

    def _stages(
        self, make_player: PlayerFactory, tracker: EpisodeTracker | None, always_watched: bool
    ) -> tuple[Stage, Stage, Stage]:
        maze = load_maze(self.maze)
        sim = Pacman(len(maze.ghost_starts()), self.pills, self.inputs == "paper", self.pacman_inputs == "paths")
        rules = levels(make_rules(maze, self.max_ticks, self.fright_ticks))

        def stage(opponent: str, games: int, watched: bool) -> Stage:
            rival = make_player(opponent, sim, 1 - self.seat)
            seats = (rival, None) if self.seat == GHOST_SEAT else (None, rival)
            opening = 0 if rival.player.uses_luck(rival.params) else OPENING_TICKS
            return Stage(Match(sim, rules, seats, tracker if watched else None, opening), games, (opponent,))

        return (
            stage(self.opponent, self.episodes, always_watched),
            stage(self.opponent, self.validation_episodes, always_watched),
            stage(self.test_opponent or self.opponent, self.test_episodes, True),
        )

    def rival_task(self) -> tuple[str, "_PacmanTask"]:
        """Returns the name and settings of the other seat's task on the same game, with its own usual opponent."""
        name, kind = ("pacman", PacmanPlayer) if self.seat == GHOST_SEAT else ("pacman_ghosts", PacmanGhosts)
        shared = {field.name for field in fields(_PacmanTask)} - set(self.player_fields)
        return name, kind(**{setting: getattr(self, setting) for setting in shared})

    def _coevolution(
        self, training: Stage, rival_fitness: Callable[[EpisodeResults], np.ndarray]
    ) -> Coevolution | None:
        match = replace(training.match, seats=(None, None), opening_steps=OPENING_TICKS)
        schedule = self.schedule()
        return schedule and Coevolution(Stage(match, self.pairing_episodes), schedule, rival_fitness)

    def _kill_ticks(self, games: EpisodeResults) -> np.ndarray:
        return np.where(games.ending == CAUGHT, games.steps, self.max_ticks)

    def _quick_kills(self, games: EpisodeResults) -> np.ndarray:
        """Returns the paper's fitness: nearly one for any kill, a little more for an early one."""
        return ((1 - self._kill_ticks(games) / self.max_ticks) ** 0.25).mean(axis=1)


@dataclass(frozen=True)
class PacmanGhosts(_PacmanTask):
    """Four ghosts share one network and must catch a Pac-Man twice as fast as they are."""

    training_only: ClassVar[tuple[str, ...]] = (*_PacmanTask.training_only, "objective")
    seat = GHOST_SEAT
    optimizer_defaults: ClassVar[Mapping[str, Any]] = {
        "descriptors": ["distance", "spacing"],
        "objectives": ["challenge", "behaviour_diversity", "spatial_diversity"],
    }
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _GHOSTS.but({**_QUICK, "task.held_out": ["random"]}),
        "default": _GHOSTS,
        "best": _GHOSTS_BEST,
        "paper": _GHOSTS_PAPER,
    }

    opponent: str = opponent_setting("cost_based", "who is Pac-Man")
    held_out: list[str] = held_out_players("rule_based", "random")
    objective: str = setting("catch", "what is evolved for", choices=("catch", "interest"))

    def build(self, make_player: PlayerFactory) -> Task:
        for_interest = self.objective == "interest"
        tracker = Several((GhostVisits(), StepMeans(_ghosts_style)))
        training, validation, test = self._stages(make_player, tracker, always_watched=for_interest)
        pellets = int(test.match.levels.pellet_count[0])

        def metrics(games: EpisodeResults) -> dict[str, float]:
            eaten = float(games.facts["pellets"].mean())
            return {
                **ending_shares(test.match.sim, games),
                "ticks": float(games.steps.mean()),
                "pellets": eaten,
                **fact_means(games, "distance", "spacing"),
                "performance": performance(float(_caught(games).mean()), eaten / pellets),
                **{name: float(value[0]) for name, value in self._interest(games).items()},
            }

        return Task(
            training,
            validation,
            test,
            fitness=(lambda games: self._interest(games)["interest"]) if for_interest else self._quick_kills,
            score=_caught,
            score_name="share of games in which Pac-Man is caught",
            metrics=metrics,
            baselines=("random", "followers", "near_optimal"),
            champion_by_fitness=for_interest,
            evolved_for_score=not for_interest,
            coevolution=self._coevolution(training, lambda games: games.facts["pellets"].mean(axis=1) / pellets),
        )

    def _interest(self, games: EpisodeResults) -> dict[str, np.ndarray]:
        return interest(self._kill_ticks(games), games.facts["entropy"], self.max_ticks)


def _ghosts_style(rules: Rules, state: State) -> dict[str, Array]:
    """Returns how far the ghosts are from Pac-Man, and from each other, in cells."""
    ghosts, count = state.ghosts, len(state.ghosts.x)
    apart = Cell(ghosts.x[:, None], ghosts.y[:, None]).distance(ghosts)
    return {"distance": ghosts.distance(state.pacman).mean(), "spacing": apart.sum() / max(count * (count - 1), 1)}


def _pacmans_style(rules: Rules, state: State) -> dict[str, Array]:
    return {"distance": state.ghosts.distance(state.pacman).min()}


def _caught(games: EpisodeResults) -> np.ndarray:
    return (games.ending == CAUGHT).astype(float)


@dataclass(frozen=True)
class PacmanPlayer(_PacmanTask):
    """Pac-Man must eat as much of the maze as he can before the ghosts or the clock stop him."""

    seat = PACMAN_SEAT
    optimizer_defaults: ClassVar[Mapping[str, Any]] = {"descriptors": ["distance", "ticks"]}
    presets: ClassVar[Mapping[str, Preset]] = {
        "quick": _PLAYER.but({**_QUICK, "task.held_out": ["followers:noise=0.5"]}),
        "default": _PLAYER,
        "best": _PLAYER_BEST,
    }

    opponent: str = opponent_setting("followers:noise=0.1", "who moves the ghosts")
    held_out: list[str] = held_out_players("followers:noise=0.5", "rhea:calls=200")

    def build(self, make_player: PlayerFactory) -> Task:
        training, validation, test = self._stages(make_player, StepMeans(_pacmans_style), always_watched=False)
        pellets = int(test.match.levels.pellet_count[0])
        return Task(
            training,
            validation,
            test,
            fitness=lambda games: games.facts["pellets"].mean(axis=1) / pellets,
            score=lambda games: games.facts["pellets"] / pellets,
            score_name="share of the pellets eaten",
            metrics=lambda games: {
                **ending_shares(test.match.sim, games),
                "ticks": float(games.steps.mean()),
                **fact_means(games, "distance"),
            },
            baselines=("random", "cost_based", "rule_based", "advanced"),
            coevolution=self._coevolution(training, self._quick_kills),
        )
