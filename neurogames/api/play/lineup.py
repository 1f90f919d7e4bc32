"""Who sits where on the play page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from neurogames.arena import Match
from neurogames.errors import UserError
from neurogames.experiment import pretrained
from neurogames.experiment.players import make_contestant, make_player, seats_for
from neurogames.players import Agent
from neurogames.tasks import Task


class Lineup(NamedTuple):
    """A machine in every seat. The one in the person's seat has its other units, and sets the score to beat."""

    match: Match
    players: tuple[str | None, ...]  # None for those that the task brings
    person: int | None


def home_seat(task: Task, player: str) -> int:
    """Returns the task's own seat, if the PLAYER can take it."""
    able = seats_for(player, task.sim, task.test.search)
    return task.seat_index if task.seat_index in able else able[0]


def usual_seat(task: Task, players: Sequence[str]) -> int | None:
    """Returns the person's default seat.

    A person watches two players, faces one, or in a game that is not for two tries to do better than it.
    """
    if len(players) > 1:
        return None
    if task.sim.is_symmetric:
        return 0
    home = home_seat(task, players[0])
    return 1 - home if len(task.sim.seats) == 2 else home


def line_up(task: Task, players: Sequence[str], person: int | None) -> Lineup:
    sim, match = task.sim, task.test.match
    names = _names_by_seat(task, players, person)
    if task.seat_index not in names:
        names[task.seat_index] = _stand_in(task)
    for seat, name in names.items():
        match = match.with_seat(seat, make_contestant(name, sim, seat, task.test.search))
    if person is not None:
        match = replace(match, opening_steps=0, noise=0.0)
    return Lineup(match, tuple(map(names.get, range(len(sim.seats)))), person)


def seated(lineup: Lineup, seat: int) -> Agent:
    agent = lineup.match.seats[seat]
    assert agent is not None
    return agent


def after_game(lineup: Lineup, memories: Sequence[Any]) -> Lineup:
    """Returns the next game's lineup.

    The machines keep what they have learned, but for the one in the person's seat.
    """
    match = lineup.match
    for seat, memory in enumerate(memories):
        player, params = seated(lineup, seat)
        if player.learns and seat != lineup.person:
            match = match.with_seat(seat, Agent(player, player.learned(params, memory)))
    return lineup._replace(match=match)


def _names_by_seat(task: Task, players: Sequence[str], person: int | None) -> dict[int, str]:
    sim, first = task.sim, players[0]
    if sim.is_symmetric and person is not None:
        rival = players[-1] if person == 0 else first
        return {person: rival if sim.seats[person].units else "random", 1 - person: rival}
    able = [seats_for(player, sim, task.test.search) for player in players]
    home = home_seat(task, first)
    if len(players) == 1:
        opposite = [1 - person] if person is not None and len(sim.seats) == 2 else []
        return {seat: first for seat in (home, *opposite) if seat in able[0]}
    for one in (home, *able[0]):
        for other in able[1]:
            if one != other:
                return {one: first, other: players[1]}
    raise UserError(f"{first} and {players[1]} both need the {sim.seats[home].name} seat of {sim.name}.")


def _stand_in(task: Task) -> str:
    try:
        make_player(pretrained.NAME, task.sim, task.seat_index, task.test.search)
    except UserError:
        return "random"
    return pretrained.NAME
