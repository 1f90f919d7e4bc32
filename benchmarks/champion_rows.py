"""The figures of the champions that come with the package."""

import os
from pathlib import Path

import neurogames
from benchmarks.running import Row, Table
from neurogames.registry import TASKS

CIRCUITS = ("Monza", "Norisring")


def shipped(row: Row) -> Table:
    lines = [["Task", "Encoding", "Preset", "Test score", "Which is the", "Against"]]
    for task in TASKS.names():
        config, result = neurogames.load("champion", task).config, neurogames.evaluate("champion", task=task)
        score = f"{result['score']:.3f}" if abs(result["score"]) < 100 else f"{result['score']:,.0f}"
        opponents = ", ".join(f"`{name}`" for name in result["opponents"])
        lines.append(
            [
                f"`{task}`",
                f"`{config.encoding.name}`" + " by `td`" * (config.optimizer.name == "td"),
                f"`{config.run.preset}`",
                score,
                result["score_name"],
                opponents,
            ]
        )
    return [*lines, ["Each line is `neurogames evaluate champion task=TASK`."]]


def circuits(row: Row) -> Table:
    def cell(player: str, circuit: str) -> str:
        track = str(Path(os.environ["TRACKS"], f"{circuit}.csv"))
        result = neurogames.evaluate(player, task={"name": "racing", "track": track})
        return f"{result['score']:.2f} ({result['metrics']['finished']:.0%})"

    lines = [[f"`{player}`", *(cell(player, circuit) for circuit in CIRCUITS)] for player in ("champion", "scripted")]
    return [["Player", *CIRCUITS], *lines]


ROWS = {
    "champions": Row(shipped, sources=("champions/**/*.npz", "champions/**/*.yaml", "sims/**/*.py", "players/**/*.py")),
    "racing_circuits": Row(
        circuits, sources=("champions/racing/*.npz", "sims/racing/*.py", "players/scripted/racing.py"), needs="TRACKS"
    ),
}
