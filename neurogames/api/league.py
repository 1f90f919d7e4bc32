"""`league`: a round robin, with a cross table and ratings."""

import itertools
import warnings
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurogames.config.overrides import FlatConfig
from neurogames.config.player_names import player_text
from neurogames.config.resolve import resolve
from neurogames.errors import Notice, UserError
from neurogames.experiment import eval_task
from neurogames.experiment.observer import Observer, goes_on
from neurogames.experiment.players import make_contestant, seats_for
from neurogames.records.ratings import ratings
from neurogames.records.statistics import mean_interval
from neurogames.settings import make_settings, setting

if TYPE_CHECKING:
    from neurogames.tasks import Task

MAX_PLAYERS = 32


@dataclass(frozen=True)
class LeagueSettings:
    episodes: int = setting(200, "games for each pair, half from each seat; a multiple of 4", low=4, high=100_000)
    seed: int = setting(0, "picks the episodes", low=0, high=2**32 - 1)


class _Member(NamedTuple):
    name: str
    player: str
    seats: list[int]


def league(*players: Any, observer: Observer | None = None, **settings: Any) -> dict[str, Any] | None:
    """Plays every player against every other, and rates them.

    Args:
        players: Runs, names of built-in players, or players of your own.
        observer: Follows the league, and may stop it.
        settings: `task` (the first run's own if left out), `episodes` and `seed`.

    Returns:
        A dict with `players`, the best first, each with its `rating` and `ci95`; and `pairs`, each with the first
        player's `score`. It is None if the observer stopped the league.
    """
    from neurogames.arena.environments import environments_kept_open

    with environments_kept_open():
        return _round_robin(list(map(player_text, players)), observer, settings)


def _round_robin(names: list[str], observer: Observer | None, settings: dict[str, Any]) -> dict[str, Any] | None:
    given, own = eval_task.split_settings(settings)
    options = make_settings(LeagueSettings, own)
    if not 2 <= len(names) <= MAX_PLAYERS or len(set(names)) < len(names):
        raise UserError(f"a league takes from 2 to {MAX_PLAYERS} players, and none twice.")
    if options.episodes % 4:
        raise UserError("episodes must be a multiple of 4, so that each player has each seat and colour equally often.")
    if unused := given.keys() & {"task.opponent", "task.test_opponent", "task.test_episodes", "task.fitness"}:
        raise UserError(f"a league has its own pairings and score, so it takes no {min(unused)}.")
    flat = eval_task.with_own_task(given, names)
    task, task_name = eval_task.task_from(flat), resolve(flat).task.name
    if len(task.sim.seats) != 2:
        raise UserError(f"{task_name} is not a game for two. To rank its players, use evaluate.")
    members = _members(task, names)
    _notice_other_conditions(flat, given, names)
    flat = flat | {"task.test_episodes": options.episodes // (1 + task.sim.is_symmetric)}

    from neurogames.training.scoring import play_test, repeats_itself

    seat, trials, with_luck = task.seat_index, defaultdict(list), set()
    pairings = [
        (first, second)
        for first, second in itertools.permutations(range(len(members)), 2)
        if seat in members[first].seats and 1 - seat in members[second].seats
    ]
    if {member for pairing in pairings for member in pairing} != set(range(len(members))):
        sides = " and ".join(chair.name for chair in task.sim.seats)
        raise UserError(f"a league of {task_name} needs players for both seats, {sides}.")
    for done, (first, second) in enumerate(pairings, start=1):
        meeting = eval_task.task_from(eval_task.against(flat, members[second].player))
        agent = make_contestant(members[first].player, task.sim, seat, task.test.search)
        is_return = task.sim.is_symmetric and first > second
        games = play_test(meeting, agent, options.seed, series=int(is_return))
        scores, match = meeting.share(meeting.score(games)[0]), meeting.test.match
        if not np.isfinite(scores).all():
            raise UserError(f"a game of {members[first].name} against {members[second].name} has no finite result.")
        pair = (second, first) if is_return else (first, second)
        if repeats_itself(meeting, agent, games, options.seed, series=int(is_return)):
            scores = scores[: match.level_count]
        else:
            with_luck.add(pair)
        # Games with common random numbers are one trial.
        shares = np.array([part.mean() for part in np.array_split(scores, -(-len(scores) // match.repeats))])
        trials[pair].append(1 - shares if is_return else shares)
        if not goes_on(observer, done / len(pairings)) and done < len(pairings):
            return None
    results = {pair: np.concatenate(parts) for pair, parts in trials.items()}
    return {
        "task": task_name,
        "episodes": options.episodes,
        "score_name": task.score_name,
        "players": _ratings(members, results),
        "pairs": [
            {
                "player": members[pair[0]].name,
                "opponent": members[pair[1]].name,
                **_score(task, shares, pair in with_luck),
            }
            for pair, shares in results.items()
        ],
    }


def _notice_other_conditions(flat: FlatConfig, given: FlatConfig, players: list[str]) -> None:
    """Says which runs are not under their own test conditions, where the first run has set them and not the user."""
    name, settings = resolve(flat).task
    of_the_game = settings.test_conditions().keys() - {"opponent", "test_episodes", "held_out"}
    inherited = sorted({f"task.{field}" for field in of_the_game} & flat.keys() - given.keys())
    for player in players:
        if (run := eval_task.source_of(player, name)) is None:
            continue
        for key in inherited:
            own = run.settings.get(key, flat[key])
            plays_its_own_way = key == "task.depth" and "0" in (own, flat[key])
            if own != flat[key] and not plays_its_own_way:
                message = f"the league has the first run's {key}={flat[key]}, but {player} was trained with {own}."
                warnings.warn(message, Notice, stacklevel=4)


def _members(task: "Task", players: list[str]) -> list[_Member]:
    """Returns the league's members. Where the seats are unlike, a player has a rating in each that it can take."""
    seats = {player: seats_for(player, task.sim, task.test.search) for player in players}
    if task.sim.is_symmetric:
        return [_Member(player, player, seats[player]) for player in players]
    return [_Member(f"{one} ({task.sim.seats[seat].name})", one, [seat]) for one in players for seat in seats[one]]


def _ratings(members: list[_Member], results: dict[tuple[int, int], np.ndarray]) -> list[dict[str, Any]]:
    estimates, intervals = ratings(len(members), results)
    return [
        {"name": members[one].name, "rating": float(estimates[one]), "ci95": intervals[one].tolist()}
        for one in np.argsort(-estimates, kind="stable")
    ]


def _score(task: "Task", shares: np.ndarray, has_luck: bool) -> dict[str, Any]:
    """Returns a pair's result in the task's own units."""

    def as_score(share: float) -> float:
        return float(share if task.stakes is None else (2 * share - 1) * task.stakes)

    return {
        "score": as_score(shares.mean()),
        "opponent_score": as_score(1 - shares.mean()),
        "ci95": list(map(as_score, mean_interval(shares))) if has_luck else None,
    }
