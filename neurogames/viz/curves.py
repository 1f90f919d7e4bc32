"""Charts of one run, from the lines of its metrics.jsonl."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neurogames.records.folder import TRAINING_MEASURES
from neurogames.viz import charts
from neurogames.viz.colours import INK, PAPER, SERIES, blend

Rows = list[dict[str, Any]]
_MOST_STACKED_GENERATIONS = 400


def _series(rows: Rows, key: str) -> tuple[list[int], list[float]]:
    present = [row for row in rows if row.get(key) is not None]
    return [row["generation"] for row in present], [row[key] for row in present]


def _marker(rows: Rows) -> str:
    """A line through one point would not show."""
    return "o" if len(rows) == 1 else ""


def learning_curve(
    rows: Rows,
    title: str,
    score_name: str,
    baselines: Mapping[str, float | None],
    final: tuple[int, float] | None = None,
) -> bytes:
    """`final` is the generation and the validation score of a finished run's champion, which the rows may lack."""
    sheet, (fitness, score) = charts.figure(2)
    measures = [name for name in TRAINING_MEASURES if name in rows[0]]
    for key, colour in zip(measures, (SERIES[0], SERIES[5]), strict=False):
        fitness.plot(*_series(rows, key), color=colour, linewidth=1.3, marker=_marker(rows), label=key)
    charts.style(fitness, f"Training: {title}", "generation", TRAINING_MEASURES[measures[0]])
    score.plot(*_series(rows, "validation"), ".", color=SERIES[4], markersize=5, label="best candidate")
    score.plot(*_series(rows, "champion"), color=SERIES[1], drawstyle="steps-post", label="champion")
    if final:
        score.plot(*final, "*", color=SERIES[1], markersize=11, label="final champion")
    charts.style(score, "Validation", "generation", score_name)
    charts.baseline_lines(score, baselines)
    for axes in (fitness, score):
        charts.count_along_x(axes)
        charts.legend(axes)
    return charts.png(sheet)


def size_curve(rows: Rows, names: tuple[str, str]) -> bytes:
    sheet, panels = charts.figure(2, height=2.8)
    for axes, key, name, colour in zip(panels, ("hidden", "links"), names, SERIES[2:], strict=False):
        axes.plot(*_series(rows, key), color=colour, linewidth=1.3, drawstyle="steps-mid", marker=_marker(rows))
        charts.style(axes, f"{name.capitalize()} of each generation's best", "generation", name)
        axes.set_ylim(0, max(row[key] for row in rows) * 1.1 + 1)
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        charts.count_along_x(axes)
    return charts.png(sheet)


def species_stack(rows: Rows) -> bytes:
    rows = rows[:: -(-len(rows) // _MOST_STACKED_GENERATIONS)]
    if len(rows) == 1:  # A band needs two ends.
        rows = [rows[0] | {"generation": rows[0]["generation"] + side} for side in (-0.5, 0.5)]
    sheet, (axes,) = charts.figure(width=11.2, height=3.2)
    generations = np.array([row["generation"] for row in rows])
    below = np.zeros(len(rows))
    for key in sorted({key for row in rows for key in row["species"]}, key=int):
        sizes = np.array([row["species"].get(key, 0) for row in rows])
        alive = np.flatnonzero(sizes)
        span = slice(max(alive[0] - 1, 0), alive[-1] + 2)
        colour = blend(SERIES[int(key) % len(SERIES)], INK if int(key) // len(SERIES) % 2 else PAPER, 0.2)
        axes.fill_between(
            generations[span],
            below[span],
            (below + sizes)[span],
            facecolor=colour,
            edgecolor=PAPER,
            linewidth=0.3,
        )
        below += sizes
    charts.style(axes, "Species, oldest at the bottom", "generation", "members")
    axes.margins(0)
    charts.count_along_x(axes)
    return charts.png(sheet)
