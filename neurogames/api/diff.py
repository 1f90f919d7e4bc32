"""`diff`: what sets two fuzzy controllers, or two utility AIs, apart."""

from pathlib import Path
from typing import Any

from neurogames.config.overrides import FlatConfig
from neurogames.config.player_names import player_text
from neurogames.config.resolve import resolve
from neurogames.encodings.contract import SeatIO
from neurogames.encodings.rulebooks import Rulebook
from neurogames.errors import UserError, quote, unknown
from neurogames.experiment import pretrained
from neurogames.experiment.eval_task import split_settings, with_own_task
from neurogames.experiment.players import make_player
from neurogames.experiment.run import Run, load
from neurogames.records.folder import is_run
from neurogames.registry import ENCODINGS

_ENCODINGS = {".yaml": "fuzzy", ".yml": "fuzzy", ".xml": "utility"}


def diff(before: str | Path | Run, after: str | Path | Run | None = None, /, **settings: Any) -> list[str]:
    """Returns the changes in plain language. Each side is a run or a file; files alone need `task`.

    One run is set beside the file that it started from, and one file beside the one that comes with the task.
    """
    flat, own = split_settings(settings)
    if own:
        raise unknown("setting", min(own), ["task"])
    names = [player_text(side) for side in (before, after) if side is not None]
    runs = [name for name in names if is_run(name) or pretrained.is_meant(name)]
    for name in names:
        if name not in runs and Path(name).suffix.lower() not in _ENCODINGS:
            raise UserError(f"{quote(name)} is neither a run nor a file that ends in .yaml or .xml.")
    if not runs and flat.get("task") is None:
        raise UserError("name the game that the files are for, as in task=campaign.")
    sides = [_of_run(name, flat) if name in runs else _of_file(name, with_own_task(flat, runs)) for name in names]
    if len(sides) == 1:
        start = sides[0][0] if runs else _rulebook(flat, _ENCODINGS[Path(names[0]).suffix.lower()], None)
        sides.insert(0, (start, start.text(start.initial_genome)))
    (first, old), (second, new) = sides
    if type(first) is not type(second) or (first.inputs, first.outputs) != (second.inputs, second.outputs):
        raise UserError(f"{names[0]} and {names[1]} are not rules of one kind for one game.")
    return second.changes(old, new)


def _of_run(name: str, flat: FlatConfig) -> tuple[Rulebook, str]:
    run = load(name, flat.get("task"))
    if not isinstance(run.encoding, Rulebook):
        raise UserError(f"{name} has no rules to read: diff is for the encodings fuzzy and utility.")
    return run.encoding, run.encoding.text(run.champion)


def _of_file(name: str, flat: FlatConfig) -> tuple[Rulebook, str]:
    rulebook = _rulebook(flat, _ENCODINGS[Path(name).suffix.lower()], name)
    return rulebook, rulebook.text(rulebook.initial_genome)


def _rulebook(flat: FlatConfig, encoding: str, file: str | None) -> Rulebook:
    task = resolve(flat).task.settings.build(make_player)
    return ENCODINGS.load(encoding)(file).build(SeatIO.of(task.sim, task.seat_index))
