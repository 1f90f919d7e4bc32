"""What the tasks on board games share: both colours, varied openings, search, and points for results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

import numpy as np

from neurogames.arena import Match
from neurogames.errors import UserError
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.players.search.expectiminimax import MAX_CHANCE_DEPTH
from neurogames.players.search.negamax import MAX_DEPTH, MAX_EXTENSION, Search
from neurogames.settings import probability, setting
from neurogames.sims import Discrete
from neurogames.sims.boards import BoardGame, Rules
from neurogames.tasks.coevolution import TurnTask
from neurogames.tasks.contract import (
    Coevolution,
    Curriculum,
    Prediction,
    Stage,
    Task,
    ending_shares,
    game_count,
    levels,
)
from neurogames.types import Json

T = TypeVar("T")
MAX_PLIES = 10_000
_LEAST_OPENING = 2
"""Two deterministic players would repeat one game."""


def plies(default: int | None, doc: str, low: int = 0) -> int:
    return setting(default, doc, low=low, high=MAX_PLIES)


def search_depth(default: int) -> int:
    return setting(
        default, "plies of search; at 0 a network names its move, where moves have names", low=0, high=MAX_DEPTH
    )


def capture_extension(default: int) -> int:
    return setting(default, "further plies of captures", low=0, high=MAX_EXTENSION)


def points(default: float, doc: str) -> float:
    return setting(default, f"fitness for {doc}", low=-1e6, high=1e6)


@dataclass(frozen=True)
class BoardTask(TurnTask):
    sim: ClassVar[BoardGame]
    search_fields: ClassVar[tuple[str, ...]] = ("depth", "extension")
    baselines: ClassVar[tuple[str, ...]] = ("random", "material")
    training_only: ClassVar[tuple[str, ...]] = (
        *TurnTask.training_only,
        *("training_depth", "training_opening", "training_plies", "training_noise", "warm_up", "knockout"),
        *("material_start", "predictions", "trace"),
        *("win", "draw", "loss", "lead"),
    )

    depth: int = search_depth(1)
    extension: int = capture_extension(0)
    max_plies: int = plies(200, "a game this long is drawn", low=1)
    opening: int = plies(4, "random plies at the start of a game")
    noise: float = probability(0.0, "chance that a move of either side is replaced by a random one")
    colours: str = setting("both", "first: the learner always starts", choices=("both", "first"))
    training_depth: int | None = setting(None, "another depth for training games", low=1, high=MAX_DEPTH)
    training_opening: int | None = plies(None, "another opening for training games")
    training_plies: int | None = plies(None, "another length for training games", low=1)
    training_noise: float | None = setting(None, "another noise for training games", low=0, high=1)
    warm_up: int = setting(0, "so many first generations train against random", low=0)
    knockout: int = setting(0, "parents are the finalists of knockout tournaments of this size", low=0, high=1024)
    material_start: bool = setting(False, "a graph, or a network without hidden layers, starts by counting material")
    predictions: int = setting(
        0, "if above 0, fitness is from predicting so many positions of self-play", low=0, high=2**17
    )
    trace: float = probability(0.9, "lambda: how far those predictions look towards the game's result")
    win: float = points(1.0, "a win")
    draw: float = points(0.5, "a draw")
    loss: float = points(0.0, "a loss")
    lead: float = points(0.0, "each man or pawn of material ahead when a game ends")
    validation_episodes: int = game_count(200, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def test_conditions(self) -> Json:
        """Opponents look one ply ahead at depth 0 too, and whether the network searches is part of the method."""
        return super().test_conditions() | {"depth": self.depth or 1}

    def also_met(self) -> Sequence[str]:
        return [*super().also_met(), "random"] if self.warm_up else super().also_met()

    def _search(self, depth: int | None = None) -> Search | None:
        if self.simulations:
            return self.guided_search(self.sim, Search(depth or self.depth or 1, self.extension))
        if self.sim.chances and (depth or self.depth) > MAX_CHANCE_DEPTH:
            raise UserError(f"with dice, task.depth and task.training_depth must be at most {MAX_CHANCE_DEPTH}.")
        if self.sim.chances and self.extension:
            raise UserError("with dice, a search has no task.extension.")
        if self.depth:
            return Search(depth or self.depth, self.extension)
        if not isinstance(self.sim.actions, Discrete):
            raise UserError(f"task.depth must be at least 1: a network cannot name the moves of {self.sim.name}.")
        if depth:
            raise UserError("at task.depth=0 a network names its move, so it takes no task.training_depth.")
        return None

    def _stage(self, make_player: PlayerFactory, opponent: str | None, games: int, is_training: bool) -> Stage:
        """Returns a stage. With no opponent, both seats are open."""

        def chosen(usual: T, in_training: T | None) -> T:
            return in_training if is_training and in_training is not None else usual

        search, noise = self._search(chosen(None, self.training_depth)), chosen(self.noise, self.training_noise)
        rival = None if opponent is None else make_player(opponent, self.sim, 1, search)
        games_differ = noise or self.sim.chances or (rival and rival.player.uses_luck(rival.params))
        opening = chosen(self.opening or (0 if games_differ else _LEAST_OPENING), self.training_opening)
        max_plies = np.int32(chosen(self.max_plies, self.training_plies))
        rules = levels(*(Rules(np.int32(seat), max_plies) for seat in ((0, 1) if self.colours == "both" else (0,))))
        match = Match(self.sim, rules, (None, rival), opening_steps=opening, noise=noise, paired=True)
        return Stage(match, games, () if opponent is None else (opponent,), search)

    def build(self, make_player: PlayerFactory) -> Task:
        if self.knockout == 1:
            raise UserError("task.knockout must be 0, or at least 2.")
        schedule = self.schedule(self.knockout)
        pairings = self._stage(make_player, None, self.pairing_episodes, is_training=True)
        warm_up = self._stage(make_player, "random", self.episodes, is_training=True)
        training = self._stage(make_player, self.opponent, self.episodes, is_training=True)
        return Task(
            training,
            self._stage(make_player, self.opponent, self.validation_episodes, is_training=False),
            self._stage(make_player, self.test_opponent or self.opponent, self.test_episodes, is_training=False),
            curriculum=Curriculum((warm_up, training), starts=(self.warm_up,)) if self.warm_up else None,
            fitness=lambda games: self._points(games, side=1),
            score=lambda games: (games.returns[0].astype(float) + 1) / 2,
            score_name="share of wins plus half the draws",
            metrics=self._metrics,
            baselines=self.baselines,
            first_guess=self._material_weights(training.search),
            prediction=self._prediction(pairings, has_other_games=bool(schedule or self.warm_up)),
            pairings=pairings,
            teachers=self.teachers(make_player, self.sim, pairings.search),
            coevolution=schedule and Coevolution(pairings, schedule, lambda games: self._points(games, side=-1)),
        )

    def _prediction(self, pairings: Stage, has_other_games: bool) -> Prediction | None:
        if not self.predictions:
            return None
        if pairings.search is None or pairings.search.simulations:
            raise UserError("task.predictions needs a network that judges positions: task.depth must be at least 1.")
        if has_other_games:
            others = "task.peers, duels, hall, challenges, knockout or warm_up"
            raise UserError(f"task.predictions takes the place of the candidates' games, so it takes no {others}.")
        return Prediction(self.predictions, self.trace)

    def _material_weights(self, search: Search | None) -> np.ndarray | None:
        """Returns the linear judge that counts material. The balances of the pieces are a board's last features."""
        if not self.material_start or search is None or search.simulations or not self.sim.piece_values:
            return None
        values = np.array([*self.sim.piece_values.values()])
        return np.pad(values, (len(self.sim.feature_names) - len(values), 0))[:, None]

    def _points(self, games: EpisodeResults, side: int) -> np.ndarray:
        """Returns the mean for the learner's seat, or with `side` -1 for the other."""
        result = side * games.returns[0]
        earned = np.select([result > 0, result < 0], [self.win, self.loss], self.draw)
        return (earned + self.lead * side * games.facts["material"]).mean(axis=1)

    def _metrics(self, games: EpisodeResults) -> dict[str, float]:
        result = games.returns[0]
        shares = {"wins": result > 0, "draws": result == 0, "losses": result < 0, "plies": games.steps}
        return {name: float(values.mean()) for name, values in shares.items()} | ending_shares(self.sim, games)
