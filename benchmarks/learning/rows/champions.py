"""The figures of the champions that come with the package."""

import os
from pathlib import Path

import neurogames
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.rows.action import lap, lap_cell
from benchmarks.learning.running import pick
from benchmarks.learning.tables import Table
from neurogames.registry import TASKS

CIRCUITS = ("Austin", "Monza", "Norisring", "Spa")


def shipped(row: Row) -> Figures:
    figures = {}
    for task in row.tasks:
        config, result = neurogames.load("champion", task).config, neurogames.evaluate("champion", task=task)
        origin = {"encoding": config.encoding.name, "by_td": config.optimizer.name == "td", "preset": config.run.preset}
        figures[task] = origin | pick(result, "score", "score_name", "opponents")
    return figures


def shipped_table(figures: Figures) -> Table:
    lines = [["Task", "Encoding", "Preset", "Test score", "Which is the", "Against"]]
    for task, champion in figures.items():
        method = f"`{champion['encoding']}` by `td`" if champion["by_td"] else f"`{champion['encoding']}`"
        score = f"{champion['score']:.3f}" if abs(champion["score"]) < 100 else f"{champion['score']:,.0f}"
        opponents = ", ".join(f"`{name}`" for name in champion["opponents"])
        lines.append([f"`{task}`", method, f"`{champion['preset']}`", score, champion["score_name"], opponents])
    return [*lines, ["Each line is `neurogames evaluate champion task=TASK`."]]


def circuits(row: Row) -> Figures:
    files = {circuit: str(Path(os.environ["TRACKS"], f"{circuit}.csv")) for circuit in CIRCUITS}
    return {player: {name: lap(player, file) for name, file in files.items()} for player in ("champion", "scripted")}


def circuits_table(figures: Figures) -> Table:
    lines = [[f"`{player}`", *(lap_cell(laps[circuit]) for circuit in CIRCUITS)] for player, laps in figures.items()]
    return [["Player", *CIRCUITS], *lines]


ROWS = {
    "champions": Row(shipped, shipped_table, tasks=tuple(TASKS.names())),
    "racing_circuits": Row(circuits, circuits_table, tasks=("racing",), needs="TRACKS"),
}
