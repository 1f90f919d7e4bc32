"""Runs many jobs in worker processes, one a core. A job that fails takes no other with it.

No worker outlives its sweep. The sweep kills those that it leaves, and a worker that finds its sweep gone kills itself.
Nothing is said through a pipe: on Windows, a thread that waits on standard input blocks the loading of SciPy.
"""

import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from neurogames.records.files import writing
from neurogames.runtime.worker_process import die_with, kill_family
from neurogames.runtime.xla import DEVICES_VARIABLE, GPUS_VARIABLE, PREALLOCATION_VARIABLE, allowed_cores

_CORE_VARIABLE, _SWEEP_VARIABLE, _PERMIT_VARIABLE = "NEUROGAMES_CORE", "NEUROGAMES_SWEEP", "NEUROGAMES_PERMIT"
_POLL_SECONDS = 0.2
_GRACE_SECONDS = 10
"""How long workers get to save when their sweep ends with an exception."""
_LAUNCHER = (
    "import importlib, os, sys; "
    "sys.path[:] = sys.argv[1].split(os.pathsep); "
    "importlib.import_module(sys.argv[2]).main(*sys.argv[3:])"
)
"""A worker imports what its sweep would. `python -m` would put the user's folder first, and so their neat.py."""
_OUT_OF_REACH_OF_CTRL_C: dict[str, Any] = {
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    "start_new_session": True,
}
"""The first is for Windows, and the second for other systems."""


class Job(NamedTuple):
    """A call of a module's `main`, which must first call `join_sweep`."""

    module: str
    arguments: list[str]
    log: Path

    @property
    def permit(self) -> Path:
        """The worker goes on while this file exists. A file can be deleted even when the disk is full."""
        return self.log.with_suffix(".running")


@dataclass(eq=False)
class _Worker:
    job: Job
    process: "subprocess.Popen[bytes]"

    @classmethod
    def start(cls, job: Job, hardware: Mapping[str, str]) -> Self:
        environment = {PREALLOCATION_VARIABLE: "false", **os.environ, **hardware}
        environment |= {_SWEEP_VARIABLE: str(os.getpid()), _PERMIT_VARIABLE: str(job.permit.absolute())}
        import_path = os.pathsep.join([*map(str, sys.path), os.curdir])
        command = [sys.executable, "-P", "-c", _LAUNCHER, import_path, job.module, *job.arguments]
        with writing(job.log), job.log.open("wb") as log:
            job.permit.touch()
            options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, "env": environment}
            return cls(job, subprocess.Popen(command, **options, **_OUT_OF_REACH_OF_CTRL_C))

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def ask_to_stop(self) -> None:
        self.job.permit.unlink(missing_ok=True)

    def end(self) -> int:
        """Kills the worker if it still runs, and returns its exit status."""
        if not self.has_ended():
            kill_family(self.process.pid)
        self.ask_to_stop()
        _workers.discard(self)
        return self.process.wait()


_workers: set[_Worker] = set()
"""Those of all the sweeps in this process."""


def shares_of_hardware(workers: int, cores: Sequence[int], gpus: Sequence[str]) -> list[dict[str, str]]:
    """Returns each worker's environment variables.

    Without GPUs a worker has one core. With them it has one GPU, and its part of the cores for games on the CPU.
    """
    if gpus:
        own_cores = str(max(len(cores) // workers, 1))
        return [{GPUS_VARIABLE: gpus[slot % len(gpus)], DEVICES_VARIABLE: own_cores} for slot in range(workers)]
    if workers == len(cores):
        return [{DEVICES_VARIABLE: "1", _CORE_VARIABLE: str(core)} for core in cores]
    return [{DEVICES_VARIABLE: "1"}] * workers


def run_jobs(
    jobs: Sequence[Job], workers: int, go_on: Callable[[list[int], list[int]], bool], gpus: Sequence[str] = ()
) -> dict[int, int]:
    """Runs the jobs, and returns the exit status of each that was started, by its index.

    `go_on` is asked several times a second, with the jobs that are running and those that have ended. Once it says no,
    the workers save and end. It is still called while they do, so that it can raise to give up on them.
    """
    hardware = shares_of_hardware(workers, allowed_cores(), gpus)
    waiting = deque(range(len(jobs)))
    running: dict[int, tuple[int, _Worker]] = {}
    statuses: dict[int, int] = {}
    try:
        while True:
            if not go_on([index for index, _ in running.values()], list(statuses)):
                waiting.clear()
                for _, worker in running.values():
                    worker.ask_to_stop()
            if not waiting and not running:
                return statuses
            for slot in range(workers):
                if slot not in running and waiting:
                    index = waiting.popleft()
                    running[slot] = index, _Worker.start(jobs[index], hardware[slot])
                    _workers.add(running[slot][1])
            time.sleep(_POLL_SECONDS)
            for slot, (index, worker) in list(running.items()):
                if worker.has_ended():
                    statuses[index] = running.pop(slot)[1].end()
    finally:
        _dismiss([worker for _, worker in running.values()])


def _dismiss(workers: list[_Worker]) -> None:
    deadline = time.monotonic() + _GRACE_SECONDS
    try:
        for worker in workers:
            worker.ask_to_stop()
        while time.monotonic() < deadline and not all(worker.has_ended() for worker in workers):
            time.sleep(_POLL_SECONDS)
    finally:
        for worker in workers:
            worker.end()


def kill_workers() -> None:
    """Kills the workers of a process that is about to exit without unwinding. Each run keeps its last checkpoint."""
    for worker in list(_workers):
        worker.end()


def last_line(log: Path, status: int) -> str:
    """Returns why a job ended."""
    return log.read_text("utf-8", errors="replace").strip().rpartition("\n")[2][:300] or f"exit status {status}"


def join_sweep() -> Callable[[], bool]:
    """Pins a worker to its core and ties its life to the sweep's. Returns a test of whether it should go on."""
    if _CORE_VARIABLE in os.environ and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {int(os.environ.pop(_CORE_VARIABLE))})
    die_with(int(os.environ.pop(_SWEEP_VARIABLE)))
    return Path(os.environ.pop(_PERMIT_VARIABLE)).exists
