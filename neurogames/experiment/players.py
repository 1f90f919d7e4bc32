"""Turns a PLAYER into an agent in a seat."""

import warnings
from typing import TYPE_CHECKING, Any

from neurogames.config.player_names import parse_player
from neurogames.errors import Notice, UserError, quote, unknown
from neurogames.experiment import pretrained
from neurogames.experiment.run import Run, load
from neurogames.records.folder import is_run
from neurogames.registry import PLAYERS, is_plug_in
from neurogames.user_code.errors import wrap_errors

if TYPE_CHECKING:
    from neurogames.players import Agent
    from neurogames.players.search.negamax import Search
    from neurogames.sims import Sim


def names_a_run(player: str) -> bool:
    """Returns whether the PLAYER is a run, and not a registered name or code. Refuses what is none of those."""
    if (parsed := parse_player(player)).name is not None:
        return False
    if not is_run(parsed.path) and not pretrained.is_meant(parsed.path):
        name, _, settings = player.partition(":")
        if pretrained.is_meant(name) or is_run(name):
            raise UserError(f"a player's settings are written name:key=value, but {quote(settings)} is not so.")
        if player.lower().endswith(".py"):
            raise UserError(f"name the class or the function in the file too, as in {player}:my_player.")
        if "/" in player or "\\" in player:
            load(parsed.path)
        raise unknown("player", name, {pretrained.NAME, *(known.partition("@")[0] for known in PLAYERS.names())})
    return True


def make_player(player: str, sim: "Sim", seat: int, search: "Search | None" = None) -> "Agent":
    """Seats a PLAYER. One that searches looks as far as `search`, unless its own settings say otherwise."""
    from neurogames.players.handicap import handicapped

    agent = _at_full_strength(player, sim, seat, search)
    return handicapped(agent, sim, **parse_player(player).handicap(sim.name).as_dict())


def _at_full_strength(player: str, sim: "Sim", seat: int, search: "Search | None") -> "Agent":
    from neurogames.players import PlayerContext
    from neurogames.players.either_seat import in_either_seat
    from neurogames.players.search.negamax import ONE_PLY
    from neurogames.sims.outside.both_seats import BothSeats

    search = search or ONE_PLY
    if names_a_run(player):
        return _champion(run_in_seat(player, sim, seat), sim, seat, search)
    parsed = parse_player(player)
    spec = parsed.spec(sim.name)
    if isinstance(sim, BothSeats) and is_plug_in(type(spec)):  # It was written for the game's own class and rules.
        return in_either_seat(sim, seat, lambda own_seat: _at_full_strength(player, sim.game, own_seat, search))
    if not spec.fits(sim, seat):
        able = ", ".join(able_players(sim, seat))
        raise UserError(f"{parsed.name} cannot play the {sim.seats[seat].name} seat of {sim.name}. Choices: {able}.")
    with wrap_errors(f"building {parsed.name}", only_if=is_plug_in(type(spec))):
        return spec.build(PlayerContext(sim, seat, search, make_player))


def make_contestant(player: str, sim: "Sim", seat: int, search: "Search | None" = None) -> "Agent":
    """Seats a PLAYER for a match outside training. If the task has no search, a run searches as it was trained to."""
    if search is None and names_a_run(player):
        search = run_in_seat(player, sim, seat).trained_search
    return make_player(player, sim, seat, search)


def able_players(sim: "Sim", seat: int) -> list[str]:
    """Returns the registered players that can take the seat."""
    names = (name for name in PLAYERS.names() if "@" not in name)
    return [name for name in names if parse_player(name).spec(sim.name).fits(sim, seat)]


def seats_for(player: str, sim: "Sim", search: "Search | None") -> list[int]:
    """Returns the seats that a PLAYER can take. If there are none, the error says why."""
    seats, refusals = [], []
    for seat in range(len(sim.seats)):
        try:
            make_player(player, sim, seat, search)
            seats.append(seat)
        except UserError as refusal:
            refusals.append(refusal)
    if not seats:
        raise refusals[-1]
    return seats


def run_in_seat(player: str, sim: "Sim", seat: int) -> Run:
    """Returns the run of a PLAYER that `names_a_run`."""
    parsed = parse_player(player)
    return load_player(parsed.with_path(pretrained.for_seat(sim, seat)) if pretrained.is_meant(parsed.path) else player)


def load_player(player: str, task: str | None = None) -> Run:
    """Opens the run of a PLAYER, with the player that it picks as the champion."""
    parsed = parse_player(player)
    folder = load(parsed.path if parsed.name is None else player, task).folder
    return Run(folder, parsed.pick)


def own_search(player: str) -> dict[str, Any]:
    """Returns the limits of search, such as `depth`, that a PLAYER's settings give."""
    if names_a_run(player):
        return {}
    parsed = parse_player(player)
    limits = PLAYERS.load(parsed.name or "").search_fields
    given = {key: value for key, value in parsed.options.items() if key in limits}
    values = parsed._replace(options=given).spec().as_dict()
    return {key: values[key] for key in given if values[key] is not None}


def _champion(run: Run, sim: "Sim", seat: int, search: "Search") -> "Agent":
    from neurogames.players.network.roles import network_agent

    features = tuple(run.stored_champion["features"])
    sim = next((view for view in (sim, *sim.with_other_inputs()) if view.seats[seat].features == features), sim)
    run.check_seat(sim, seat)
    if (trained_on := run.stored_champion["rules_version"]) != sim.version:
        message = f"{run.path} was trained on version {trained_on} of the {sim.name} rules; these are {sim.version}."
        warnings.warn(message, Notice, stacklevel=2)
    return network_agent(sim, seat, run.encoding_for(sim, seat), run.champion, run.search_like(search))
