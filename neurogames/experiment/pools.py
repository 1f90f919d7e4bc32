"""Builds a run's pool, and tests a player against each opponent and level, met or not."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from neurogames.config import pools
from neurogames.config.migrations import migrated
from neurogames.config.objective import with_fitness
from neurogames.config.overrides import flatten, section
from neurogames.config.player_names import parse_player
from neurogames.config.pools import OPPONENT, PAST, PEERS, Pools
from neurogames.config.resolve import Config
from neurogames.config.snapshots import stored_name
from neurogames.errors import UserError
from neurogames.experiment import pretrained
from neurogames.experiment.identity import build_task
from neurogames.experiment.players import make_contestant, make_player
from neurogames.experiment.run import Run
from neurogames.players import Agent, PlayerFactory
from neurogames.registry import PLAYERS
from neurogames.tasks import Task
from neurogames.tasks.pool import Member, Pool
from neurogames.training.scoring import brief_score
from neurogames.types import Json
from neurogames.user_code import names as code_names

FURTHER_EPISODES, PLANNER_EPISODES = 200, 20
"""The most test games against each opponent but the headline's, and against one that plans ahead."""


def build_pool(config: Config, first: Task, seat_player: PlayerFactory) -> Pool:
    """Returns the pool of a run whose own task is `first`. Refuses members that one network cannot play."""
    settings = config.task.settings
    members: list[Member] = []
    past_champions = settings.past_champion_count()
    for choice in pools.combinations(config.pools):
        name, opponent = pools.name_of(choice, config.pools), choice.get(OPPONENT)
        task = build_task(pools.settings_for(settings, choice), seat_player) if members else first
        if config.fitness and members:
            task = with_fitness(task, config.fitness)
        if (task.seat.features, task.outputs) != (first.seat.features, first.outputs):
            raise UserError(f"{name} has other features or actions than {members[0].name}, so they make no pool.")
        if pools.is_self_play(opponent) and not (task.pairings and task.sim.is_symmetric):
            advice = " Try task.peers and task.hall." if settings.rival_task() else ""
            raise UserError(f"the opponent {opponent} needs two seats alike, which {config.task.name} lacks.{advice}")
        if opponent == PAST and not past_champions:
            raise UserError("the opponent past needs task.past_champions of at least 1.")
        members.append(Member(name, task, is_past=opponent == PAST, is_peers=opponent == PEERS))
    for opponent in settings.held_out_opponents():  # A mistake in one must show before any budget is spent.
        if pools.is_self_play(opponent):
            raise UserError(f"task.held_out takes PLAYERs. The word {opponent} is for task.opponent.")
        build_task(pools.settings_for(settings, {OPPONENT: opponent}), seat_player)
    return Pool(tuple(members), past_champions)


def met_in(config: Config, task: Task) -> Pools:
    """Returns the opponents and levels that a run trains or validates on, by setting, under names that last."""
    settings = config.task.settings
    met = {name: list(config.pools.get(name, [getattr(settings, name)])) for name in settings.pool_fields()}
    if OPPONENT in met:
        players = [player for player in (*met[OPPONENT], *settings.also_met()) if not pools.is_self_play(player)]
        met[OPPONENT] = [name for player in players for name in _names_of(player, task)]
    return met


def met_by(run: Run, task: Task) -> Pools:
    """Returns what a run's champion has met, in that run or in those that it started from."""
    if "met" in run.stored_champion:
        return run.stored_champion["met"]
    stored = section(migrated(flatten(run.stored_champion["config"])), "task")  # It is from before there were pools.
    players = [stored.get(OPPONENT), stored.get("teacher"), "random" if stored.get("warm_up") else None]
    names = [name for player in players if player and isinstance(player, str) for name in _names_of(player, task)]
    return {name: [value] for name, value in stored.items()} | {OPPONENT: names}


def with_all_of(met: Pools, more: Pools) -> Pools:
    """Adds what the run that this one started from had met."""
    return {name: list(dict.fromkeys([*values, *more.get(name, ())])) for name, values in met.items()}


def _names_of(player: str, task: Task) -> list[str]:
    """Returns one spelling for all ways to write a PLAYER, followed by those of the players that it mixes."""
    if (run := parse_player(player)).name is None and pretrained.is_meant(run.path):
        seats = task.test.match.seats
        player = run.with_path(pretrained.for_seat(task.sim, max(seat for seat, agent in enumerate(seats) if agent)))
    parsed = parse_player(stored_name(player))
    if parsed.name is None or not PLAYERS.is_available(parsed.name):
        return [parsed.text if parsed.name is None else code_names.short(parsed.name)]
    spec = parsed.spec(task.sim.name)
    usual = parsed._replace(options={}).spec(task.sim.name).as_dict()
    items = [f"{key}={value}" for key, value in spec.as_dict().items() if value != usual[key]]
    changed = ",".join(filter(None, [*items, parsed.handicap(task.sim.name).text]))
    name = code_names.short(parsed.name)
    return [f"{name}:{changed}" if changed else name, *spec.mixes]


def _has_met(met: Pools, choice: dict[str, Any], task: Task) -> bool:
    names = {name: _names_of(value, task)[0] if name == OPPONENT else value for name, value in choice.items()}
    return all(value in met.get(name, ()) for name, value in names.items())


def score_against_each(
    config: Config,
    own_task: Task,
    headline: Json,
    seated: Callable[[Task], Agent],
    met: Pools | None,
    seed: int = 0,
    in_full: bool = False,
) -> list[Json]:
    """Returns a player's test score against each opponent and level of the pool, and against those held out.

    Args:
        config: Its task, pools and held-out opponents say whom the player meets.
        own_task: The task that the config gives.
        headline: The player's result on that task's test, which is the first entry.
        seated: Gives the player's agent for a task.
        met: What the player was trained or chosen on; None if it is no run's champion.
        seed: Picks the episodes.
        in_full: Whether the user has asked for these matches, so that each gets as many games as the first.
    """
    settings, tested = config.task.settings, _tested(config, own_task)
    if not tested:
        return []
    entries: list[Json] = []
    for choice in pools.combinations(tested):
        result = headline
        if entries:
            task = build_task(pools.settings_for(settings, choice), make_contestant if in_full else make_player)
            if not in_full:
                most = PLANNER_EPISODES if _plans(choice.get(OPPONENT)) else FURTHER_EPISODES
                task = replace(task, test=task.test._replace(episodes=min(task.test.episodes, most)))
            result = brief_score(task, seated(task), seed)
        levels = {name: getattr(settings, name) for name in settings.pool_fields() if name != OPPONENT}
        has_met = None if met is None else _has_met(met, levels | choice, own_task)
        figures = {key: result[key] for key in ("episodes", "score", "ci95")}
        entries.append({"name": pools.name_of(choice, tested), "met": has_met, **figures})
    return entries


def _tested(config: Config, task: Task) -> Pools:
    """Returns the pools without self-play, with the test's own opponent first and the held-out ones last."""
    settings = config.task.settings
    levels = {name: values for name, values in config.pools.items() if name != OPPONENT}
    if OPPONENT not in settings.pool_fields():
        return levels
    values = settings.as_dict()
    trained_on = config.pools.get(OPPONENT, [values[OPPONENT]])
    opponents: dict[str, str] = {}
    for player in (values.get("test_opponent"), *trained_on, *settings.held_out_opponents()):
        if player and not pools.is_self_play(player):
            opponents.setdefault(_names_of(player, task)[0], player)
    return {OPPONENT: list(opponents.values()), **levels}


def _plans(opponent: str | None) -> bool:
    name = opponent and parse_player(opponent).name
    return bool(name and PLAYERS.load(name).budget_field)
