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
from benchmarks.learning.tables import Table, markdown
from neurogames.errors import unknown
from neurogames.experiment.eval_task import task_from
from neurogames.records import statistics
from neurogames.records.files import write_atomically
from neurogames.records.json_text import write_json

PUBLISHED = docs.ROOT / "runs" / "published" / "encodings"
SEEDS = 5
METHODS = {"mlp": "mlp", "neat": "neat", "neat/neat": "classic NEAT", "marker": "marker", "hyperneat": "hyperneat"}
"""Each method as `compare` names it, and as the docs do."""
RIVALS = ("mlp", "neat/neat")
"""The methods that `neat` is tested against. Five seeds cannot show a difference among all ten pairs."""
STUDY = {
    "pacman_ghosts": "steps=8e7",
    "tictactoe": "steps=1.5e7",
    "platformer": "steps=2.5e7",
    "racing": "steps=5e7",
    "space_battle": "steps=4e7",
    "checkers": "steps=4e6 task.training_depth=2 task.material_start=true",
    "chess": "steps=4e5 task.inputs=expert task.test_episodes=200",
}


def settings(task: str) -> str:
    return f"task={task} methods={','.join(METHODS)} {STUDY[task]} seeds={SEEDS} random_search=false"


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


def _by_name(result: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {method["name"]: method for method in result["methods"]}


def _heading(method: str) -> str:
    return f"`{method}`" if METHODS[method] == method else METHODS[method]


def _score(method: dict[str, Any]) -> str:
    return f"{method['iqm']:.{3 if method['iqm'] < 10 else 1}f}"


def _with_command(lines: Table) -> str:
    waiting = [f"`{task}`" for task in STUDY if not is_published(task)]
    missing = [[f"Not measured: {', '.join(waiting)}."]] if waiting else []
    return markdown([*lines, *missing], "make study")


def headline() -> str:
    """Shows each method's score, and the sizes of the two main methods' networks."""
    lines = [["Task", *map(_heading, METHODS), "Links, `mlp` / `neat`"]]
    for result in results():
        methods = _by_name(result)
        links = f"{methods['mlp']['links']:,.0f} / {methods['neat']['links']:,.0f}"
        lines.append([f"`{result['task']}`", *(_score(methods[name]) for name in METHODS), links])
    return _with_command(lines)


def verdicts(result: dict[str, Any]) -> list[str]:
    """Judges `neat` against each of its rivals, with Holm's correction for that many tests."""
    pairs = [pair for rival in RIVALS for pair in result["pairs"] if {pair["first"], pair["second"]} == {"neat", rival}]
    p_values = statistics.holm([pair["p"] for pair in pairs])
    return [
        f"{_heading(pair['first']) if p <= statistics.SIGNIFICANCE else 'no verdict'} (p = {p:.2g})"
        for pair, p in zip(pairs, p_values, strict=True)
    ]


def verdict_table() -> str:
    lines = [["Task", "Steps", *(f"`neat` or {_heading(rival)}" for rival in RIVALS)]]
    for result in results():
        steps = f"{min(method['steps'] for method in result['methods']) / 1e6:.2g}M"
        lines.append([f"[`{result['task']}`]({_report(result['task'])})", steps, *verdicts(result)])
    return _with_command(lines)


def _report(task: str) -> str:
    """Returns the path from the docs to a game's own comparison."""
    return f"../{(PUBLISHED / task / 'comparison.md').relative_to(docs.ROOT).as_posix()}"


def publish() -> None:
    if done := results():
        write_atomically(PUBLISHED / "overview.png", overview_figure(done, list(METHODS)))
    docs.publish("study", headline())
    docs.publish("study_verdicts", verdict_table())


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
