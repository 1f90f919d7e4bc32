"""Prints a run's seconds by phase as JSON: `python -m benchmarks.speed.phases task=racing [SETTING ...]`."""

import json
import sys
import time
from typing import Any

PHASES = ("start-up", "compiling", "rollout", "genetics", "validation", "test", "pictures", "other")


class Stopwatch:
    """Charges each stretch of time to phases, less the part in which JAX traced, compiled or read its cache."""

    def __init__(self) -> None:
        self.seconds = dict.fromkeys(PHASES, 0.0)
        self._last = time.time()
        self._spans: list[tuple[float, float]] = []

    def hear(self, event: str, start_time: float, end_time: float, **_: str | int) -> None:
        if event.startswith("/jax/core/compile/"):
            self._spans.append((start_time, end_time))

    def lap(self, rest: str, parts: dict[str, float] | None = None) -> None:
        now, compiling, covered = time.time(), 0.0, self._last
        for start, end in sorted(self._spans):  # They nest, and overlap between threads.
            compiling += max(end - max(start, covered), 0)
            covered = max(covered, end)
        whole, parts = now - self._last, parts or {}
        for phase, seconds in (*parts.items(), (rest, whole - sum(parts.values()))):
            self.seconds[phase] += seconds * (1 - compiling / whole)
        self.seconds["compiling"] += compiling
        self._last, self._spans = now, []


def phases(settings: dict[str, Any]) -> dict[str, float]:
    watch = Stopwatch()

    import neurogames
    from neurogames.experiment.observer import Observer
    from neurogames.runtime.xla import usual_devices

    neurogames.configure(devices=usual_devices())

    import jax

    class Timing(Observer):
        def started(self, *_: Any) -> None:
            watch.lap("start-up")

        def generation(self, metrics: dict[str, Any]) -> None:
            watch.lap("other", {phase: metrics["seconds"].get(phase, 0) for phase in PHASES})

    jax.monitoring.register_event_time_span_listener(watch.hear)
    run = neurogames.evolve(observer=Timing(), **settings, plots=False)
    watch.lap("test")
    neurogames.visualize(run)
    watch.lap("pictures")
    return {phase: round(seconds, 1) for phase, seconds in watch.seconds.items()}


if __name__ == "__main__":
    print(json.dumps(phases(dict(word.split("=", 1) for word in sys.argv[1:]))))
