"""The learning figures of the platformer and racing."""

import numpy as np

import neurogames
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import as_settings, duration, pick, summary, train
from benchmarks.learning.tables import Table, minutes, minutes_heading, optional, scored, without_task
from neurogames.experiment.run import Run
from neurogames.sims.racing.generator import NAMED

DIFFICULTIES = (0, 3, 5, 10)
_PUBLISHED_DISTANCES = {
    "mlp": (1784, 864, 559),
    "rnn": (3050, 1625, 757),
    "hypergp": (2365, 2352, 2314),
}
"""At difficulty 0 for the three grids, in levels about `_PUBLISHED_LENGTH` long."""
_PUBLISHED_LENGTH, _GRIDS = 4250, (3, 5, 7)
_FAILURES = {"collided": "Collided", "off_track": "Off the track", "time_out": "Too slow"}


def _by_difficulty(player: Run | str) -> Figures:
    results = {one: neurogames.evaluate(player, task={"name": "platformer", "difficulty": one}) for one in DIFFICULTIES}
    return {f"at_{difficulty}": pick(result, "score", "cleared") for difficulty, result in results.items()}


def levels(row: Row) -> Figures:
    runs = {settings: train(settings) for settings in row.runs}
    figures = {name: _by_difficulty(run) | pick(summary(run), "gap") | duration(run) for name, run in runs.items()}
    return figures | {name: _by_difficulty(name) for name in ("champion", "run_and_jump", "random")}


def levels_table(figures: Figures) -> Table:
    lines = [["Player", *(f"Difficulty {one}" for one in DIFFICULTIES), "Gap at 3", minutes_heading(figures.values())]]
    for player, result in figures.items():
        cells = ("{score:.3f} ({cleared:.0%})".format_map(result[f"at_{one}"]) for one in DIFFICULTIES)
        lines.append([without_task(player), *cells, optional(result, "gap", "+.3f"), minutes(result)])
    return lines


def encodings_by_grid(row: Row) -> Figures:
    def measure(run: Run) -> Figures:
        scores = {name: result["score"] for name, result in _by_difficulty(run).items()}
        return {"difficulty": run.metrics[-1]["difficulty"], **scores}

    figures: Figures = {encoding: {} for encoding in _PUBLISHED_DISTANCES}
    for words, by_seed in row.by_run(measure).items():
        settings = as_settings(words)
        means = {name: np.mean([one[name] for one in by_seed]) for name in by_seed[0]}
        figures[settings["encoding"]][f"grid_{settings['task.grid']}"] = means | {"by_seed": by_seed}
    return figures | {"seeds": row.seeds}


def encodings_by_grid_table(figures: Figures) -> Table:
    lines = [["Encoding", "Inputs", "Difficulty reached", *(f"At {one}" for one in DIFFICULTIES), "The paper's at 0"]]
    for encoding, distances in _PUBLISHED_DISTANCES.items():
        for grid, distance in zip(_GRIDS, distances, strict=True):
            means = figures[encoding][f"grid_{grid}"]
            numbers = means["difficulty"], *(means[f"at_{one}"] for one in DIFFICULTIES), distance / _PUBLISHED_LENGTH
            lines.append([f"`{encoding}`", str(2 * grid**2 + 3), *(f"{number:.2f}" for number in numbers)])
    return [*lines, [f"Means of {figures['seeds']} seeds, each with the paper's whole budget."]]


def lap(player: Run | str, track: str | None) -> Figures:
    return pick(neurogames.evaluate(player, task={"name": "racing", "track": track}), "score", "finished")


def lap_cell(result: Figures) -> str:
    return "{score:.2f} ({finished:.0%})".format_map(result)


def laps(row: Row) -> Figures:
    def by_track(player: Run | str) -> Figures:
        return {track or "unseen": lap(player, track) for track in (None, *NAMED)}

    runs = {settings: train(settings) for settings in row.runs}
    figures = {settings: by_track(run) | duration(run) for settings, run in runs.items()}
    return figures | {name: by_track(name) for name in ("champion", "scripted")}


def laps_table(figures: Figures) -> Table:
    lines = [["Player", "100 unseen tracks", *(f"`{name}`" for name in NAMED), minutes_heading(figures.values())]]
    for player, result in figures.items():
        cells = (lap_cell(result[track]) for track in ("unseen", *NAMED))
        lines.append([without_task(player), *cells, minutes(result)])
    return lines


def overtakes(row: Row) -> Figures:
    def measure(run: Run) -> Figures:
        alone = {"driver_alone": summary(run)["baselines"]["driver alone"]}
        return pick(summary(run), "score", "ci95", *_FAILURES) | alone | duration(run)

    return {settings: measure(train(settings)) for settings in row.runs}


def overtakes_table(figures: Figures) -> Table:
    headings = "Clean overtakes (95% interval)", *_FAILURES.values(), "Driver alone", minutes_heading(figures.values())
    lines = [["Settings", *headings]]
    for settings, run in figures.items():
        shares = (f"{run[share]:.3f}" for share in (*_FAILURES, "driver_alone"))
        lines.append([without_task(settings), scored(run), *shares, minutes(run)])
    return lines


ROWS = {
    "platformer": Row(levels, levels_table, ("task=platformer preset=default",)),
    "platformer_paper": Row(
        encodings_by_grid,
        encodings_by_grid_table,
        tuple(
            f"task=platformer preset=paper encoding={encoding} task.grid={grid}"
            for encoding in _PUBLISHED_DISTANCES
            for grid in _GRIDS
        ),
        seeds=3,
    ),
    "racing": Row(
        laps,
        laps_table,
        tuple(f"task=racing {more}" for more in ("preset=default", "encoding=mlp", "preset=paper")),
    ),
    "racing_overtake": Row(
        overtakes,
        overtakes_table,
        ("task=racing_overtake preset=default", "task=racing_overtake preset=best task.driver=champion"),
    ),
}
