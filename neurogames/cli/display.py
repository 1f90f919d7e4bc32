"""The progress bar of the commands that take long."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from tqdm import tqdm

from neurogames.cli.arguments import Stopped, say
from neurogames.errors import unknown
from neurogames.experiment.observer import Observer


class Display(Observer):
    """Shows a bar from the first news of the work, and stops the work after a signal."""

    def __init__(self, description: str, stop: Stopped | None = None) -> None:
        self._description, self._stop = description, stop or Stopped()
        self._bar: tqdm[Any] | None = None
        self.path = Path()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def bar(self) -> "tqdm[Any]":
        """Counts from 0 to 1. In a log file it writes seldom."""
        if self._bar is None:
            self._bar = tqdm(
                total=1.0,
                desc=self._description,
                bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}",
                mininterval=0.2 if sys.stderr.isatty() else 10,
                miniters=0,
                dynamic_ncols=True,
            )
        return self._bar

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def started(self, path: Path) -> None:
        self.path = self._stop.folder = path

    def progress(self, spent: float) -> bool:
        if spent or self._bar is not None:
            self.bar().update(max(spent - self.bar().n, 0))
        return not self._stop.signal


class RunsDisplay(Display):
    """The bar of a command that does many runs."""

    _has_begun = False

    def runs(self, ended: int, planned: int, workers: int) -> None:
        if not self._has_begun:
            say(f"{planned} runs, {workers} at a time, in {self.path}")
            self._has_begun = True
        self.bar().set_description_str(f"{ended} of {planned} runs", refresh=False)


def beside_observer(settings: Mapping[str, str]) -> dict[str, Any]:
    """Returns a command's settings, for a function whose `observer` is the command's own."""
    if "observer" in settings:
        raise unknown("setting", "observer", ("task", "seed"))
    return dict(settings)
