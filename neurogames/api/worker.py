"""One run of a comparison, in a process of its own: `python -m neurogames.api.worker SETTINGS.yaml FOLDER`."""

import os
import sys
import threading
from typing import Any

from neurogames import backend
from neurogames.api.evolving import Observer, evolve
from neurogames.errors import UserError
from neurogames.records.folder import is_run
from neurogames.training.sweep import CORE_VARIABLE


class _UntilInputCloses(Observer):
    def __init__(self) -> None:
        self._listener = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
        self._listener.start()

    def generation(self, metrics: dict[str, Any], spent: float) -> bool:
        return self._listener.is_alive()


def main(settings: str, folder: str) -> None:
    if CORE_VARIABLE in os.environ and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {int(os.environ[CORE_VARIABLE])})
    backend.configure()
    try:
        evolve(
            _UntilInputCloses(),
            **({"resume": folder} if is_run(folder) else {"config": settings, "out": folder}),
        )
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
