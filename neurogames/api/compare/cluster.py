"""A comparison's runs on a Dask cluster. No file system is shared: a run's folder travels there and back.

A run is done in slices, so that a worker that dies takes only a few minutes' work with it.
"""

import re
import tempfile
import time
import uuid
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from neurogames.api.compare import worker
from neurogames.api.compare.plan import GoOn, PlannedRun
from neurogames.api.compare.processes import last_line, run_jobs
from neurogames.api.evolve import prepare
from neurogames.errors import Notice, UserError, needs_extra, quote
from neurogames.records import bundle
from neurogames.records.files import write_atomically
from neurogames.records.folder import RunFolder, is_run
from neurogames.user_code import names as code_names
from neurogames.version import __version__

SLICE_SECONDS = 300
_CONNECT_SECONDS, _STOP_SECONDS = 10, 60
_POLL_SECONDS = 0.2


class Order(NamedTuple):
    run: bytes
    code: list[tuple[str, bytes | None]]  # each name, with the content of its file
    seconds: float
    stop: str  # the name of the event that the caller sets to stop
    version: str


class Delivery(NamedTuple):
    run: bytes
    log: bytes
    failure: str | None


def check_address(scheduler: str) -> None:
    address = re.fullmatch(r"(tcp|tls)://[\w.:\[\]-]+:(\d{1,5})", scheduler, re.ASCII)
    if not address or not 0 < int(address[2]) < 2**16:
        raise UserError(f"scheduler is written tcp://HOST:PORT, as in tcp://10.0.0.1:8786, not {quote(scheduler)}.")


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    check_address(scheduler)
    with needs_extra("cluster"):
        from distributed import Client
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise UserError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # What is scattered instead dies with a worker.
        yield client


def threads(client: Any) -> int:
    if not (count := sum(client.nthreads().values())):
        warnings.warn("the cluster has no worker yet. The runs start when one comes.", Notice, stacklevel=2)
    return count


def on_cluster(client: Any, folder: Path, todo: list[PlannedRun], go_on: GoOn, most: int) -> dict[str, str] | None:
    """Runs the jobs on a Dask cluster, and returns why each may have failed, or None if `go_on` stopped them.

    At most `most` are under way.
    """
    from distributed import Event

    stop = Event(f"neurogames-stop-{uuid.uuid4().hex}", client)
    waiting = deque(todo)
    causes: dict[str, str] = {}
    away: dict[Any, PlannedRun] = {}
    deadline = None
    while away or (waiting and deadline is None):
        if deadline is None and not go_on([run.share(folder) for run in (*away.values(), *waiting)], len(causes)):
            stop.set()
            deadline = time.monotonic() + _STOP_SECONDS
        if deadline is not None and time.monotonic() > deadline:
            break
        if client.status != "running":
            raise UserError(f"the scheduler has gone. What came back is saved: go on with resume={folder}.")
        if waiting and len(away) < most and deadline is None:
            run = waiting.popleft()
            try:
                away[client.submit(do_slice, _order(run, folder, stop.name), pure=False)] = run
            except UserError as error:
                causes[run.name] = str(error)
        else:
            time.sleep(_POLL_SECONDS)
        for future in [future for future in away if future.done()]:
            run = away.pop(future)
            if (failure := _take_back(future, run, folder)) or run.place(folder).summary.exists():
                causes[run.name] = failure or ""
            else:
                waiting.appendleft(run)
    if len(causes) < len(todo):
        return None
    go_on([], len(causes))
    return causes


def _order(run: PlannedRun, folder: Path, stop: str) -> Order:
    place = run.place(folder)
    if not is_run(place.path):
        prepare(config=run.job_file(folder, "yaml"), out=place.path)
    files = {name: code_names.file_of(name) for name in run.code() or ()}
    code = [(code_names.short(name), file.read_bytes() if file else None) for name, file in files.items()]
    return Order(bundle.pack(place), code, SLICE_SECONDS, stop, __version__)


def _take_back(future: Any, run: PlannedRun, folder: Path) -> str | None:
    try:
        delivery = future.result()
    except Exception as error:  # Whatever a worker raised, or Dask's word that the run kills its workers.
        return f"{type(error).__name__}: {error}"[:300]
    write_atomically(run.job_file(folder, "log"), delivery.log)
    bundle.unpack(delivery.run, run.place(folder))
    return delivery.failure


def do_slice(order: Order) -> Delivery:
    """Resumes a run on a worker, in a process of its own, until the run or its time slice ends."""
    from distributed import Event, get_worker

    if order.version != __version__:
        raise UserError(f"a worker has neurogames {__version__}, and the caller {order.version}.")
    stop, end = Event(order.stop), time.monotonic() + order.seconds
    if stop.is_set():
        return Delivery(order.run, b"", None)
    task = get_worker().state.tasks[get_worker().get_current_task()]

    def go_on(running: list[int], ended: list[int]) -> bool:
        if task.state == "cancelled":  # Dask leaves the thread of such a task running.
            raise UserError("the comparison has ended.")
        return not running or (time.monotonic() < end and not stop.is_set())

    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch:
        place, log = RunFolder(Path(scratch, "run")), Path(scratch, "log")
        bundle.unpack(order.run, place)
        code = [_placed(name, content, Path(scratch, str(index))) for index, (name, content) in enumerate(order.code)]
        status = run_jobs([worker.job(place.config, place.path, code, log)], 1, go_on)[0]
        return Delivery(bundle.pack(place), log.read_bytes(), last_line(log, status) if status else None)


def _placed(name: str, content: bytes | None, folder: Path) -> str:
    """Returns the name of the user's code on this machine."""
    if content is None:
        return name
    folder.mkdir()
    (folder / name.rpartition(":")[0]).write_bytes(content)
    return str(folder / name)
