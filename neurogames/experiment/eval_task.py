"""The task on which players meet outside training: a run's own, with what the user gives laid over it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from neurogames.config.given_code import code_in
from neurogames.config.overrides import FlatConfig, as_given, of_parts, overlay, read_settings
from neurogames.config.player_names import parse_player, runs_in
from neurogames.config.resolve import check_keys, resolve
from neurogames.errors import UserError
from neurogames.experiment import pretrained
from neurogames.experiment.identity import build_task
from neurogames.experiment.players import make_contestant, names_a_run
from neurogames.experiment.run import Run, load
from neurogames.records.folder import is_run

if TYPE_CHECKING:
    from neurogames.tasks import Task

_TRAINING = frozenset({"task.episodes", "task.validation_episodes"})


def with_task_file(given: FlatConfig) -> FlatConfig:
    """Lays the settings over the task of their `config=` file, if they name one.

    The rest of the file is for training.
    """
    if (path := given.get("config")) is None:
        return given
    stored = read_settings(path)[0]
    task = {key: value for key, value in of_parts(stored, "task").items() if key not in _TRAINING}
    return overlay(task, {key: value for key, value in given.items() if key != "config"})


def split_settings(settings: Mapping[str, Any]) -> tuple[FlatConfig, FlatConfig]:
    """Splits the settings into the task's and the command's own."""
    given = with_task_file(as_given(settings))
    for part in code_in(given).keys() & {"encoding", "optimizer"}:  # Naming a run's plug-in only lets it be loaded.
        del given[part]
    flat = of_parts(given, "task")
    check_keys(flat)
    if unused := flat.keys() & _TRAINING:
        raise UserError(f"{min(unused)} is for training. The number of test games is episodes=.")
    return flat, {key: value for key, value in given.items() if key not in flat}


def source_of(player: str, task: Any) -> Run | None:
    """Returns the run that a PLAYER is, or searches with."""
    names_a_run(player)  # It refuses what is no PLAYER.
    paths = (pretrained.located(path, task) for path in runs_in(player))
    return next((load(path) for path in paths if is_run(path)), None)


def _is_shipped(player: str) -> bool:
    return pretrained.is_meant(parse_player(player).path)


def with_own_task(flat: FlatConfig, players: Sequence[str]) -> FlatConfig:
    """Lays the settings over the task of the first run among the players.

    The user's runs come before a shipped champion.
    """
    sources = (source_of(player, flat.get("task")) for player in sorted(players, key=_is_shipped))
    if (source := next(filter(None, sources), None)) is None:
        return flat
    return overlay(of_parts(source.settings, "task"), flat)


def against(flat: FlatConfig, opponent: str | list[str]) -> FlatConfig:
    """Returns the settings of a test against this opponent or pool, and no other."""
    name, settings = resolve(flat).task
    if "opponent" not in settings.player_fields:
        raise UserError(f"{name} is a game for one, so it takes no opponent.")
    if "test_opponent" in settings.player_fields:
        flat = flat | {"task.test_opponent": None}
    if "held_out" in settings.player_fields:
        flat = flat | {"task.held_out": []}
    return flat | {"task.opponent": opponent}


def task_from(flat: FlatConfig) -> "Task":
    return build_task(resolve(flat).task.settings, make_contestant)
