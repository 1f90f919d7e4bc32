"""Runs many jobs in worker processes, one a core. A job that fails takes no other with it."""

import os
import subprocess
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from neurogames.backend import DEVICES_VARIABLE, usable_cores

CORE_VARIABLE = "NEUROGAMES_CORE"
_POLL_SECONDS = 0.2


class Job(NamedTuple):
    """A worker must save and end when its standard input closes, so that none outlives its sweep."""

    command: list[str]
    log: Path


def run_jobs(jobs: Sequence[Job], workers: int, go_on: Callable[[list[int], list[int]], bool]) -> dict[int, int]:
    """The exit status of each job that was started, by its index.

    `go_on` is asked several times a second, with the jobs that are running and those that have ended.
    """
    cores = usable_cores()
    waiting = deque(range(len(jobs)))
    running: dict[int, tuple[int, subprocess.Popen[bytes]]] = {}
    statuses: dict[int, int] = {}
    try:
        while go_on([index for index, _ in running.values()], list(statuses)) and (waiting or running):
            for slot in range(workers):
                if slot not in running and waiting:
                    index = waiting.popleft()
                    running[slot] = index, _start(jobs[index], cores[slot] if workers == len(cores) else None)
            time.sleep(_POLL_SECONDS)
            for slot, (index, process) in list(running.items()):
                if process.poll() is not None:
                    process.communicate()
                    statuses[index] = running.pop(slot)[1].returncode
    finally:
        for _, process in running.values():
            assert process.stdin is not None
            process.stdin.close()
        statuses |= {index: process.wait() for index, process in running.values()}
    return statuses


def last_line(log: Path, status: int) -> str:
    """Why a job ended."""
    return log.read_text("utf-8", errors="replace").strip().rpartition("\n")[2][:300] or f"exit status {status}"


def _start(job: Job, core: int | None) -> "subprocess.Popen[bytes]":
    # Without this, the first worker would take most of a GPU's memory.
    environment = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", **os.environ, DEVICES_VARIABLE: "1"}
    if core is not None:
        environment[CORE_VARIABLE] = str(core)
    with job.log.open("wb") as log:
        return subprocess.Popen(
            job.command,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env=environment,
            start_new_session=True,
        )
