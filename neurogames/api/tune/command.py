"""`tune`: evolves a game's own parameters, so that better players score better in it."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from neurogames.api.tune.settings import TuneSettings
from neurogames.config.given_code import without_repeated_code
from neurogames.config.overrides import FlatConfig, as_given, of_parts, read_settings, section
from neurogames.config.resolve import check_keys
from neurogames.errors import UserError, quote
from neurogames.experiment.eval_task import with_task_file
from neurogames.experiment.observer import Observer, goes_on
from neurogames.files.text import is_file, local_path
from neurogames.files.yaml import to_yaml
from neurogames.records import archive
from neurogames.records.files import exclusively, write_atomically
from neurogames.records.folder import RunFolder, make_folder
from neurogames.records.json_text import write_json
from neurogames.settings import make_settings

SETTINGS_FILE, GAME_FILE = "tune.yaml", "game.yaml"


def tune(*, observer: Observer | None = None, **settings: Any) -> dict[str, Any] | None:
    """Searches a game's settings for those in which skill counts most.

    Args:
        observer: Follows the search, and may stop it.
        settings: Those of `neurogames tune`.

    Returns:
        The contents of `summary.json` and its `folder`, or None if the observer stopped the search.
    """
    given = with_task_file(as_given(settings))
    if (resume := given.pop("resume", None)) is not None:
        given = _stored(local_path(resume), given)
    out = given.pop("out", None)
    flat = of_parts(given, "task")
    listed = section(given, "space")
    if method := [key for key in listed if key.partition(".")[0] in ("optimizer", "encoding", "population")]:
        raise UserError(f"tune changes the game. To find a good {method[0]}, use the command search.")
    own = {key: value for key, value in given.items() if key not in flat and not key.startswith("space.")}
    options = make_settings(TuneSettings, own)
    check_keys(flat)
    if "task" not in flat:
        raise UserError("name a task, as in task=space_battle_evolved.")

    from neurogames.api.tune.search import GameSearch

    search = GameSearch(flat, listed, options)
    name = f"tune-{options.tuner}-s{options.seed}"
    folder = RunFolder(local_path(resume) if resume else make_folder(out, search.space.name, name))
    with exclusively(folder.path):
        spaces = {f"space.{key}": search.space.values[key] for key in listed}
        stored = {"format": archive.FORMAT_VERSION, **search.space.stored(), **spaces, **asdict(options)}
        write_atomically(folder.path / SETTINGS_FILE, to_yaml(stored))
        (observer or Observer()).started(folder.path)
        summary = search.run(folder, partial(goes_on, observer))
        if summary is None:
            return None
        write_atomically(folder.path / GAME_FILE, to_yaml({"task": summary["game"]}))
        write_json(folder.summary, summary)
    return summary | {"folder": str(folder.path)}


def _stored(folder: Path, given: FlatConfig) -> FlatConfig:
    if not is_file(folder / SETTINGS_FILE):
        raise UserError(f"{quote(str(folder))} is not a folder of tune: it has no {SETTINGS_FILE}.")
    if others := without_repeated_code(given):
        raise UserError(f"resume= keeps the settings, so it takes no {min(others)}=.")
    return read_settings(folder / SETTINGS_FILE)[0]
