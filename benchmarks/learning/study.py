"""Compares the encodings on every game: `make study`, or `make study TASKS="racing chess"`.

A game that is named is always run. Without names, only the games that have no comparison for today's rules are run.
A comparison goes to runs/published/encodings/ when it ends. An interrupted one goes on from runs/study/.
"""

import json
import shutil
import sys
from typing import Any

import neurogames
from benchmarks import docs
from benchmarks.learning.overview import overview_figure
from benchmarks.learning.running import as_settings
from benchmarks.learning.tables import scored
from neurogames.errors import unknown
from neurogames.experiment.eval_task import task_from
from neurogames.records.files import write_atomically
from neurogames.records.json_text import write_json

PUBLISHED = docs.ROOT / "runs" / "published" / "encodings"
SEEDS = 5
ENCODINGS = ("mlp", "neat", "marker", "hyperneat")
_ALL, _TWO = (f"encoding={','.join(names)}" for names in (ENCODINGS, ENCODINGS[:2]))
STUDY = {
    "pacman_ghosts": _ALL,
    "tictactoe": _ALL,
    "platformer": _TWO,
    "racing": _TWO,
    "space_battle": _ALL,
    # The presets of these two count generations.
    "checkers": f"{_TWO} steps=4e6 task.training_depth=2",
    "chess": f"{_TWO} steps=1e6",
}


def settings(task: str) -> str:
    return f"task={task} {STUDY[task]} seeds={SEEDS} random_search=false"


def recipe(task: str) -> dict[str, Any]:
    return {"command": f"neurogames compare {settings(task)}", "rules_version": task_from({"task": task}).sim.version}


def is_published(task: str) -> bool:
    file = PUBLISHED / task / "recipe.json"
    return file.exists() and json.loads(file.read_text("utf-8")).items() >= recipe(task).items()


def run(task: str) -> None:
    commit = docs.commit()
    folder = docs.ROOT / "runs" / "study" / f"{task}-{commit}"
    result = neurogames.compare(**as_settings(settings(task)), out=folder)
    assert result is not None
    if result["failures"] or not result["comparable"]:
        sys.exit(f"{task} is not published. See {folder / 'comparison.md'}.")
    (PUBLISHED / task).mkdir(parents=True, exist_ok=True)
    for file in folder.glob("comparison.*"):
        shutil.copyfile(file, PUBLISHED / task / file.name)
    write_json(PUBLISHED / task / "recipe.json", recipe(task) | {"commit": commit})
    shutil.rmtree(folder)  # Otherwise the next call would find these runs finished, and measure nothing.


def results() -> list[dict[str, Any]]:
    tasks = (task for task in STUDY if is_published(task))
    return [json.loads((PUBLISHED / task / "comparison.json").read_text("utf-8")) for task in tasks]


def table() -> str:
    lines = [["Task", "Steps", *(f"`{name}`" for name in ENCODINGS), "`mlp` or `neat`"]]
    for result in (done := results()):
        methods = {method["name"]: method for method in result["methods"]}
        (pair,) = (pair for pair in result["pairs"] if {pair["first"], pair["second"]} == {"mlp", "neat"})
        winner = f"`{pair['first']}`" if pair["different"] else "no verdict"
        cells = [_cell(methods[name]) if name in methods else "" for name in ENCODINGS]
        steps = f"{min(method['steps'] for method in methods.values()) / 1e6:.0f}M"
        lines.append([f"`{result['task']}`", steps, *cells, f"{winner} (p = {pair['p_adjusted']:.2g})"])
    waiting = [f"`{task}`" for task in STUDY if all(result["task"] != task for result in done)]
    missing = f"Not measured: {', '.join(waiting)}. " if waiting else ""
    return f"{docs.markdown_table(lines)}\n\n{missing}Command: `make study`"


def _cell(method: dict[str, Any]) -> str:
    digits = 3 if method["iqm"] < 10 else 1
    return scored({"score": method["iqm"], "ci95": method["ci95"]}, digits)


def publish() -> None:
    if done := results():
        write_atomically(PUBLISHED / "overview.png", overview_figure(done, ENCODINGS))
    docs.publish("study", table())


def main(tasks: list[str]) -> None:
    for task in tasks:
        if task not in STUDY:
            sys.exit(str(unknown("task", task, STUDY)))
    neurogames.configure()
    for task in tasks or STUDY:
        if tasks or not is_published(task):
            print(recipe(task)["command"], flush=True)
            run(task)
        publish()


if __name__ == "__main__":
    main(sys.argv[1:])
