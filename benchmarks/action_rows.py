"""The learning figures of the platformer, racing and Space Battle."""

from typing import Any

import numpy as np

import neurogames
from benchmarks.running import SHORT_PROBE, Row, Table, as_settings, minutes, minutes_heading, trained
from neurogames.experiment.run import Run
from neurogames.sims.racing.generator import NAMED

DIFFICULTIES = (0, 3, 5, 10)
PILOTS = ("idle", "random", "rotate_and_shoot", "one_step")
_PUBLISHED_DISTANCES = {
    "mlp": (1784, 864, 559),
    "rnn": (3050, 1625, 757),
    "hypergp": (2365, 2352, 2314),
}
"""At difficulty 0 for the three grids, in levels about `_PUBLISHED_LENGTH` long."""
_PUBLISHED_LENGTH, _GRIDS = 4250, (3, 5, 7)


def _summary(run: Run) -> dict[str, Any]:
    assert run.summary is not None
    return run.summary


def _name(settings: str) -> str:
    return f"`{settings.partition(' ')[2]}`"


def _by_difficulty(player: Run | str) -> list[dict[str, Any]]:
    return [neurogames.evaluate(player, task={"name": "platformer", "difficulty": one}) for one in DIFFICULTIES]


def levels(row: Row) -> Table:
    def cells(player: Run | str) -> list[str]:
        return [f"{one['score']:.3f} ({one['metrics']['cleared']:.0%})" for one in _by_difficulty(player)]

    lines = [["Player", *(f"Difficulty {one}" for one in DIFFICULTIES), "Gap at 3", minutes_heading()]]
    for settings in row.runs:
        run = trained(settings)
        lines.append([_name(settings), *cells(run), f"{_summary(run)['gap']:+.3f}", minutes(_summary(run))])
    return [*lines, *([f"`{name}`", *cells(name), "", ""] for name in ("run_and_jump", "random"))]


def encodings_by_grid(row: Row) -> Table:
    headings = (f"At {one}" for one in DIFFICULTIES)
    lines = [["Encoding", "Inputs", "Difficulty reached", *headings, "The paper's at 0"]]
    for settings in row.runs:
        figures = []
        for seed in range(row.seeds):
            run = trained(settings, seed=seed)
            figures.append([run.metrics[-1]["difficulty"], *(one["score"] for one in _by_difficulty(run))])
        encoding, grid = as_settings(settings)["encoding"], int(as_settings(settings)["task.grid"])
        published = _PUBLISHED_DISTANCES[encoding][_GRIDS.index(grid)] / _PUBLISHED_LENGTH
        numbers = (f"{number:.2f}" for number in (*np.mean(figures, axis=0), published))
        lines.append([f"`{encoding}`", str(2 * grid**2 + 3), *numbers])
    return [*lines, [f"Means of {row.seeds} seeds, each with the paper's whole budget."]]


def laps(row: Row) -> Table:
    def cells(player: Run | str) -> list[str]:
        results = (neurogames.evaluate(player, task={"name": "racing", "track": track}) for track in (None, *NAMED))
        return [f"{one['score']:.2f} ({one['metrics']['finished']:.0%})" for one in results]

    lines = [["Player", "100 unseen tracks", *(f"`{name}`" for name in NAMED), minutes_heading()]]
    for settings in row.runs:
        run = trained(settings)
        lines.append([_name(settings), *cells(run), minutes(_summary(run))])
    return [*lines, ["`scripted`", *cells("scripted"), ""]]


def overtakes(row: Row) -> Table:
    """The first run is the driver, and the others are evolved on top of it."""
    failures = {"collided": "Collided", "off_track": "Off the track", "time_out": "Too slow"}
    lines = [["Settings", "Clean overtakes (95% interval)", *failures.values(), "Driver alone", minutes_heading()]]
    driver = trained(row.runs[0])
    for settings in row.runs[1:]:
        run = trained(settings, **{"task.driver": str(driver.path)})
        summary = _summary(run)
        shares = [*(summary["metrics"][name] for name in failures), summary["baselines"]["driver alone"]]
        score = "{:.3f} ({:.3f} to {:.3f})".format(summary["score"], *summary["ci95"])
        lines.append([_name(settings), score, *(f"{share:.3f}" for share in shares), minutes(summary)])
    return [*lines, [f"The driver is the champion of `{row.runs[0]}`."]]


def duels(row: Row) -> Table:
    lines = [["Settings", *(f"Against `{name}`" for name in PILOTS), minutes_heading()]]
    for settings in row.runs:
        run = trained(settings)
        scores = (f"{neurogames.evaluate(run, opponent=name)['score']:.3f}" for name in PILOTS)
        lines.append([f"`{settings}`", *scores, minutes(_summary(run))])
    return lines


_CO_EVOLUTION = "task=space_battle task.episodes=0 task.peers=3 task.hall=3 task.opponent=rotate_and_shoot"
ROWS = {
    "platformer": Row(levels, ("task=platformer preset=default", "task=platformer preset=best"), 1, SHORT_PROBE),
    "platformer_paper": Row(
        encodings_by_grid,
        tuple(
            f"task=platformer preset=paper encoding={encoding} task.grid={grid}"
            for encoding in _PUBLISHED_DISTANCES
            for grid in _GRIDS
        ),
        seeds=3,
        probe=SHORT_PROBE,
    ),
    "racing": Row(
        laps,
        tuple(f"task=racing {more}" for more in ("preset=default", "preset=best", "encoding=mlp", "preset=paper")),
        seeds=1,
        probe=SHORT_PROBE,
    ),
    "racing_overtake": Row(
        overtakes,
        ("task=racing", "task=racing_overtake preset=default", "task=racing_overtake preset=best"),
        1,
        SHORT_PROBE,
    ),
    "space_battle": Row(duels, ("task=space_battle", "task=space_battle_evolved", _CO_EVOLUTION), 1, SHORT_PROBE),
    "space_battle_best": Row(duels, ("task=space_battle preset=best",), 1, SHORT_PROBE),
}
