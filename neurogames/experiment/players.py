"""Turns a PLAYER into an entrant: a registered name, `name:key=value,key=value`, or a run folder."""

import warnings
from typing import TYPE_CHECKING, Any, TypeGuard

from neurogames.errors import Notice, UserError, quote, unknown
from neurogames.experiment import pretrained
from neurogames.experiment.run import Run, load
from neurogames.records.folder import is_run
from neurogames.registry import PLAYERS
from neurogames.settings import make_settings, split_items, unquoted

if TYPE_CHECKING:
    from neurogames.players import Agent
    from neurogames.players.search.negamax import Search
    from neurogames.sims import Sim
    from neurogames.sims.outside.both_seats import BothSeats


def names_a_run(player: str) -> bool:
    """Whether `player` is a run folder rather than a registered name. Refuses what is neither."""
    name = player.partition(":")[0]
    if name in PLAYERS:
        return False
    if not is_run(player) and not pretrained.is_meant(player):
        if "/" in player or "\\" in player:
            load(player)
        if pretrained.is_meant(name) or is_run(name):
            raise UserError(f"{name} is a trained player, which takes no settings, so leave out {player[len(name) :]}.")
        raise unknown("player", name, {pretrained.NAME, *(known.partition("@")[0] for known in PLAYERS.names())})
    return True


def rejoined(items: list[str]) -> list[str]:
    """The items of a list that was split at its commas, with each player's further settings put back."""
    whole: list[str] = []
    for item in items:
        if whole and ":" in whole[-1] and "=" in item and ":" not in item:
            whole[-1] += f",{item}"
        else:
            whole.append(item)
    return whole


def make_player(player: str, sim: "Sim", seat: int, search: "Search | None" = None) -> "Agent":
    """A player that searches looks as far as `search`, unless its own settings say otherwise."""
    from neurogames.players.either_seat import in_either_seat
    from neurogames.players.search.negamax import ONE_PLY

    search = search or ONE_PLY
    if names_a_run(player):
        return _champion(run_in_seat(player, sim, seat), sim, seat, search)
    name, _, listed = player.partition(":")
    name = PLAYERS.check(name)
    if _expects_the_games_own_seats(sim, name):
        return in_either_seat(sim, seat, lambda own_seat: make_player(player, sim.game, own_seat, search))
    settings = make_settings(_kind(name, sim), _options(listed), prefix=f"{name}:")
    if not settings.fits(sim, seat):
        able = ", ".join(able_players(sim, seat))
        raise UserError(f"{name} cannot play the {sim.seats[seat].name} seat of {sim.name}. Choices: {able}.")
    if hasattr(settings, "evaluator"):
        return settings.build(sim, seat, search, _in_every_seat(settings.evaluator, sim, seat))
    if hasattr(settings, "start"):
        return settings.build(sim, seat, make_player(settings.start, sim, seat))
    return settings.build(sim, seat, search) if hasattr(settings, "depth") else settings.build(sim, seat)


def _expects_the_games_own_seats(sim: "Sim", name: str) -> "TypeGuard[BothSeats]":
    from neurogames.sims.outside.both_seats import BothSeats

    return isinstance(sim, BothSeats) and not _kind(name, sim).__module__.startswith("neurogames.")


def _in_every_seat(player: str, sim: "Sim", seat: int) -> list["Agent"]:
    """It must be able to take `seat`. Any other that it cannot take goes to `random`."""
    able = {seat, *seats_for(player, sim, None)}
    return [make_player(player if one in able else "random", sim, one) for one in range(len(sim.seats))]


def able_players(sim: "Sim", seat: int) -> list[str]:
    """The registered ones that can take the seat."""
    return [name for name in PLAYERS.names() if "@" not in name and _kind(name, sim)().fits(sim, seat)]


def seats_for(player: str, sim: "Sim", search: "Search | None") -> list[int]:
    """The seats that a PLAYER can take. If there are none, the error says why."""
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
    """For a PLAYER that `names_a_run`."""
    return load(pretrained.for_seat(sim, seat) if pretrained.is_meant(player) else player)


def own_search(player: str) -> dict[str, Any]:
    """The depth and extension that a PLAYER gives itself, if any."""
    if names_a_run(player):
        return {}
    name, _, listed = player.partition(":")
    limits = {key: value for key, value in _options(listed).items() if key in ("depth", "extension")}
    settings = make_settings(PLAYERS.load(name), limits, prefix=f"{PLAYERS.check(name)}:")
    return {key: value for key in limits if (value := getattr(settings, key)) is not None}


def _kind(name: str, sim: "Sim") -> Any:
    """Games may each have their own player of one name."""
    special = f"{name}@{sim.name}"
    return PLAYERS.load(special if special in PLAYERS else name)


def _options(listed: str) -> dict[str, Any]:
    options = {}
    for item in filter(None, split_items(listed)):
        key, equals, value = item.partition("=")
        if not equals:
            raise UserError(f"a player's settings are written name:key=value, but {quote(item)} has no =.")
        options[key.strip().lower()] = unquoted(value)
    return options


def _champion(run: Run, sim: "Sim", seat: int, search: "Search") -> "Agent":
    from neurogames.players.network.roles import network_agent

    run.check_seat(sim, seat)
    if (trained_on := run.stored_champion["rules_version"]) != sim.version:
        message = f"{run.path} was trained on version {trained_on} of the {sim.name} rules; these are {sim.version}."
        warnings.warn(message, Notice, stacklevel=2)
    return network_agent(sim, seat, run.encoding_for(sim, seat), run.champion, run.search_like(search))
