"""What the tasks on board games share: both colours, varied openings, search, and points for results."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.arena import Match
from neurogames.errors import UserError
from neurogames.players import Entrant
from neurogames.players.playout import Games
from neurogames.players.search import MAX_DEPTH, MAX_EXTENSION, Search
from neurogames.settings import setting
from neurogames.sims import Discrete
from neurogames.sims.boards import BoardGame, Rules
from neurogames.tasks.coevolution import TwoPlayerTask
from neurogames.tasks.contract import Contest, Hire, Stage, Task, ending_shares, game_count, levels

MAX_PLIES = 10_000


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
class BoardTask(TwoPlayerTask):
    sim: ClassVar[BoardGame]
    baselines: ClassVar[tuple[str, ...]] = ("random", "material")
    training_only: ClassVar[tuple[str, ...]] = (
        *TwoPlayerTask.training_only,
        *("training_depth", "training_opening", "training_plies", "win", "draw", "loss", "lead"),
    )

    depth: int = search_depth(1)
    extension: int = capture_extension(0)
    max_plies: int = plies(200, "a game this long is drawn", low=1)
    opening: int = plies(4, "random plies at the start of a game")
    colours: str = setting("both", "first: the learner always starts", choices=("both", "first"))
    training_depth: int | None = setting(None, "another depth for training games", low=1, high=MAX_DEPTH)
    training_opening: int | None = plies(None, "another opening for training games")
    training_plies: int | None = plies(None, "another length for training games", low=1)
    win: float = points(1.0, "a win")
    draw: float = points(0.5, "a draw")
    loss: float = points(0.0, "a loss")
    lead: float = points(0.0, "each man or pawn of material ahead when a game ends")
    validation_episodes: int = game_count(200, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def _search(self, depth: int | None = None) -> Search | None:
        if self.depth:
            return Search(depth or self.depth, self.extension)
        if not isinstance(self.sim.actions, Discrete):
            raise UserError(f"task.depth must be at least 1: a network cannot name the moves of {self.sim.name}.")
        if depth:
            raise UserError("at task.depth=0 a network names its move, so it takes no task.training_depth.")
        return None

    def _match(self, rival: Entrant | None, max_plies: int, opening: int) -> Match:
        first_seats = (0, 1) if self.colours == "both" else (0,)
        rules = levels(*(Rules(np.int32(seat), np.int32(max_plies)) for seat in first_seats))
        return Match(self.sim, rules, (None, rival), opening_steps=opening, paired=True)

    def _opening_against(self, rival: Entrant | None, opening: int) -> int:
        """Two players without luck would repeat one game."""
        return opening if opening or (rival and rival.player.uses_luck(rival.params)) else 2

    def build(self, hire: Hire) -> Task:
        sim, search, training_search = self.sim, self._search(), self._search(self.training_depth)

        def judging(opponent: str, games: int) -> Stage:
            rival = hire(opponent, sim, 1, search)
            match = self._match(rival, self.max_plies, self._opening_against(rival, self.opening))
            return Stage(match, games, (opponent,), search)

        def training(rival: Entrant | None, games: int, opponents: tuple[str, ...]) -> Stage:
            opening = (
                self._opening_against(rival, self.opening) if self.training_opening is None else self.training_opening
            )
            return Stage(
                self._match(rival, self.training_plies or self.max_plies, opening), games, opponents, training_search
            )

        schedule = self.schedule()
        pairings = training(None, self.pairing_episodes, ())
        return Task(
            training(hire(self.opponent, sim, 1, training_search), self.episodes, (self.opponent,)),
            judging(self.opponent, self.validation_episodes),
            judging(self.test_opponent or self.opponent, self.test_episodes),
            fitness=lambda games: self._points(games, side=1),
            score=lambda games: (games.returns[0].astype(float) + 1) / 2,
            score_name="share of wins plus half the draws",
            metrics=self._metrics,
            baselines=self.baselines,
            contest=schedule and Contest(pairings, schedule, lambda games: self._points(games, side=-1)),
        )

    def _points(self, games: Games, side: int) -> np.ndarray:
        """The mean for the learner's seat, or with `side` -1 for the other."""
        result = side * games.returns[0]
        earned = np.select([result > 0, result < 0], [self.win, self.loss], self.draw)
        return (earned + self.lead * side * games.facts["material"]).mean(axis=1)

    def _metrics(self, games: Games) -> dict[str, float]:
        result = games.returns[0]
        shares = {"wins": result > 0, "draws": result == 0, "losses": result < 0, "plies": games.steps}
        return {name: float(values.mean()) for name, values in shares.items()} | ending_shares(self.sim, games)
