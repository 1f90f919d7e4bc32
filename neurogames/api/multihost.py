"""One run on several hosts. The first has the settings and the folder; the others resume a passing copy of it."""

import json
import re
import tempfile
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from neurogames.api.evolve import evolve, prepare
from neurogames.config.overrides import BUDGET, as_given, of_parts, with_file
from neurogames.errors import UserError, quote
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.observer import Observer, goes_on
from neurogames.experiment.run import Run, load
from neurogames.records import bundle
from neurogames.records.folder import RunFolder
from neurogames.runtime.host_links import Introduction
from neurogames.settings import setting
from neurogames.version import __version__


@dataclass(frozen=True)
class HostSettings:
    coordinator: str | None = setting(None, "HOST:PORT of the first host, for a run on several")
    hosts: int = setting(1, "how many hosts share the run", low=1, high=4096)
    host: int = setting(0, "which of them this is, from 0", low=0)

    def __post_init__(self) -> None:
        if (self.coordinator is None) != (self.hosts == 1):
            raise UserError("a run on several hosts needs both coordinator=HOST:PORT and hosts=, of at least 2.")
        if self.host >= self.hosts:
            raise UserError(f"host counts from 0, so with hosts={self.hosts} it must be below {self.hosts}.")
        address = re.fullmatch(r"[\w.:\[\]-]+:(\d{1,5})", self.coordinator or "", re.ASCII)
        if self.coordinator and not (address and 0 < int(address[1]) < 2**16):
            raise UserError(f"coordinator is written HOST:PORT, as in 10.0.0.1:5000, not {quote(self.coordinator)}.")


HOST_KEYS = tuple(field.name for field in fields(HostSettings))


def lead(place: HostSettings, observer: Observer, settings: dict[str, Any]) -> Run:
    from neurogames.runtime import distributed

    with _connected(place, observer):
        given = with_file(as_given(settings))
        _check_shareable(load(given["resume"]).settings if "resume" in given else given)
        changes = given if "resume" in given else {"resume": prepare(**settings).path}
        distributed.announced(json.dumps({key: changes[key] for key in BUDGET if key in changes}).encode())
        distributed.announced(bundle.pack(load(changes["resume"]).folder))
        with distributed.sharing():
            return evolve(observer=observer, **changes)


def follow(place: HostSettings, observer: Observer, settings: dict[str, Any]) -> bool:
    """Plays this host's share of another host's run, and returns whether the run has ended.

    Of this host's own settings, only the code that they name counts.
    """
    from neurogames.runtime import distributed

    as_given(settings)
    with _connected(place, observer), tempfile.TemporaryDirectory(prefix="neurogames-") as copy:
        budget = json.loads(distributed.announced(b""))
        bundle.unpack(distributed.announced(b""), RunFolder(Path(copy)))
        with distributed.sharing():
            return evolve(observer=observer, resume=copy, plots=False, **budget).summary is not None


def _connected(place: HostSettings, observer: Observer) -> AbstractContextManager[None]:
    from neurogames.runtime import distributed

    def go_on() -> None:
        if not goes_on(observer, 0):
            raise KeyboardInterrupt  # No run has begun, so there is none to save and return.

    own = Introduction(place.host, place.hosts, __version__)
    return distributed.connected(str(place.coordinator), own, go_on)


def _check_shareable(settings: dict[str, Any]) -> None:
    from neurogames.sims.python_env import PythonEnv

    task = of_parts(settings, "task")
    if "task" in task and isinstance(task_from(task).sim, PythonEnv):
        raise UserError(f"{task['task']} runs in Python, so hosts cannot share its games. Try compare scheduler=.")
