"""One run of a comparison, in a process of its own."""

import sys
from collections.abc import Callable
from pathlib import Path

from neurogames.api.compare.processes import Job, join_sweep
from neurogames.api.evolve import evolve
from neurogames.errors import UserError
from neurogames.experiment.observer import Observer
from neurogames.experiment.run import Run
from neurogames.records.folder import is_run
from neurogames.runtime import xla
from neurogames.user_code import names as code_names


class _WhilePermitted(Observer):
    def __init__(self, is_permitted: Callable[[], bool]) -> None:
        self._is_permitted = is_permitted

    def progress(self, spent: float) -> bool:
        return self._is_permitted()


def job(settings: Path, folder: Path, code: list[str], log: Path) -> Job:
    """Returns the job that starts or resumes a run. `code` names the user's code that it may run."""
    return Job(__name__, [str(settings), str(folder), *code], log)


def start_or_resume(settings: str | Path, folder: str | Path, observer: Observer) -> Run:
    return evolve(observer=observer, **({"resume": folder} if is_run(folder) else {"config": settings, "out": folder}))


def main(settings: str, folder: str, *code: str) -> None:
    observer = _WhilePermitted(join_sweep())
    try:
        xla.configure()
        for name in code:
            code_names.allow(name)
        start_or_resume(settings, folder, observer)
    except UserError as error:
        sys.exit(str(error))
