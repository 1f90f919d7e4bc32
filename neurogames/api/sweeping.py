"""A comparison's planned runs, and how they are carried out."""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurogames import own_code
from neurogames.api.config import CODE_KEYS, PARTS, flatten
from neurogames.api.evolving import Observer
from neurogames.api.worker import start_or_resume
from neurogames.api.yaml_files import to_yaml
from neurogames.backend import usable_cores
from neurogames.errors import UserError, quote
from neurogames.records import archive
from neurogames.records.files import write_atomically, writing
from neurogames.records.folder import RunFolder
from neurogames.registry import PLAYERS, REGISTRIES
from neurogames.textfiles import is_file
from neurogames.training.sweep import Job, run_jobs

PLAN_FILE = "plan.json"
GoOn = Callable[[list[float], int], bool]
"""Is given the spent share of each run in progress, and how many have ended."""


class SweepObserver:
    """Hears how a comparison is going. Override what you need."""

    def started(self, path: Path, runs: int, workers: int) -> None:
        """The settings are checked and the folder exists."""

    def progress(self, ended: int, spent: float) -> bool:
        """How many runs have ended, and the share of all steps that is spent. Return False to save and stop."""
        return True


@dataclass(frozen=True)
class PlannedRun:
    method: str | None  # None for random search
    settings: dict[str, Any]
    name: str

    def place(self, folder: Path) -> RunFolder:
        return RunFolder(folder / "runs" / self.name)

    def job_file(self, folder: Path, suffix: str) -> Path:
        return folder / "jobs" / f"{self.name}.{suffix}"

    def code(self) -> list[str] | None:
        """The user's code that another process must be given; None if only this process can do the run."""
        layer = flatten(self.settings)
        names = [own_code.for_another_process(layer[key], key) for key in CODE_KEYS if own_code.is_code(layer.get(key))]
        players = [str(value).partition(":")[0] for key, value in layer.items() if key.startswith("task.")]
        is_local = any(REGISTRIES[part].is_local(layer[part]) for part in PARTS) or any(map(PLAYERS.is_local, players))
        return None if is_local or None in names else list(map(str, names))


def with_plan(folder: Path) -> Path:
    if not is_file(folder / PLAN_FILE):
        raise UserError(f"{quote(str(folder))} is not a comparison's folder: it has no {PLAN_FILE}.")
    return folder


def read_plan(folder: Path) -> tuple[list[PlannedRun], float | None]:
    """The runs, and the target score."""
    try:
        stored = json.loads((folder / PLAN_FILE).read_bytes())
        plan = [PlannedRun(**run) for run in stored["runs"]]
        if not all(re.fullmatch(r"\d[\w.-]*", run.name) and run.settings["steps"] > 0 for run in plan):
            raise ValueError("it lists a run with a bad name or budget")
        return plan, stored["target"]
    except (ValueError, KeyError, TypeError) as error:
        raise archive.damaged(folder / PLAN_FILE, error) from error


def carry_out(
    folder: Path, plan: list[PlannedRun], workers: int | None, observer: SweepObserver
) -> dict[str, str] | None:
    """Does the runs that have not ended. Returns why each may have failed, or None if the observer stopped them."""
    todo = [run for run in plan if not run.place(folder).summary.exists()]
    is_local = any(run.code() is None for run in todo)
    with writing(folder):
        (folder / "jobs").mkdir(exist_ok=True)
    for run in todo:
        write_atomically(run.job_file(folder, "yaml"), to_yaml(run.settings))

    def go_on(shares: list[float], ended: int) -> bool:
        done = len(plan) - len(todo) + ended
        return observer.progress(done, (done + sum(min(share, 1) for share in shares)) / len(plan))

    workers = 1 if is_local else workers or len(usable_cores())
    observer.started(folder, len(plan), workers)
    return _in_this_process(folder, todo, go_on) if is_local else _in_workers(folder, todo, go_on, workers)


def _in_workers(folder: Path, todo: list[PlannedRun], go_on: GoOn, workers: int) -> dict[str, str] | None:
    def job(run: PlannedRun) -> Job:
        arguments = [str(run.job_file(folder, "yaml")), str(run.place(folder).path), *(run.code() or ())]
        return Job([sys.executable, "-m", "neurogames.api.worker", *arguments], run.job_file(folder, "log"))

    def share(index: int) -> float:
        return todo[index].place(folder).steps_so_far() / todo[index].settings["steps"]

    jobs = list(map(job, todo))
    statuses = run_jobs(jobs, workers, lambda running, ended: go_on(list(map(share, running)), len(ended)))
    if len(statuses) < len(jobs):
        return None
    return {todo[i].name: _last_line(jobs[i].log) or f"exit status {status}" for i, status in statuses.items()}


def _last_line(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2][:300]


def _in_this_process(folder: Path, todo: list[PlannedRun], go_on: GoOn) -> dict[str, str] | None:
    causes: dict[str, str] = {}

    class Relay(Observer):
        def generation(self, metrics: dict[str, Any], spent: float) -> bool:
            return go_on([spent], len(causes))

    for run in todo:
        try:
            if start_or_resume(run.job_file(folder, "yaml"), run.place(folder).path, Relay()).summary is None:
                return None
            causes[run.name] = ""
        except UserError as error:
            causes[run.name] = str(error)
    go_on([], len(causes))
    return causes
