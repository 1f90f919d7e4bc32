"""`levels`: versions of a player that score what you ask against an opponent, such as easy, medium and hard."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurogames.api.evaluate import evaluate
from neurogames.config.player_names import parse_player, player_text
from neurogames.config.resolve import resolve
from neurogames.errors import UserError
from neurogames.experiment import eval_task
from neurogames.experiment.players import load_player, names_a_run
from neurogames.experiment.run import Run
from neurogames.files.text import local_path
from neurogames.records.files import writing
from neurogames.records.folder import check_vacant, make_folder
from neurogames.records.json_text import write_json
from neurogames.settings import make_settings, setting
from neurogames.types import Json

MOST_TARGETS = 20


@dataclass(frozen=True)
class LevelsSettings:
    targets: list[float] = setting([0.25, 0.5, 0.75], "the scores that the levels are to have against the opponent")
    opponent: str | None = setting(None, "the PLAYER who stands for your game's players; the task's own if unset")
    history: bool = setting(True, "start from a run's earlier generations, where they are strong enough")
    episodes: int = setting(
        1000, "validation games for each trial, and test games for each level", low=20, high=100_000
    )
    seed: int = setting(0, "picks the episodes", low=0, high=2**32 - 1)
    out: str | None = setting(None, "a new folder; under runs/ if unset")


def levels(player: Any, /, *, announce: Callable[[str], None] = lambda line: None, **settings: Any) -> Json:
    """Finds a weaker version of the player for each target score, on validation episodes, and then tests it.

    Args:
        player: A run, or any other PLAYER.
        announce: It hears of each level as the search for it begins.
        settings: `task` (a run's own if left out), `opponent`, `targets`, `history`, `episodes`, `seed` and `out`.

    Returns:
        The content of `levels.json` in the folder `out`. Each of its `levels` has the `target`, a PLAYER as
        `player`, and its test `score` and `ci95`. `reached` is false if no version came near the target in validation.
    """
    player = player_text(player)
    given, own = eval_task.split_settings(settings)
    options = make_settings(LevelsSettings, own)
    if not 1 <= len(options.targets) <= MOST_TARGETS:
        raise UserError(f"targets must list from 1 to {MOST_TARGETS} scores, as in targets=[0.25,0.5,0.75].")
    if parse_player(player).handicap().slips:
        raise UserError("levels finds the share of slips itself, so leave out slips=.")
    if options.out is not None:
        check_vacant(local_path(options.out))
    flat = eval_task.with_own_task(given, [player])
    if opponent := options.opponent or given.get("task.opponent"):
        flat = eval_task.against(flat, opponent)
    name, task = resolve(flat).task.name, eval_task.task_from(flat)

    from neurogames.arena.environments import environments_kept_open
    from neurogames.experiment.difficulty import Calibration

    calibration = Calibration(task, options.episodes, options.seed)
    with environments_kept_open():
        ladder = calibration.ladder(_versions(player, name) if options.history else [player])
        found = []
        for target in options.targets:
            announce(f"Looking for a player that scores {target:g}")
            found.append(calibration.level(ladder, target))
    folder = make_folder(options.out, name, "levels")
    entries = []
    for number, (target, level) in enumerate(zip(options.targets, found, strict=True), start=1):
        kept = _kept(level.player, name, folder / f"level-{number}")
        tested = evaluate(kept, **given, opponent=opponent, episodes=options.episodes, seed=options.seed)
        entry = {"target": target, "player": kept, "score": tested["score"], "ci95": tested["ci95"]}
        entries.append(entry | {"validation": level.score, "reached": level.is_near})
    result: Json = {"task": name, "opponents": list(task.validation.opponents), "score_name": task.score_name}
    result |= {"episodes": options.episodes, "folder": str(folder), "levels": entries}
    write_json(folder / "levels.json", result)
    return result


def _versions(player: str, task: str) -> list[str]:
    """Returns the PLAYERs of a run's history, the earliest first, and then the player itself."""
    if not names_a_run(player) or (run := load_player(player, task)).pick.given() or not run.has_its_encoding:
        return [player]
    earlier = (parse_player(player).with_option("generation", str(number)).text for number in run.folder.history())
    return [*earlier, player]


def _kept(player: str, task: str, folder: Path) -> str:
    """Copies what a run's player needs into the folder, so that the level outlives the run and its history."""
    if not names_a_run(player):
        return player
    run: Run = load_player(player, task)
    with writing(folder):
        for file in {run.folder.config, run.folder.champion, run.pick.file(run.folder)}:
            copy = folder / file.relative_to(run.path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        if (run.path / "opponents").exists():
            shutil.copytree(run.path / "opponents", folder / "opponents")
    return parse_player(player).with_path(str(folder))
