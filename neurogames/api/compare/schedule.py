"""Carries out a comparison's runs: in worker processes, on a cluster, or in this process."""

from pathlib import Path
from typing import Any

from neurogames.api.compare import cluster, worker
from neurogames.api.compare.plan import GoOn, PlannedRun
from neurogames.api.compare.processes import Job, last_line, run_jobs
from neurogames.errors import UserError
from neurogames.experiment.observer import Observer, goes_on
from neurogames.files.yaml import to_stored_yaml
from neurogames.records.archive import FORMAT_VERSION
from neurogames.records.files import write_atomically, writing
from neurogames.runtime.xla import usable_cores


def carry_out(
    folder: Path, plan: list[PlannedRun], workers: int | None, client: Any, observer: Observer
) -> dict[str, str] | None:
    """Does the runs that have not ended. Returns why each may have failed, or None if the observer stopped them.

    `client` is that of a Dask cluster, or None.
    """
    from neurogames.runtime import devices

    gpus = devices.gpus() if client is None else []
    todo = [run for run in plan if not run.place(folder).summary.exists()]
    is_local = any(run.code() is None for run in todo)
    with writing(folder):
        (folder / "jobs").mkdir(exist_ok=True)
    for run in todo:
        write_atomically(run.job_file(folder, "yaml"), to_stored_yaml(run.settings, FORMAT_VERSION))

    if client is None:
        at_once = 1 if is_local else workers or len(gpus) or len(usable_cores())
    elif is_local:
        raise UserError("what exists only in this Python process cannot go to a cluster. Put it in a FILE.py.")
    else:
        at_once = min(cluster.threads(client), workers or len(plan))
    observer.started(folder)
    observer.runs(len(plan) - len(todo), len(plan), at_once)

    def go_on(shares: list[float], ended: int) -> bool:
        done = len(plan) - len(todo) + ended
        observer.runs(done, len(plan), at_once)
        return goes_on(observer, (done + sum(min(share, 1) for share in shares)) / len(plan))

    if client is not None:
        return cluster.on_cluster(client, folder, todo, go_on, workers or len(plan))
    return _in_this_process(folder, todo, go_on) if is_local else _in_workers(folder, todo, go_on, at_once, gpus)


def _in_workers(
    folder: Path, todo: list[PlannedRun], go_on: GoOn, workers: int, gpus: list[str]
) -> dict[str, str] | None:
    def job(run: PlannedRun) -> Job:
        settings, log = run.job_file(folder, "yaml"), run.job_file(folder, "log")
        return worker.job(settings, run.place(folder).path, run.code() or [], log)

    stopped = False

    def ask(running: list[int], ended: list[int]) -> bool:
        nonlocal stopped
        if not stopped:
            shares = [todo[index].share(folder) for index in running]
            stopped = not go_on(shares, len(ended)) and len(ended) < len(todo)
        return not stopped

    jobs = list(map(job, todo))
    statuses = run_jobs(jobs, workers, ask, gpus)
    return None if stopped else {todo[i].name: last_line(jobs[i].log, status) for i, status in statuses.items()}


def _in_this_process(folder: Path, todo: list[PlannedRun], go_on: GoOn) -> dict[str, str] | None:
    causes: dict[str, str] = {}

    class Relay(Observer):
        def progress(self, spent: float) -> bool:
            return go_on([spent], len(causes))

    for run in todo:
        try:
            if worker.start_or_resume(run.job_file(folder, "yaml"), run.place(folder).path, Relay()).summary is None:
                return None
            causes[run.name] = ""
        except UserError as error:
            causes[run.name] = str(error)
    go_on([], len(causes))
    return causes
