"""The worker processes of a game that runs in Python: a pool of loky's, with one worker for each core.

A worker gets its own copy of the user's code. Where that copy would not be the same game, the work stays here.
"""

import atexit
import os
import pickle
import re
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cloudpickle
import jax
import loky

from neurogames.errors import Notice, UserError
from neurogames.runtime import signals, worker_process
from neurogames.runtime.xla import DEVICES_VARIABLE
from neurogames.sims.python_env import PythonEnv
from neurogames.user_code.errors import is_users_file, wrap_errors
from neurogames.user_code.fingerprints import Fingerprint, differences, in_words, without_state
from neurogames.user_code.importing import import_file, imported_files

T = TypeVar("T")

_ENVIRONMENT = {
    DEVICES_VARIABLE: "1",
    "JAX_PLATFORMS": "cpu",
    "JAX_ENABLE_COMPILATION_CACHE": "false",
    "PYTHONSAFEPATH": "1",  # Or a file of the user's, such as random.py, would stand in for a library's.
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}


class _Parcel(NamedTuple):
    """Objects on their way to a worker, with the user's files that it must import before it can unpack them."""

    content: bytes
    files: tuple[Path, ...]

    @classmethod
    def of(cls, objects: Any) -> "_Parcel":
        with wrap_errors("sending it to another process"):
            content = cloudpickle.dumps(objects)
        return cls(content, tuple(path for path, own in imported_files().items() if own.__name__.encode() in content))


class Workers:
    """Shares jobs among `count` processes. With one, they are done in this process.

    `scope` makes the context in which a worker does all its jobs.
    """

    def __init__(self, game: PythonEnv, count: int, scope: Callable[[], AbstractContextManager[None]]) -> None:
        self._game, self.count, self._scope = game, count, scope
        self._pool: Any = None
        self._last_words: tempfile.TemporaryDirectory[str] | None = None

    def map(self, function: Callable[..., T], common: tuple[Any, ...], jobs: Sequence[tuple[Any, ...]]) -> list[T]:
        """Returns `function(*common, *job)` for each job."""
        if self.count > 1 and (parcel := self._parcel(common)):
            results, changes = zip(*self._results([(_work, function, parcel, job) for job in jobs]), strict=True)
            if not any(changes):
                return list(results)
            self._stay_here(_unseen(max(changes, key=len)))
        return [function(*common, *job) for job in jobs]

    def _rules(self) -> Fingerprint:
        """Returns the game's fingerprint, without what the games so far have changed."""
        return without_state(self._game.first_fingerprint, self._game.fingerprint())

    def _stay_here(self, reason: str) -> None:
        warnings.warn(f"{self._game.name} uses one core: {reason.rstrip('.')}.", Notice, stacklevel=2)
        self.close()
        self.count = 1

    def _parcel(self, common: tuple[Any, ...]) -> _Parcel | None:
        """Returns what the workers need, and starts them if they do not run yet. None if they cannot be used."""
        try:
            parcel = _Parcel.of((self._game, common))
            if self._pool is None:
                if self._game.is_in_memory and (state := _state_in(self._rules()) or self._game.generators_held()):
                    raise UserError(_unseen(state))
                self._start()
                (theirs,) = self._results([(_fingerprint, _Parcel.of(self._game))])
                if changed := differences([self._rules(), theirs]):
                    raise UserError(f"another process would have another {in_words(changed)}")
            return parcel
        except UserError as error:
            self._stay_here(str(error))
            return None

    def _start(self) -> None:
        self._last_words = tempfile.TemporaryDirectory(prefix="neurogames-workers-", ignore_cleanup_errors=True)
        arguments = os.getpid(), Path(self._last_words.name), self._game.timeout, self._scope
        self._pool = loky.ProcessPoolExecutor(self.count, initializer=_set_up, initargs=arguments, env=_ENVIRONMENT)

    def _results(self, calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        try:
            with signals.held():  # A worker inherits this, and so outlives a Ctrl-C that comes while it starts.
                futures = [self._pool.submit(*call) for call in calls]
            return [future.result() for future in futures]
        except BaseException as error:
            failure = self._failure(error) if isinstance(error, loky.BrokenProcessPool) else None
            self.close(at_once=True)
            if failure:
                raise failure from error
            raise

    def _failure(self, error: Exception) -> UserError:
        """Returns the error for a worker that has gone, from the stack that it left."""
        assert self._last_words is not None
        stack = "".join(file.read_text("utf-8", "replace") for file in sorted(Path(self._last_words.name).iterdir()))
        lines = [found for found in re.findall(r'File "(.+)", line (\d+)', stack) if is_users_file(found[0])]
        place = f" at line {lines[0][1]} of {Path(lines[0][0]).name}" if lines else ""
        if stack.startswith("Timeout"):
            return UserError(
                f"a call of {self._game.name} hung{place}: it took over {self._game.timeout:g} seconds. "
                "Give every game an end, or raise task.timeout."
            )
        codes = re.search(r"exit codes of the workers are \{(.+)\}", str(error))
        advice = "" if place else " A crash in compiled code, a call of exit or a lack of memory does that."
        return UserError(
            f"a process that played {self._game.name} died{place}{f', with {codes[1]}' if codes else ''}.{advice}"
        )

    def close(self, at_once: bool = False) -> None:
        """Ends the workers. Unless that is `at_once`, each first closes its environments."""
        pool, folder, self._pool, self._last_words = self._pool, self._last_words, None, None
        if pool and folder:
            with folder:
                pool.shutdown(kill_workers=at_once)


def _state_in(fingerprint: Fingerprint) -> list[str]:
    return [part for parts in fingerprint.values() for part, digest in parts.items() if digest is None]


def _unseen(state: list[str]) -> str:
    return f"it changes {in_words(state)}, which the caller would not see in other processes"


# What follows runs in the workers.


def _set_up(parent: int, folder: Path, timeout: float, scope: Callable[[], AbstractContextManager[None]]) -> None:
    for_life = ExitStack()
    for_life.enter_context(signals.handled(lambda number: None))  # The parent decides when to stop.
    signals.release()
    for_life.enter_context(scope())
    worker_process.die_with(parent)
    worker_process.leave_last_words_in(folder, timeout)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    atexit.register(for_life.close)
    atexit.register(worker_process.still_alive)  # It runs first, so that no `close` can hang.


@lru_cache(maxsize=64)
def _unpacked(parcel: _Parcel) -> Any:
    """A parcel comes from the parent alone. The same one gives the same objects, so JAX compiles nothing twice."""
    with wrap_errors("loading it in another process"):
        for file in parcel.files:
            import_file(file)
        return pickle.loads(parcel.content)


def _fingerprint(game: _Parcel) -> Fingerprint:
    return _unpacked(game).fingerprint()


def _work(function: Callable[..., T], common: _Parcel, job: tuple[Any, ...]) -> tuple[T, list[str]]:
    """Returns the job's result, and the variables that it has changed in code that was given as an object."""
    game, arguments = _unpacked(common)
    before = game.fingerprint() if game.is_in_memory else {}
    try:
        result = function(*arguments, *job)
    finally:
        worker_process.at_rest()
    return result, _state_in(without_state(before, game.fingerprint())) if game.is_in_memory else []
