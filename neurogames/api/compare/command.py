"""`compare`: runs methods over several seeds, or takes runs that exist, and writes up the result."""

import os
import re
import warnings
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

from neurogames.api.compare import cluster
from neurogames.api.compare.grid import (
    OWN_KEYS,
    CompareSettings,
    conditions_of_test,
    method_settings,
    name_methods,
    plan_methods,
    random_search_for,
    with_seed,
)
from neurogames.api.compare.plan import PLAN_FILE, PlannedRun, read_plan, with_plan
from neurogames.api.compare.schedule import carry_out
from neurogames.config.given_code import without_repeated_code
from neurogames.config.overrides import FlatConfig, as_given, with_file
from neurogames.errors import Notice, UserError
from neurogames.experiment.observer import Observer
from neurogames.experiment.run import Run, load
from neurogames.files.text import is_file, local_path
from neurogames.records import archive, comparison
from neurogames.records.files import exclusively, write_atomically
from neurogames.records.folder import make_folder
from neurogames.records.json_text import with_nulls, write_json
from neurogames.settings import make_settings


class Comparison(dict[str, Any]):
    """The contents of `comparison.json`, and its `folder`. A notebook shows it as its verdicts and its figure."""

    def _repr_html_(self) -> str:
        from neurogames.viz.notebook import comparison_html

        figure = Path(self["folder"], "comparison.png")
        return comparison_html(self, figure.read_bytes() if figure.exists() else None)


def compare(*runs: str | Path | Run, observer: Observer | None = None, **settings: Any) -> dict[str, Any] | None:
    """Trains several methods on several seeds, or takes finished runs, and compares them.

    Args:
        runs: Finished runs to compare, in place of training.
        observer: Follows the comparison, and may stop it.
        settings: Those of `neurogames compare`. A tuple of values sweeps a setting.

    Returns:
        The contents of `comparison.json` and its `folder`, or None if the observer stopped the comparison.
    """
    given = with_file(as_given(settings))
    own = {key: given.pop(key) for key in OWN_KEYS if key in given}
    paths = [os.fspath(run) for run in runs]
    if len(paths) == 1 and is_file(Path(paths[0], PLAN_FILE)):
        own, paths = own | {"resume": paths[0]}, []
    options = make_settings(CompareSettings, own)
    if paths or options.resume:
        allowed = ("out", "target") if paths else ("resume", "workers", "scheduler", "target")
        if unused := [key for key in (*without_repeated_code(given), *own) if key not in allowed]:
            raise UserError(
                f"these runs are settled, so compare takes no {unused[0]}= here. "
                "For more seeds, repeat the first command with its folder as out=."
            )
    if paths:
        return _compare_existing([load(path) for path in paths], options)
    with cluster.connected(options.scheduler) if options.scheduler else nullcontext() as client:
        folder = local_path(options.resume) if options.resume else _prepare(given, options)
        return _run_to_the_end(folder, options, client, observer or Observer())


def _run_to_the_end(folder: Path, options: CompareSettings, client: Any, observer: Observer) -> dict[str, Any] | None:
    with exclusively(with_plan(folder)):
        plan, target = read_plan(folder)
        causes = carry_out(folder, plan, options.workers, client, observer)
        if causes is None:
            return None
        members = [(run.method, Run(run.place(folder)), f"runs/{run.name}", causes.get(run.name)) for run in plan]
        return _write_up(folder, *_analyse(members, target if options.target is None else options.target))


def _prepare(given: FlatConfig, options: CompareSettings) -> Path:
    methods: dict[Any, Any] = plan_methods(given)
    first = next(iter(methods.values()))
    if options.random_search and all(config.optimizer.name != "random_search" for config in methods.values()):
        methods[None] = random_search_for(first)

    from neurogames.experiment.build import Experiment
    from neurogames.runtime.devices import on_cpu

    plan = []
    for number, (method, config) in enumerate(methods.items(), start=1):
        with on_cpu():  # The accelerators' memory is for the workers.
            Experiment(config).start()  # Whatever would fail every run of a method is refused now.
        stem = re.sub(r"[^A-Za-z0-9_.]+", "-", method or "random_search")[:60]
        for seeded in (with_seed(config, offset) for offset in range(options.seeds)):
            plan.append(PlannedRun(method, seeded.to_dict(), f"{number}-{stem}-s{seeded.run.seed}"))
    plan.sort(key=lambda run: run.settings["seed"])

    if any(conditions_of_test(config) != conditions_of_test(first) for config in methods.values()):
        warnings.warn("these methods get different test games, so there will be no verdict.", Notice, stacklevel=3)

    if options.out and is_file(Path(options.out, PLAN_FILE)):
        folder = local_path(options.out)
        if not all(any(run.extends(earlier) for run in plan) for earlier in read_plan(folder)[0]):
            raise UserError(f"{folder} holds another comparison. Choose another out=, or go on with resume={folder}.")
    else:
        folder = make_folder(options.out, first.task.name, "compare")
    stored = {"format": archive.FORMAT_VERSION, "target": options.target, "runs": [asdict(run) for run in plan]}
    with exclusively(folder):
        write_json(folder / PLAN_FILE, stored)
    return folder


def _compare_existing(runs: list[Run], options: CompareSettings) -> dict[str, Any]:
    names = name_methods([run.config for run in runs])
    members = [(name, run, str(run.path), None) for name, run in zip(names, runs, strict=True)]
    result, curves = _analyse(members, options.target)
    return _write_up(make_folder(options.out, result["task"], "compare"), result, curves)


def _analyse(members: list[Any], target: float | None) -> tuple[dict[str, Any], dict[str, list[comparison.Curve]]]:
    """Compares the runs.

    Each member is a method's name, a run, its path as shown, and why its worker may have failed.
    """
    groups: dict[Any, list[comparison.Record]] = {method: [] for method, *_ in members}
    failures, unscored = [], 0
    for method, run, shown, cause in members:
        try:
            if (summary := run.summary) is None:
                raise UserError(cause or "it has not ended")
            if summary["score"] is None:
                unscored += method is not None
                raise UserError("its test score is not finite")
            if not (rows := run.metrics):
                raise UserError(f"its {run.folder.metrics.name} is missing or empty, so it has no curve")
            if any(other.summary["seed"] == summary["seed"] for other in groups[method]):
                raise UserError("it repeats the method and seed of another run")
            budget = run.config.run.steps if summary.get("solved") else None
            validation = run.stored_champion["validation"] if run.folder.champion.exists() else None
            origin = run.fingerprints, run.config.run.init, method_settings(run.config), validation
            groups[method].append(
                comparison.Record(shown, conditions_of_test(run.config), budget, summary, rows, *origin)
            )
        except UserError as error:
            failures.append({"run": shown, "cause": str(error)})
    floor = groups.pop(None, [])
    methods = {name: records for name, records in groups.items() if records}
    if not methods:
        raise UserError("no run has a result. {run}: {cause}".format(**failures[0]))
    drawn = [*methods.values(), *filter(None, [floor])]
    curves = {along: [comparison.curve(records, along) for records in drawn] for along in ("steps", "seconds")}
    return with_nulls(comparison.analyse(methods, floor, target, unscored)) | {"failures": failures}, curves


def _write_up(folder: Path, result: dict[str, Any], curves: dict[str, list[comparison.Curve]]) -> dict[str, Any]:
    from neurogames.viz import comparison as formats

    write_json(folder / "comparison.json", result)
    figure = formats.comparison_figure(result, curves)
    write_atomically(folder / "comparison.png", figure)
    write_atomically(folder / "comparison.md", formats.comparison_markdown(result))
    write_atomically(folder / "comparison.csv", formats.comparison_csv(result))
    write_atomically(folder / "comparison.html", formats.comparison_page(result, figure))
    return Comparison(result, folder=str(folder))
