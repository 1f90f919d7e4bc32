"""Tasks for games of which nothing is known but their rewards.

The fields of a user's game become settings of these classes, so their hooks have names that no field would take.
"""

from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass, replace
from typing import Any, ClassVar

import numpy as np

from neurogames.arena import Match, begin
from neurogames.errors import UserError
from neurogames.keys import Stream, stream_key
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.players.search.negamax import ONE_PLY, Search
from neurogames.players.uniform import Random
from neurogames.settings import probability, setting
from neurogames.sims import Sim
from neurogames.sims.multi_action import MultiActionGame
from neurogames.tasks.coevolution import TurnTask
from neurogames.tasks.contract import (
    Coevolution,
    Stage,
    Task,
    Trial,
    ending_shares,
    game_count,
    held_out_players,
    opponent_setting,
)
from neurogames.tasks.presets import Preset, presets_of
from neurogames.tasks.spec import TaskSpec
from neurogames.types import Json, Rules

_SELF_PLAY = presets_of(10_000_000, **{"task.opponent": ["random", "past"]})
_DUEL_PRESETS = _SELF_PLAY | {"quick": _SELF_PLAY["quick"].but({"task.held_out": ["idle"]})}


def subclass(base: type, doc: str, fields: list[Any], **attributes: Any) -> type:
    """Returns a task with further settings, which are as `make_dataclass` takes them."""
    namespace = {"__doc__": doc, "__module__": __name__, **attributes}
    return make_dataclass(base.__name__, fields, bases=(base,), namespace=namespace, frozen=True)


def time_limit(default: int) -> Any:
    return setting(default, "a game this long is cut off", low=1, high=10**9)


def timeout_setting() -> Any:
    return setting(300.0, "seconds after which a call of your code in a worker counts as hung", low=0.01, high=1e6)


def _returns(games: EpisodeResults, seat: int = 0) -> np.ndarray:
    """Returns a seat's rewards, summed over its units."""
    return games.returns[seat].reshape(*games.steps.shape, -1).sum(axis=-1, dtype=float)


def _metrics(sim: Sim, games: EpisodeResults) -> dict[str, float]:
    means = {"steps": games.steps, **games.facts}
    return ending_shares(sim, games) | {name: float(values.mean(dtype=float)) for name, values in means.items()}


@dataclass(frozen=True)
class SoloTask(TaskSpec):
    """A game for one, scored by its summed rewards. A subclass says which, in `game`."""

    training_only: ClassVar[tuple[str, ...]] = ("solved_at",)
    baselines: ClassVar[tuple[str, ...]] = ("random",)
    score_name: ClassVar[str] = "total reward"

    solved_at: float | None = setting(None, "the validation score at which a run ends")
    episodes: int = game_count(8, "games for each candidate in a generation")
    validation_episodes: int = game_count(100, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def game(self) -> tuple[Sim, Rules]:
        """Returns the sim and its levels."""
        raise NotImplementedError

    def metrics(self, sim: Sim, games: EpisodeResults) -> dict[str, float]:
        return _metrics(sim, games)

    @property
    def _is_cost(self) -> bool:
        """Whether a lower total is better."""
        return False

    def build(self, make_player: PlayerFactory) -> Task:
        match = Match(*self.game(), (None,))
        validation = Stage(match, self.validation_episodes)
        sign = -1 if self._is_cost else 1

        def fitness(games: EpisodeResults) -> np.ndarray:
            return sign * _returns(games).mean(axis=1)

        def passing_fitness(games: EpisodeResults) -> np.ndarray:
            """Returns minus infinity for the candidates that do not reach `solved_at`."""
            assert self.solved_at is not None
            means = fitness(games)
            return np.where(np.isfinite(means) & (means >= sign * self.solved_at), means, -np.inf)

        def solver(games: EpisodeResults, trial: Trial) -> int | None:
            means = passing_fitness(games)
            best = int(means.argmax())
            is_solved = means[best] > -np.inf and passing_fitness(trial(best, validation))[0] > -np.inf
            return best if is_solved else None

        return Task(
            Stage(match, self.episodes),
            validation,
            Stage(match, self.test_episodes),
            fitness=fitness,
            score=_returns,
            score_name=self.score_name,
            metrics=lambda games: self.metrics(match.sim, games),
            baselines=self.baselines,
            minimize=self._is_cost,
            solver=None if self.solved_at is None else solver,
        )


@dataclass(frozen=True)
class OutsideSoloTask(SoloTask):
    """A game for one from outside the package, whose score may be a cost."""

    minimize: bool = setting(False, "the score is a cost or an error, so lower is better")

    @property
    def _is_cost(self) -> bool:
        return self.minimize


@dataclass(frozen=True)
class LibrarySoloTask(OutsideSoloTask):
    """A compiled game for one from a library. It may have so few starts that a player can learn them by heart."""

    training_only: ClassVar[tuple[str, ...]] = (*OutsideSoloTask.training_only, "training_noise")

    training_noise: float = probability(0.0, "chance of a random action, in training games alone")

    def build(self, make_player: PlayerFactory) -> Task:
        task = super().build(make_player)
        noisy = replace(task.training.match, noise=self.training_noise)
        return replace(task, training=task.training._replace(match=noisy))


def _check_turns(sim: Sim, levels: Any) -> None:
    """Checks, on one game of random moves, that the game suits a search.

    A search knows nothing of rewards that were paid before it began.
    """
    first, second = (Random().seated(sim, seat) for seat in (0, 1))
    game = begin(Match(sim, levels, (None, second)), first, stream_key(0, Stream.START), 0)
    while game.is_running:
        if game.to_move.sum() != 1 or np.any(game.position.returns):
            raise UserError(
                "task.depth, task.simulations and optimizer=alphazero need a game in which the seats take turns and "
                f"only the last move pays, and {sim.name} is not one."
            )
        game.turn()


@dataclass(frozen=True)
class DuelTask(TurnTask):
    """A game for two alike, which the greater reward wins. A subclass says which, in `game`."""

    presets: ClassVar[Mapping[str, Preset]] = _DUEL_PRESETS
    _stakes: ClassVar[float | None] = None
    """If it is set, the score is the reward itself, of which this is the most that can be won or lost."""
    _plays_both_seats: ClassVar[bool] = False
    """Whether its levels come in pairs, one for each seat."""

    opponent: str = opponent_setting("random")
    held_out: list[str] = held_out_players("idle")
    validation_episodes: int = game_count(500, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def game(self) -> tuple[Sim, Rules]:
        """Returns the sim and its levels. All levels are played with each episode's random numbers."""
        raise NotImplementedError

    @property
    def _opening_steps(self) -> int:
        return 0

    @property
    def _depth(self) -> int:
        """The plies of a network's search, in a task that has that setting."""
        return self.as_dict()["depth"] if "depth" in self.search_fields else 0

    def test_conditions(self) -> Json:
        """Opponents look one ply ahead at depth 0 too, and whether the network searches is part of the method."""
        conditions = super().test_conditions()
        return conditions | {"depth": self._depth or 1} if "depth" in self.search_fields else conditions

    def build(self, make_player: PlayerFactory) -> Task:
        (sim, levels), schedule = self.game(), self.schedule()
        search = Search(self._depth) if self._depth else ONE_PLY if isinstance(sim, MultiActionGame) else None
        if self.simulations:
            search = self.guided_search(sim, search or ONE_PLY)
        if self.simulations or self._depth:
            _check_turns(sim, levels)
        open_match = Match(sim, levels, (None, None), opening_steps=self._opening_steps, paired=True)

        def stage(opponent: str | None, episodes: int) -> Stage:
            if opponent is None:
                return Stage(open_match, episodes, (), search)
            rival = make_player(opponent, sim, 1, Search(self._depth) if self._depth else None)
            return Stage(open_match.with_seat(1, rival), episodes, (opponent,), search)

        def for_training(episodes: int) -> int:
            """Returns the number of training episodes.

            Each level that so many episodes would reach is then played from both seats.
            """
            return max(episodes, min(2 * episodes, open_match.level_count)) if self._plays_both_seats else episodes

        def score(games: EpisodeResults) -> np.ndarray:
            return _points(games) if self._stakes is None else _returns(games)

        def rival_fitness(games: EpisodeResults) -> np.ndarray:
            return 1 - score(games).mean(axis=1) if self._stakes is None else -score(games).mean(axis=1)

        def metrics(games: EpisodeResults) -> dict[str, float]:
            points = {"wins": 1, "draws": 0.5, "losses": 0}
            shares = {name: float((_points(games) == point).mean()) for name, point in points.items()}
            return shares | _metrics(sim, games)

        pairings = stage(None, for_training(self.pairing_episodes))
        return Task(
            stage(self.opponent, for_training(self.episodes)),
            stage(self.opponent, self.validation_episodes),
            stage(self.test_opponent or self.opponent, self.test_episodes),
            fitness=lambda games: score(games).mean(axis=1),
            score=score,
            score_name="share of wins plus half the draws" if self._stakes is None else "chips won a hand",
            metrics=metrics,
            score_range=None if self._stakes is None else (-self._stakes, self._stakes),
            stakes=self._stakes,
            pairings=pairings,
            teachers=self.teachers(make_player, sim, search),
            coevolution=schedule and Coevolution(pairings, schedule, rival_fitness),
        )


@dataclass(frozen=True)
class OutsideDuelTask(DuelTask):
    """A game for two from outside the package, which may be deterministic."""

    opening: int = setting(0, "steps at the start of each game in which both play at random", low=0, high=10_000)

    @property
    def _opening_steps(self) -> int:
        return self.opening


def _points(games: EpisodeResults) -> np.ndarray:
    """Returns 1 for a win and a half for a draw. A game whose rewards are not finite has no result."""
    with np.errstate(invalid="ignore"):
        lead = _returns(games, 0) - _returns(games, 1)
    return np.where(np.isfinite(lead), (np.sign(lead) + 1) / 2, np.nan)


def with_lead_in_fitness(task: Task, lead: str, for_a_win: float) -> Task:
    """Returns a duel whose fitness also counts the fact `lead`, so that a network that always loses learns."""

    def fitness(games: EpisodeResults) -> np.ndarray:
        return (task.score(games) + games.facts[lead] / for_a_win).mean(axis=1)

    coevolution = task.coevolution and task.coevolution._replace(rival_fitness=lambda games: 1 - fitness(games))
    return replace(task, fitness=fitness, coevolution=coevolution)
