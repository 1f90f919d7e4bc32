"""`compare`: runs methods over several seeds, or takes runs that exist, and writes up the result."""

import json
import os
import re
import sys
import warnings
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from neurogames.api.config import Layer, flatten, with_file
from neurogames.api.plan import (
    OWN_KEYS,
    CompareSettings,
    conditions_of_test,
    name_methods,
    plan_methods,
    random_search_for,
    with_seed,
)
from neurogames.api.runs import Run, load
from neurogames.api.yaml_files import to_yaml
from neurogames.backend import usable_cores
from neurogames.errors import Notice, UserError, quote
from neurogames.records import archive, comparison
from neurogames.records.files import exclusively, write_atomically, write_json, writing
from neurogames.records.folder import RunFolder, make_folder
from neurogames.settings import make_settings
from neurogames.textfiles import is_file, local_path
from neurogames.training.sweep import Job, run_jobs

PLAN_FILE = "plan.json"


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


def compare(*runs: str | Path | Run, observer: SweepObserver | None = None, **settings: Any) -> dict[str, Any] | None:
    """Returns the contents of `comparison.json` and its `folder`, or None if the observer stopped the comparison.

    Give run folders, or the settings of `neurogames compare`; a tuple of values sweeps a setting.
    """
    given = with_file(flatten(settings))
    own = {key: given.pop(key) for key in OWN_KEYS if key in given}
    paths = [os.fspath(run.path if isinstance(run, Run) else run) for run in runs]
    if len(paths) == 1 and is_file(Path(paths[0], PLAN_FILE)):
        own, paths = own | {"resume": paths[0]}, []
    options = make_settings(CompareSettings, own)
    if paths or options.resume:
        allowed = ("out", "target") if paths else ("resume", "workers", "target")
        if unused := [key for key in (*given, *own) if key not in allowed]:
            raise UserError(
                f"these runs are settled, so compare takes no {unused[0]}= here. "
                "For more seeds, repeat the first command with its folder as out=."
            )
    if paths:
        return _compare_existing([load(path) for path in paths], options)
    folder = local_path(options.resume) if options.resume else _prepare(given, options)
    with exclusively(_with_plan(folder)):
        plan, target = _read_plan(folder)
        options = options if options.target is not None else replace(options, target=target)
        return _sweep(folder, plan, options, observer or SweepObserver())


def _prepare(given: Layer, options: CompareSettings) -> Path:
    methods: dict[Any, Any] = plan_methods(given)
    first = next(iter(methods.values()))
    if options.random_search and all(config.optimizer.name != "random_search" for config in methods.values()):
        methods[None] = random_search_for(first)

    from neurogames.api.experiment import Experiment

    plan = []
    for number, (method, config) in enumerate(methods.items(), start=1):
        Experiment(config).start()  # Whatever would fail every run of a method is refused now.
        stem = re.sub(r"[^A-Za-z0-9_.]+", "-", method or "random_search")[:60]
        for seeded in (with_seed(config, offset) for offset in range(options.seeds)):
            plan.append(PlannedRun(method, seeded.to_dict(), f"{number}-{stem}-s{seeded.run.seed}"))
    plan.sort(key=lambda run: run.settings["seed"])

    if any(conditions_of_test(config) != conditions_of_test(first) for config in methods.values()):
        warnings.warn("these methods get different test games, so there will be no verdict.", Notice, stacklevel=3)

    if options.out and is_file(Path(options.out, PLAN_FILE)):
        folder = local_path(options.out)
        if any(run not in plan for run in _read_plan(folder)[0]):
            raise UserError(f"{folder} holds another comparison. Choose another out=, or go on with resume={folder}.")
    else:
        folder = make_folder(options.out, first.task.name, "compare")
    stored = {"format": archive.FORMAT_VERSION, "target": options.target, "runs": [asdict(run) for run in plan]}
    with exclusively(folder):
        write_json(folder / PLAN_FILE, stored)
    return folder


def _with_plan(folder: Path) -> Path:
    if not is_file(folder / PLAN_FILE):
        raise UserError(f"{quote(str(folder))} is not a comparison's folder: it has no {PLAN_FILE}.")
    return folder


def _read_plan(folder: Path) -> tuple[list[PlannedRun], float | None]:
    """The runs, and the target score."""
    try:
        stored = json.loads((folder / PLAN_FILE).read_bytes())
        plan = [PlannedRun(**run) for run in stored["runs"]]
        if not all(re.fullmatch(r"\d[\w.-]*", run.name) and run.settings["steps"] > 0 for run in plan):
            raise ValueError("it lists a run with a bad name or budget")
        return plan, stored["target"]
    except (ValueError, KeyError, TypeError) as error:
        raise archive.damaged(folder / PLAN_FILE, error) from error


def _sweep(folder: Path, plan: list[PlannedRun], options: CompareSettings, observer: SweepObserver) -> Any:
    places = {run.name: RunFolder(folder / "runs" / run.name) for run in plan}
    todo = [run for run in plan if not places[run.name].summary.exists()]
    with writing(folder):
        (folder / "jobs").mkdir(exist_ok=True)
    jobs = {}
    for run in todo:
        settings = folder / "jobs" / f"{run.name}.yaml"
        write_atomically(settings, to_yaml(run.settings))
        command = [sys.executable, "-m", "neurogames.api.worker", str(settings), str(places[run.name].path)]
        jobs[run.name] = Job(command, folder / "jobs" / f"{run.name}.log")

    def go_on(running: list[int], ended: list[int]) -> bool:
        done = len(plan) - len(todo) + len(ended)
        shares = [min(places[todo[i].name].steps_so_far() / todo[i].settings["steps"], 1) for i in running]
        return observer.progress(done, (done + sum(shares)) / len(plan))

    workers = options.workers or len(usable_cores())
    observer.started(folder, len(plan), workers)
    statuses = run_jobs(list(jobs.values()), workers, go_on)
    if len(statuses) < len(jobs):
        return None
    causes = {name: _last_line(job.log) or f"exit status {statuses[i]}" for i, (name, job) in enumerate(jobs.items())}
    members = [(run.method, Run(places[run.name]), f"runs/{run.name}", causes.get(run.name)) for run in plan]
    return _write_up(folder, *_analyse(members, options.target))


def _last_line(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2][:300]


def _compare_existing(runs: list[Run], options: CompareSettings) -> dict[str, Any]:
    names = name_methods([run.config for run in runs])
    members = [(name, run, str(run.path), None) for name, run in zip(names, runs, strict=True)]
    result, curves = _analyse(members, options.target)
    return _write_up(make_folder(options.out, result["task"], "compare"), result, curves)


def _analyse(members: list[Any], target: float | None) -> tuple[dict[str, Any], dict[str, list[comparison.Curve]]]:
    """Each member is a method's name, a run, its path as shown, and why its worker may have failed."""
    groups: dict[Any, list[comparison.Record]] = {method: [] for method, *_ in members}
    failures = []
    for method, run, shown, cause in members:
        try:
            if (summary := run.summary) is None or not (rows := run.metrics):
                raise UserError(cause or "it has not ended")
            if any(other.summary["seed"] == summary["seed"] for other in groups[method]):
                raise UserError("it repeats the method and seed of another run")
            budget = run.config.run.steps if summary.get("solved") else None
            groups[method].append(comparison.Record(shown, conditions_of_test(run.config), budget, summary, rows))
        except UserError as error:
            failures.append({"run": shown, "cause": str(error)})
    floor = groups.pop(None, [])
    methods = {name: records for name, records in groups.items() if records}
    if not methods:
        raise UserError("no run has a result. {run}: {cause}".format(**failures[0]))
    drawn = [*methods.values(), *filter(None, [floor])]
    curves = {along: [comparison.curve(records, along) for records in drawn] for along in ("steps", "seconds")}
    return comparison.analyse(methods, floor, target) | {"failures": failures}, curves


def _write_up(folder: Path, result: dict[str, Any], curves: dict[str, list[comparison.Curve]]) -> dict[str, Any]:
    from neurogames.viz import comparison as formats

    write_json(folder / "comparison.json", result)
    figure = formats.comparison_figure(result, curves)
    write_atomically(folder / "comparison.png", figure)
    write_atomically(folder / "comparison.md", formats.comparison_markdown(result))
    write_atomically(folder / "comparison.csv", formats.comparison_csv(result))
    write_atomically(folder / "comparison.html", formats.comparison_page(result, figure))
    return result | {"folder": str(folder)}
