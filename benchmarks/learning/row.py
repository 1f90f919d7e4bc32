"""What a row of learning figures is, and how its result is stored."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import docs
from benchmarks.learning.running import as_settings, train
from benchmarks.learning.tables import Table
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.run import Run

RESULTS = Path(__file__).parent / "results"

Figures = dict[str, Any]
"""The numbers that a row measured, under the names of what they measure. A list holds an entry for each seed."""


@dataclass(frozen=True)
class Row:
    """An experiment, and the table that the docs show of it."""

    measure: Callable[["Row"], Figures]
    table: Callable[[Figures], Table]
    runs: tuple[str, ...] = ()  # the settings of `neurogames train`, each run on seeds 0 to `seeds` - 1
    seeds: int = 1
    tasks: tuple[str, ...] = ()  # the tasks that the row plays without training on them
    needs: str | None = None  # the environment variable that names a folder of files which we may not ship

    def each_seed(self, settings: str) -> list[Run]:
        return [train(settings, seed=seed) for seed in range(self.seeds)]

    def by_run(self, measure: Callable[[Run], Figures]) -> dict[str, list[Figures]]:
        """Trains every run on every seed, and measures each."""
        return {settings: [measure(run) for run in self.each_seed(settings)] for settings in self.runs}

    def rules_versions(self) -> dict[str, int]:
        tasks = [*(as_settings(settings)["task"] for settings in self.runs), *self.tasks]
        return {task: task_from({"task": task}).sim.version for task in tasks}


def stored(name: str) -> dict[str, Any]:
    """Reads a row's result. One that is marked `rounded` knows its figures only to the digits that the docs show."""
    return json.loads((RESULTS / f"{name}.json").read_text("utf-8"))


def is_current(name: str, row: Row) -> bool:
    """Tells whether the row has a result, and that result was measured under today's rules."""
    return (RESULTS / f"{name}.json").exists() and stored(name)["rules_version"] == row.rules_versions()


def measure_and_store(name: str, row: Row) -> None:
    command = f"make reproduce ROWS={name}"
    if row.needs:
        command += f" {row.needs}=FOLDER"
    runs = [settings if "seed=" in settings else f"{settings} seed=0..{row.seeds - 1}" for settings in row.runs]
    result = {
        "command": command,
        "runs": [f"neurogames train {settings}" for settings in runs],
        "commit": docs.commit(),
        "rules_version": row.rules_versions(),
        "figures": row.measure(row),
    }
    text = json.dumps(result, indent=1, default=lambda array: array.tolist())
    (RESULTS / f"{name}.json").write_text(text + "\n", "utf-8")
