"""`evaluate`: any player's test score."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurogames.api.config import check_keys, flatten, overlay, resolve
from neurogames.api.opponents import mention
from neurogames.api.players import hire, names_a_run, own_search
from neurogames.api.runs import Run, load
from neurogames.errors import UserError
from neurogames.records.files import write_atomically
from neurogames.records.folder import is_run
from neurogames.settings import make_settings, setting


@dataclass(frozen=True)
class EvaluateSettings:
    opponent: str | None = setting(None, "the PLAYER in the other seat")
    episodes: int | None = setting(None, "test games; the task's own number if unset", low=2, high=1_000_000)
    seed: int = setting(0, "picks the test episodes; 0 gives those of summary.json", low=0, high=2**32 - 1)
    save: str | None = setting(None, "a new file for the games: .pgn for chess, .pdn for checkers")


def evaluate(player: str | Path | Run, /, **settings: Any) -> dict[str, Any]:
    """Plays test episodes. Returns `task`, `episodes`, `score`, `ci95` and `metrics`.

    The settings are `task` (a name or a dict; a run's own if left out), `opponent`, `episodes`, `seed` and `save`.
    """
    player = os.fspath(player.path if isinstance(player, Run) else player)
    given = flatten(settings)
    layer = {key: value for key, value in given.items() if key.partition(".")[0] == "task"}
    options = make_settings(EvaluateSettings, {key: value for key, value in given.items() if key not in layer})
    check_keys(layer)
    if unused := layer.keys() & {"task.episodes", "task.validation_episodes"}:
        raise UserError(f"{min(unused)} is for training. The number of test games is episodes=.")
    path = player if names_a_run(player) else mention(player).path
    if source := load(path) if path and is_run(path) else None:
        layer = overlay({key: value for key, value in source.settings.items() if key.startswith("task")}, layer)
    if options.episodes is not None:
        layer["task.test_episodes"] = options.episodes
    name, task_settings = resolve(layer).task
    if limits := {f"task.{key}": value for key, value in own_search(player).items() if hasattr(task_settings, key)}:
        layer |= {key: value for key, value in limits.items() if key not in given}
        _, task_settings = resolve(layer).task
    if options.opponent is not None or "task.opponent" in given:
        if not hasattr(task_settings, "opponent"):
            raise UserError(f"{name} is a game for one, so it takes no opponent=.")
        opponent = options.opponent or given["task.opponent"]
        _, task_settings = resolve(layer | {"task.opponent": opponent, "task.test_opponent": None}).task

    from neurogames.api.transcripts import checked_target, transcript
    from neurogames.training.evaluator import score_on_test

    task = task_settings.build(hire)
    target = None if options.save is None else checked_target(task, options.save)
    entrant = hire(player, task.sim, task.seat_index, task.test.search)
    if source and names_a_run(player):
        source.check_role(task)
    result = score_on_test(task, entrant, options.seed)
    if target:
        games = (transcript(task, entrant, player, episode, options.seed) for episode in range(task.test.episodes))
        write_atomically(target, "\n".join(games))
    return {
        "task": name,
        "player": player,
        "opponents": list(task.test.opponents),
        "score_name": task.score_name,
        **result,
    }
