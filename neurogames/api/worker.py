"""One run of a comparison, in its own process: `python -m neurogames.api.worker SETTINGS.yaml FOLDER [CODE]`."""

import os
import sys
import threading
from pathlib import Path

from neurogames import backend, own_code
from neurogames.api.evolving import evolve
from neurogames.api.observer import Observer
from neurogames.api.runs import Run
from neurogames.errors import UserError
from neurogames.records.folder import is_run
from neurogames.training.processes import CORE_VARIABLE


class _UntilInputCloses(Observer):
    def __init__(self) -> None:
        self._listener = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
        self._listener.start()

    def progress(self, spent: float) -> bool:
        return self._listener.is_alive()


def start_or_resume(settings: str | Path, folder: str | Path, observer: Observer) -> Run:
    return evolve(observer=observer, **({"resume": folder} if is_run(folder) else {"config": settings, "out": folder}))


def main(settings: str, folder: str, *code: str) -> None:
    if CORE_VARIABLE in os.environ and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {int(os.environ[CORE_VARIABLE])})
    backend.configure()
    try:
        for name in code:
            own_code.admit(name)
        start_or_resume(settings, folder, _UntilInputCloses())
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
