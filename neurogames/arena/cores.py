"""Keeps a few compiled calls under way, and no more, so that their arguments and results do not pile up."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import jax

from neurogames.runtime.xla import usable_cores

T = TypeVar("T")

_CALLS_AHEAD = 4


def core_count() -> int:
    """Returns how many cores games are shared among: as many as JAX was told to have devices, or else all."""
    devices = jax.config.values["jax_num_cpu_devices"]
    return devices if devices > 0 else len(usable_cores())


def in_turn(calls: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Yields the result of every call in order, copied to the host."""
    return map(jax.device_get, _ahead((call() for call in calls), _CALLS_AHEAD))


def on_all_cores(calls: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Yields the result of every call in order. Threads take the calls as they come free, and XLA gives each a core."""
    threads = core_count()
    if threads == 1:
        yield from in_turn(calls)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        for future in _ahead((pool.submit(_finished, call) for call in calls), _CALLS_AHEAD * threads):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _finished(call: Callable[[], T]) -> T:
    return jax.device_get(call())


def _ahead(started: Iterable[T], count: int) -> Iterator[T]:
    pending: deque[T] = deque()
    for one in started:
        pending.append(one)
        if len(pending) > count:
            yield pending.popleft()
    yield from pending
