"""Says who has won a game at the play page, and keeps the tally."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from neurogames.api.play.lineup import Lineup
from neurogames.arena import LiveGame
from neurogames.tasks import Task
from neurogames.types import Json

YOU = "you"


class Result(NamedTuple):
    text: str
    sides: tuple[str, str] | None  # the players whom the tally compares
    winner: int | None  # of those two


def has_rivals(task: Task) -> bool:
    """Returns whether two seats play against each other. If not, a person is set against the machine's score."""
    return task.sim.is_symmetric or (len(task.sim.seats) == 2 and bool(task.sim.winners))


def name_in(task: Task, lineup: Lineup, seat: int) -> str:
    """Returns what the page calls the player in this seat."""
    if seat == lineup.person:
        return YOU
    from_task = task.test.opponents[0] if len(task.sim.seats) == 2 else task.sim.side(seat)
    return lineup.players[seat] or from_task


def sides_of(task: Task, lineup: Lineup) -> tuple[str, str] | None:
    person = lineup.person
    if not has_rivals(task):
        return (YOU, lineup.players[person] or "the machine") if person == task.seat_index else None
    if person is None:
        first, second = (f"{name_in(task, lineup, seat)} ({task.sim.side(seat)})" for seat in (0, 1))
        return first, second
    return YOU, name_in(task, lineup, 1 - person)


def score_text(task: Task, score: float) -> str:
    """Writes a share in percent, as the games' own displays do."""
    return f"{score:.1%}" if task.score_name.startswith("share of") else f"{score:.4g}"


def result_of(task: Task, lineup: Lineup, game: LiveGame, par: float | None) -> Result:
    """Judges a finished game. `par` is the machine's score on the same episode, if the person is set against that."""
    sim, sides = task.sim, sides_of(task, lineup)
    ending, score = sim.endings[int(game.ending)], float(task.score(game.outcome())[0, 0])
    sentences = [f"{ending.replace('_', ' ').capitalize()}."]
    if has_rivals(task):
        share = float(task.share(np.array(score)))
        by_score = task.seat_index ^ (share < 0.5) if share < 0.5 or share > 0.5 else None
        seat = by_score if sim.is_symmetric else sim.winners.get(ending)
        winner = None if seat is None else seat ^ (lineup.person or 0)
    else:
        against = "" if par is None else f", against {score_text(task, par)} for the machine"
        sentences.append(f"The {task.score_name} is {score_text(task, score)}{against}.")
        lead = np.nan if par is None or np.isclose(score, par) else score - par
        winner = int(task.sign * lead < 0) if np.isfinite(lead) else None
    if sides:
        sentences.append(
            "A draw." if winner is None else "You win." if sides[winner] == YOU else f"{sides[winner]} wins."
        )
    return Result(" ".join(sentences), sides, winner)


class Tally:
    def __init__(self) -> None:
        self._counts: dict[tuple[str, str], Counter[int | None]] = defaultdict(Counter)

    def count(self, result: Result, times: int = 1) -> None:
        if result.sides:
            self._counts[result.sides][result.winner] += times

    def between(self, sides: tuple[str, str]) -> Json:
        counts = self._counts[sides]
        return {"sides": list(sides), "wins": [counts[0], counts[1]], "draws": counts[None]}
