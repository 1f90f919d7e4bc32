"""neurogames train task=TASK [encoding=ENCODING] [optimizer=OPTIMIZER] [out=DIR] [config=FILE.yaml] [key=value ...]
neurogames train resume=DIR [generations= | steps= | minutes=]
neurogames train ... coordinator=HOST:PORT hosts=N host=I

Evolves a player and writes a run folder. `neurogames list NAME` shows the settings of a task, encoding or
optimizer, such as task.maze=hard. The task's preset decides the population and the budget."""

import time
from pathlib import Path
from typing import Any

from tqdm import tqdm

from neurogames.api.evolve import evolve
from neurogames.api.multihost import HOST_KEYS, HostSettings, follow, lead
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, MachineSettings, Result, Stopped, again, say, stopping_gently
from neurogames.cli.display import Display, beside_observer
from neurogames.config.resolve import Config, RunSettings
from neurogames.errors import UserError, quote
from neurogames.experiment.observer import Observer
from neurogames.records.folder import TRAINING_MEASURES
from neurogames.runtime.xla import device_name
from neurogames.settings import make_settings
from neurogames.viz import opponents
from neurogames.viz.audits import audit_text
from neurogames.viz.numbers import generations_text, number_text

_MOST_FORMULAS = 12


def usage() -> str:
    return tables.with_settings(__doc__, RunSettings(), HostSettings(), MachineSettings())


class _GenerationsDisplay(Display):
    _first: tuple[float, int] | None = None  # the time and the steps after the first generation

    def evolving(self, config: Config, generation: int) -> None:
        method = (
            f"encoding {config.encoding.name}, optimizer {config.optimizer.name}, population {config.run.population}"
        )
        say(f"{config.task.name}: {method}, seed {config.run.seed}, on {device_name()}")
        say(f"Resuming {self.path} after generation {generation}" if generation else f"Writing to {self.path}")
        self.bar().set_description_str(f"generation {generation + 1}")

    def generation(self, metrics: dict[str, Any]) -> None:
        now = time.monotonic()
        self._first = self._first or (now, metrics["steps"])
        measure = next(name for name in TRAINING_MEASURES if name in metrics)
        label = "fitness" if measure == "best" else measure
        status = f"{label} {number_text(metrics[measure])}, validation {number_text(metrics['champion'])}"
        if now > self._first[0]:
            status += f", {tqdm.format_sizeof((metrics['steps'] - self._first[1]) / (now - self._first[0]))} steps/s"
        self.bar().set_description_str(f"generation {metrics['generation']}", refresh=False)
        self.bar().set_postfix_str(status, refresh=now == self._first[0])

    def testing(self) -> None:
        self.close()
        say("Testing the champion")


class _Follower(Observer):
    def __init__(self, stop: Stopped) -> None:
        self._stop = stop

    def evolving(self, config: Config, generation: int) -> None:
        say(f"{config.task.name}: playing a share of the games, on {device_name()}. Host 0 has the run.")

    def progress(self, spent: float) -> bool:
        return not self._stop.signal


def run(arguments: Arguments) -> Result:
    if arguments.words:
        raise UserError(
            f"train takes only key=value settings, not {quote(arguments.words[0])}. Try task=pacman_ghosts."
        )
    settings = beside_observer(arguments.settings)
    place = make_settings(HostSettings, {key: settings.pop(key) for key in HOST_KEYS if key in settings})
    with stopping_gently() as stop:
        if place.host:
            if not follow(place, _Follower(stop), settings):
                raise stop
            return Result("", None)
        with _GenerationsDisplay("starting", stop) as display:
            finished = lead(place, display, settings) if place.coordinator else evolve(observer=display, **settings)
    if (summary := finished.summary) is None:
        say(f"Stopped and saved. To go on:\n  neurogames train {again(finished.path, arguments)}")
        raise stop
    return Result(_conclusion(summary, finished.path), summary)


def _conclusion(summary: dict[str, Any], path: Path) -> str:
    scores = [("champion", tables.score_text(summary))]
    scores += [(name, number_text(score)) for name, score in reversed(summary["baselines"].items())]
    effort = (
        f"{generations_text(summary['generations'])}, {summary['evaluations']:,} evaluations and "
        f"{summary['steps']:,} game steps in {summary['seconds']:.1f} s"
    )
    if "solved" in summary:
        effort = f"{'Solved' if summary['solved'] else 'Not solved'} after {effort}"
    lines = [effort, tables.score_heading(summary, summary["test_opponents"]), tables.aligned(scores)]
    if opponents.has_several(summary):
        lines += ["Test scores of the champion", tables.aligned(opponents.table(summary["against"]))]
    if "gap" in summary:
        lines.append(f"On levels that it trained on: {summary['training_score']:.3f}, a gap of {summary['gap']:+.3f}")
    if formulas := summary.get("formulas"):
        lines += ["The champion", *(f"  {name} = {text}" for name, text in list(formulas.items())[:_MOST_FORMULAS])]
        if len(formulas) > _MOST_FORMULAS:
            lines.append("  ... and more in summary.json")
    if audit := summary.get("audit"):
        lines.append(audit_text(audit))
    if rival := summary.get("rival"):
        lines.append(f"The other population's champion, in {path / 'rival'}")
        lines += [tables.score_heading(rival, rival["test_opponents"]), f"  {tables.score_text(rival)}"]
    files = f"The run is in {path}"
    if (path / "report.html").exists():
        pictures = [name for name in ("curve.png", "topology.png", "replay.gif") if (path / name).exists()]
        files += f"\nOpen report.html there, or {', '.join(pictures[:-1])} and {pictures[-1]}."
    return "\n".join([*lines, files])
