"""How a caller follows, and stops, the functions that take long."""

from pathlib import Path

from neurogames.config.resolve import Config
from neurogames.types import Json


class Observer:
    """Hears how `evolve`, `compare`, `tune` or `league` is going. Override what you need."""

    def started(self, path: Path) -> None:
        """Is called once the settings are checked and the folder exists. A league has no folder."""

    def progress(self, spent: float) -> bool | None:
        """Is called with the share of the work that is done, from 0 to 1.

        Return False to stop; a folder can be resumed.
        """
        return None

    def evolving(self, config: Config, generation: int) -> None:
        """Is called by `evolve`, after `started`. `generation` is above zero if the run is resumed."""

    def generation(self, metrics: Json) -> None:
        """Is called by `evolve` before each `progress`, with a line of `metrics.jsonl`."""

    def testing(self) -> None:
        """Is called by `evolve` when only the test and the pictures remain."""

    def runs(self, ended: int, planned: int, workers: int) -> None:
        """Is called by `compare`, after `started` and before each `progress`."""


def goes_on(observer: Observer | None, spent: float) -> bool:
    """Reports progress, and returns whether to go on.

    An observer that only listens answers None, and that stops nothing.
    """
    answer = None if observer is None else observer.progress(min(spent, 1.0))
    return answer is None or bool(answer)
