"""A comparison's planned runs, and the file that lists them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurogames.config.given_code import code_in
from neurogames.config.migrations import migrated
from neurogames.config.overrides import flatten
from neurogames.config.pools import listed
from neurogames.errors import UserError, quote
from neurogames.files.text import is_file
from neurogames.records import archive
from neurogames.records.folder import RunFolder
from neurogames.registry import PARTS, PLAYERS, REGISTRIES
from neurogames.settings import NONE_WORDS, as_typed
from neurogames.user_code import names as code_names

PLAN_FILE = "plan.json"
GoOn = Callable[[list[float], int], bool]
"""Is given the spent share of each run in progress, and how many have ended."""


@dataclass(frozen=True)
class PlannedRun:
    method: str | None  # None for random search
    settings: dict[str, Any]
    name: str

    def place(self, folder: Path) -> RunFolder:
        return RunFolder(folder / "runs" / self.name)

    def extends(self, earlier: "PlannedRun") -> bool:
        """Returns whether it is the same run as one of a stored plan, which is read as a stored run's settings are."""
        own, stored = flatten(self.settings), migrated(flatten(earlier.settings))
        is_alike = all(as_typed(own.get(key)) in _spellings(value) for key, value in stored.items())
        return (self.method, self.name) == (earlier.method, earlier.name) and is_alike

    def share(self, folder: Path) -> float:
        """Returns the share of its steps that the run has spent."""
        return self.place(folder).steps_so_far() / self.settings["steps"]

    def job_file(self, folder: Path, suffix: str) -> Path:
        return folder / "jobs" / f"{self.name}.{suffix}"

    def code(self) -> list[str] | None:
        """Returns the user's code that another process must be given; None if only this process can do the run."""
        flat = flatten(self.settings)
        code = {name: key for key, names in code_in(flat).items() for name in names}
        needed = {name: key for name, key in code.items() if not key.startswith("task.") or code_names.is_allowed(name)}
        names = [code_names.for_another_process(name, key) for name, key in needed.items()]
        values = (one for key, value in flat.items() if key.startswith("task.") for one in listed(value) or [value])
        players = [str(value).partition(":")[0] for value in values]
        is_local = any(REGISTRIES[part].is_local(flat[part]) for part in PARTS) or any(map(PLAYERS.is_local, players))
        return None if is_local or None in names else list(map(str, names))


def _spellings(value: Any) -> set[str]:
    """A migration gives its values as text, in which a number may lack its decimals."""
    text = as_typed(value)
    return {text, f"{text}.0", ""} if text in NONE_WORDS else {text, f"{text}.0"}


def with_plan(folder: Path) -> Path:
    if not is_file(folder / PLAN_FILE):
        raise UserError(f"{quote(str(folder))} is not a comparison's folder: it has no {PLAN_FILE}.")
    return folder


def read_plan(folder: Path) -> tuple[list[PlannedRun], float | None]:
    """Returns the runs, and the target score."""
    try:
        stored = json.loads((folder / PLAN_FILE).read_bytes())
        version = int(stored["format"])
    except (ValueError, KeyError, TypeError) as error:
        raise archive.damaged(folder / PLAN_FILE, error) from error
    archive.check_version(folder / PLAN_FILE, version)
    try:
        plan = [PlannedRun(**run) for run in stored["runs"]]
        if not all(re.fullmatch(r"\d[\w.-]*", run.name) and run.settings["steps"] > 0 for run in plan):
            raise ValueError("it lists a run with a bad name or budget")
        return plan, stored["target"]
    except (ValueError, KeyError, TypeError) as error:
        raise archive.damaged(folder / PLAN_FILE, error) from error
