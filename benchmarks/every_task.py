"""A row for each task: it trains with every general encoding, and its default run beats random play."""

import json
from functools import partial

from benchmarks import docs
from benchmarks.reproductions import RESULTS
from benchmarks.running import SHORT_PROBE, Row, Table, scored, train
from benchmarks.study import ENCODINGS
from neurogames.experiment.eval_task import task_from
from neurogames.registry import TASKS

_HEADINGS = ["Task", "Default encoding", "Test score (95% interval)", "`random`", "The score is the"]


def _checked(task: str, row: Row) -> Table:
    for encoding in ENCODINGS:
        train(f"task={task} encoding={encoding} preset=quick")
    (summary,) = row.summaries(f"task={task}")
    at_random = summary["baselines"]["random"]
    if (summary["ci95"] or [summary["score"]])[0] <= at_random:
        raise RuntimeError(f"The default run of {task} scores {scored(summary)}, and random play {at_random:.3f}.")
    digits = 3 if abs(summary["score"]) < 10 else 1
    figures = scored(summary, digits), f"{at_random:.{digits}f}", summary["score_name"]
    return [_HEADINGS, [task, f"`{summary['encoding']}`", *figures]]


ROWS = {f"task_{task}": Row(partial(_checked, task), (f"task={task}",), 1, SHORT_PROBE) for task in TASKS.names()}


def table() -> str:
    """Every task with a link to its page, and with figures if it has been checked under today's rules."""
    lines = [_HEADINGS]
    for task in TASKS.names():
        sim, file = task_from({"task": task}).sim, RESULTS / f"task_{task}.json"
        result = json.loads(file.read_text("utf-8")) if file.exists() else {}
        is_checked = result.get("rules_version") == {task: sim.version}
        figures = result["figures"][1][1:] if is_checked else ["", "not measured", "", ""]
        lines.append([f"[`{task}`](games/{sim.name}.md)", *figures])
    return f"{docs.markdown_table(lines)}\n\nCommand: `make reproduce ROWS=task_TASK`"


def publish() -> None:
    docs.publish("every_task", table())
