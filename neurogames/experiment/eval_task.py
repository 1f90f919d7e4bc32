"""The task on which players meet outside training: a run's own, with what the user gives laid over it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurogames.config.overrides import FlatConfig, as_given, of_parts, overlay, read_settings
from neurogames.config.resolve import check_keys, resolve
from neurogames.config.snapshots import mention
from neurogames.errors import UserError, quote
from neurogames.experiment import pretrained
from neurogames.experiment.identity import build_task
from neurogames.experiment.players import make_player, names_a_run
from neurogames.experiment.run import Run, load
from neurogames.records.folder import is_run

if TYPE_CHECKING:
    from neurogames.tasks import Task

_TRAINING = frozenset({"task.episodes", "task.validation_episodes"})


def player_name(player: str | Path | Run) -> str:
    if not isinstance(player, str | os.PathLike):
        raise UserError(f"a PLAYER is a name or a run, not {quote(player)}.")
    return os.fspath(player)


def with_task_file(given: FlatConfig) -> FlatConfig:
    """Laid over the task of their `config=` file, if they name one. The rest of the file is for training."""
    if (path := given.get("config")) is None:
        return given
    stored = read_settings(path)[0]
    task = {key: value for key, value in of_parts(stored, "task").items() if key not in _TRAINING}
    return overlay(task, {key: value for key, value in given.items() if key != "config"})


def split_settings(settings: Mapping[str, Any]) -> tuple[FlatConfig, FlatConfig]:
    """Those of the task, and the command's own."""
    given = with_task_file(as_given(settings))
    flat = of_parts(given, "task")
    check_keys(flat)
    if unused := flat.keys() & _TRAINING:
        raise UserError(f"{min(unused)} is for training. The number of test games is episodes=.")
    return flat, {key: value for key, value in given.items() if key not in flat}


def source_of(player: str, task: Any) -> Run | None:
    """The run that a PLAYER is, or searches with."""
    path = pretrained.located(player if names_a_run(player) else mention(player).path, task)
    return load(path) if path and is_run(path) else None


def with_own_task(flat: FlatConfig, players: Sequence[str]) -> FlatConfig:
    """Over the task of the first run among the players. The user's runs come before a shipped champion."""
    sources = (source_of(player, flat.get("task")) for player in sorted(players, key=pretrained.is_meant))
    if (source := next(filter(None, sources), None)) is None:
        return flat
    return overlay(of_parts(source.settings, "task"), flat)


def against(flat: FlatConfig, opponent: str) -> FlatConfig:
    name, settings = resolve(flat).task
    if not hasattr(settings, "opponent"):
        raise UserError(f"{name} is a game for one, so it takes no opponent.")
    return (
        flat
        | {"task.opponent": opponent}
        | ({"task.test_opponent": None} if hasattr(settings, "test_opponent") else {})
    )


def task_from(flat: FlatConfig) -> "Task":
    return build_task(resolve(flat).task.settings, make_player)
