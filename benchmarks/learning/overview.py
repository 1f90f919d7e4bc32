"""Several comparisons in one figure, a panel a task."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from neurogames.viz import charts
from neurogames.viz.colours import MUTED, SERIES
from neurogames.viz.comparison import final_scores

_COLUMNS = 4


def overview_figure(results: Sequence[dict[str, Any]], names: Sequence[str]) -> bytes:
    """A method has the colour of its place in `names`, in every panel."""
    columns = min(len(results), _COLUMNS)
    rows = -(-len(results) // columns)
    sheet = Figure(figsize=(3.7 * columns + 0.8, 3.2 * rows + 0.4), dpi=110, layout="constrained")
    for place, result in enumerate(results, start=1):
        axes, methods = sheet.add_subplot(rows, columns, place), result["methods"]
        final_scores(axes, methods, [SERIES[names.index(method["name"])] for method in methods])
        scripts = {name: score for name, score in result["baselines"].items() if name not in ("random", "idle")}
        low, high = min(*axes.get_ylim(), *scripts.values()), max(*axes.get_ylim(), *scripts.values())
        axes.set_ylim(low - 0.04 * (high - low), high + 0.04 * (high - low))
        charts.style(axes, result["task"], "", textwrap.fill(result["score_name"], 28))
        charts.baseline_lines(axes, scripts)
    title = "Test scores at equal steps: each seed, the interquartile mean and its 95% interval. Dotted: scripts."
    sheet.suptitle(textwrap.fill(title, 52 * columns), x=0.005, ha="left", fontsize=11, color=MUTED)
    return charts.png(sheet)
