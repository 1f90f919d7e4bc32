"""A row for each task: it trains with every general encoding, and its default run beats random play."""

from benchmarks import docs
from benchmarks.learning.row import Figures, Row, is_current, stored
from benchmarks.learning.running import pick, summary, train
from benchmarks.learning.tables import Table, scored
from neurogames.experiment.eval_task import task_from
from neurogames.registry import TASKS

ENCODINGS = ("mlp", "neat", "marker", "hyperneat")
_HEADINGS = ["Task", "Default encoding", "Test score (95% interval)", "`random`", "The score is the"]


def default_run(row: Row) -> Figures:
    (settings,) = row.runs
    for encoding in ENCODINGS:
        train(f"{settings} encoding={encoding} preset=quick")
    result = summary(train(settings))
    at_random = result["baselines"]["random"]
    lowest = result["score"] if result["ci95"] is None else result["ci95"][0]
    if lowest <= at_random:
        raise RuntimeError(f"The default run of {settings} scores {scored(result)}, and random play {at_random:.3f}.")
    return pick(result, "task", "encoding", "score", "ci95", "score_name") | {"random": at_random}


def _cells(figures: Figures) -> list[str]:
    digits = 3 if abs(figures["score"]) < 10 else 1
    at_random = f"{figures['random']:.{digits}f}"
    return [f"`{figures['encoding']}`", scored(figures, digits), at_random, figures["score_name"]]


def default_run_table(figures: Figures) -> Table:
    return [_HEADINGS, [figures["task"], *_cells(figures)]]


ROWS = {f"task_{task}": Row(default_run, default_run_table, (f"task={task}",)) for task in TASKS.names()}


def table() -> str:
    """Lists every task with a link to its page, and with figures if it has been checked under today's rules."""
    lines = [_HEADINGS]
    for task in TASKS.names():
        name, sim = f"task_{task}", task_from({"task": task}).sim
        cells = _cells(stored(name)["figures"]) if is_current(name, ROWS[name]) else ["", "not measured", "", ""]
        lines.append([f"[`{task}`](games/{sim.name}.md)", *cells])
    return f"{docs.markdown_table(lines)}\n\nCommand: `make reproduce ROWS=task_TASK`"


def publish() -> None:
    docs.publish("every_task", table())
