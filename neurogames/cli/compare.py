"""neurogames compare task=TASK encoding=mlp,neat [seeds=5] [steps=N] [out=DIR] [key=value ...]
neurogames compare task=TASK methods=mlp/cma_es,mlp/open_es,neat
neurogames compare ... scheduler=tcp://HOST:PORT
neurogames compare resume=DIR
neurogames compare RUN RUN ...

Runs every method on the same budget of game steps and the same test episodes. A bare comma sweeps any setting
of `neurogames train`, as in population=64,256 or encoding.hidden=[8],[32]."""

from pathlib import Path
from typing import Any

from neurogames.api.comparing import compare
from neurogames.api.methods import CompareSettings
from neurogames.api.sweeping import SweepObserver
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, Result, Stopped, again, progress_bar, say, stopping_gently
from neurogames.errors import unknown
from neurogames.viz import comparison_text as text


def usage() -> str:
    return tables.with_settings(__doc__, CompareSettings())


class _Display(SweepObserver):
    def __init__(self, stop: Stopped) -> None:
        self._stop = stop
        self._bar: Any = None
        self._runs = 0
        self.path = Path()

    def started(self, path: Path, runs: int, workers: int) -> None:
        self.path, self._runs = path, runs
        say(f"{runs} runs, {workers} at a time, in {path}")
        self._bar = progress_bar("starting")

    def progress(self, ended: int, spent: float) -> bool:
        self._bar.set_description_str(f"{ended} of {self._runs} runs", refresh=False)
        self._bar.update(max(spent - self._bar.n, 0))
        return not self._stop.signal

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def run(arguments: Arguments) -> Result:
    settings: dict[str, Any] = arguments.settings
    if "observer" in settings:
        raise unknown("setting", "observer", ("optimizer", "workers"))
    with stopping_gently() as stop:
        display = _Display(stop)
        try:
            result = compare(*arguments.words, observer=display, **settings)
        finally:
            display.close()
    if result is None:
        say(f"Stopped and saved. To go on:\n  neurogames compare {again(display.path, arguments)}")
        raise stop
    shown = [
        text.seed_table(result),
        text.method_table(result),
        *[text.pair_table(result)] * bool(result["pairs"]),
    ]
    blocks = [text.heading(result), *map(tables.aligned, shown), "\n".join(text.findings(result))]
    blocks.append(f"Written to {result['folder']}: comparison.html, .png, .md, .csv and .json")
    return Result("\n\n".join(blocks), result, status=1 if result["failures"] else 0)
