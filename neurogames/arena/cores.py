"""Hands compiled calls out to the CPU's cores. XLA runs a game's loop on one core, whatever else is free."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax

from neurogames.backend import usable_cores


def on_all_cores(groups: Iterable[list[Callable[[], Any]]]) -> list[list[Any]]:
    """The result of every call, grouped as the calls are."""
    pool = ThreadPoolExecutor(len(usable_cores()))
    try:
        pending = [[pool.submit(_finished, call) for call in group] for group in groups]
        return [[future.result() for future in group] for group in pending]
    finally:
        pool.shutdown(cancel_futures=True)


def _finished(call: Callable[[], Any]) -> Any:
    return jax.device_get(call())
