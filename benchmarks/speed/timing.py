"""How a case is timed."""

import time
from collections.abc import Callable
from typing import Any

Figures = dict[str, float]
REPEATS = 7


def timed(work: Callable[[], Any], repeats: int = REPEATS) -> Figures:
    """The best of several calls, and how much longer the first one took."""
    seconds = []
    for _ in range(1 + repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return {"seconds": min(seconds[1:]), "compile": max(seconds[0] - min(seconds[1:]), 0)}


def rated(work: Callable[[], int], repeats: int = 3) -> Figures:
    """The same, with the steps that the work says it has played."""
    steps = []
    return timed(lambda: steps.append(work()), repeats) | {"steps": steps[-1]}
