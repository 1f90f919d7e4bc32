"""The settings with which a two-player task is learned against other candidates, or against itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from neurogames.errors import UserError
from neurogames.players import Agent, PlayerFactory
from neurogames.players.search.negamax import Search, refuse_hidden_state
from neurogames.settings import setting
from neurogames.sims import Discrete, Sim
from neurogames.tasks.contract import Schedule, held_out_players, opponent_setting, training_games
from neurogames.tasks.spec import TaskSpec
from neurogames.types import Json


@dataclass(frozen=True)
class TwoPlayerTask(TaskSpec):
    training_only: ClassVar[tuple[str, ...]] = (
        "held_out",
        "peers",
        "hall",
        "hall_size",
        "hall_every",
        "pairing_episodes",
    )
    player_fields: ClassVar[tuple[str, ...]] = ("opponent", "test_opponent", "held_out")

    opponent: str = opponent_setting("")
    test_opponent: str | None = setting(None, "another PLAYER for the test games")
    held_out: list[str] = held_out_players()
    episodes: int = training_games(16)
    peers: int = setting(0, "rounds in a generation in which candidates play each other", low=0, high=1000)
    hall: int = setting(0, "rounds in a generation against a past generation's best", low=0, high=1000)
    hall_size: int = setting(50, "how many past winners the hall of fame keeps", low=1, high=1000)
    hall_every: int = setting(5, "generations between entries to the hall of fame", low=1)
    pairing_episodes: int = setting(2, "games of each pair in such a round", low=1, high=1000)

    def test_conditions(self) -> Json:
        conditions = super().test_conditions()
        conditions["opponent"] = conditions.pop("test_opponent") or self.opponent
        return conditions

    def held_out_opponents(self) -> Sequence[str]:
        return self.held_out

    def _challenges(self) -> int | None:
        """Returns each candidate's games against the best so far, or None if the task has no such setting."""
        return None

    def _duels(self) -> int:
        return 0

    def schedule(self, knockout: int = 0) -> Schedule | None:
        """Returns the rounds of co-evolution, or None if candidates meet the fixed opponent alone."""
        challenges = self._challenges() or 0
        if not self.episodes and not self.peers and not challenges and not self._duels():
            also = "" if self._challenges() is None else ", task.challenges"
            raise UserError(f"task.episodes{also} and task.peers are 0, so the first generation would play no games.")
        schedule = Schedule(self.peers, self.hall, self.hall_size, self.hall_every, knockout, challenges, self._duels())
        return schedule if self.peers or self.hall or knockout or challenges or schedule.duels else None


@dataclass(frozen=True)
class SymmetricTask(TwoPlayerTask):
    """For two seats alike, so that a run can play its own past champions."""

    training_only: ClassVar[tuple[str, ...]] = (*TwoPlayerTask.training_only, "past_champions", "duels")

    past_champions: int = setting(
        8, "how many a run keeps, to train against and to choose its champion", low=0, high=64
    )
    duels: int = setting(0, "rounds in a generation in which each candidate plays its mirror image", low=0, high=1000)

    def past_champion_count(self) -> int:
        return self.past_champions

    def _duels(self) -> int:
        return self.duels


@dataclass(frozen=True)
class TurnTask(SymmetricTask):
    """For two alike who may take turns."""

    training_only: ClassVar[tuple[str, ...]] = (*SymmetricTask.training_only, "teacher", "challenges", "simulations")
    player_fields: ClassVar[tuple[str, ...]] = (*TwoPlayerTask.player_fields, "teacher")

    challenges: int = setting(0, "a candidate's games against the best so far in a generation", low=0, high=100_000)
    simulations: int = setting(0, "if above 0, a network guides a tree search of so many", low=0, high=10_000)
    teacher: str | None = setting(None, "a PLAYER whose games optimizer=alphazero starts by imitating")

    def also_met(self) -> Sequence[str]:
        return [self.teacher] if self.teacher else []

    def _challenges(self) -> int:
        return self.challenges

    def guided_search(self, sim: Sim, usual: Search) -> Search:
        """Returns the limits of a network's tree search. `usual` is for the other players."""
        if not isinstance(sim.seats[0].actions, Discrete) or sim.seats[0].units:
            raise UserError(
                f"task.simulations and optimizer=alphazero need a fixed set of moves, which {sim.name} lacks."
            )
        refuse_hidden_state(sim)
        return usual._replace(simulations=self.simulations)

    def teachers(self, make_player: PlayerFactory, sim: Sim, search: Search | None) -> tuple[Agent, ...]:
        return () if self.teacher is None else tuple(make_player(self.teacher, sim, seat, search) for seat in (0, 1))
