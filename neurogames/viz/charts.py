"""What all charts share. They use matplotlib's figures directly, so no global style or backend is touched."""

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from neurogames.viz.colours import FAINT, INK, MUTED
from neurogames.viz.fonts import printable


def literal(text: str) -> str:
    """Escapes dollar signs, between which matplotlib would read text as mathematics."""
    return printable(text).replace("$", r"\$")


def figure(columns: int = 1, width: float = 5.6, height: float = 3.7) -> tuple[Figure, list[Axes]]:
    sheet = Figure(figsize=(width * columns, height), dpi=130, layout="constrained")
    return sheet, list(sheet.subplots(1, columns, squeeze=False)[0])


def style(axes: Axes, title: str, x_label: str, y_label: str) -> None:
    axes.set_title(literal(title), loc="left", fontsize=11, color=INK)
    axes.set_xlabel(literal(x_label), fontsize=9, color=MUTED)
    axes.set_ylabel(literal(y_label), fontsize=9, color=MUTED)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(MUTED)
    axes.tick_params(colors=MUTED, labelsize=9)
    axes.grid(axis="y", color=FAINT, linewidth=0.7)
    axes.set_axisbelow(True)


def count_along_x(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))


def legend(axes: Axes) -> None:
    axes.legend(frameon=True, edgecolor="none", fontsize=9, labelcolor=INK)


def baseline_lines(axes: Axes, scores: Mapping[str, float | None], labelled: bool = True) -> None:
    """Draws dotted lines, named in the right margin; names that would collide are moved apart."""
    baselines = {name: score for name, score in scores.items() if score is not None}
    for score in baselines.values():
        axes.axhline(score, color=MUTED, linewidth=0.9, linestyle=":")
    if not labelled:
        return
    low, high = axes.get_ylim()
    height = -np.inf
    for name, score in sorted(baselines.items(), key=lambda item: item[1]):
        height = max((score - low) / (high - low), height + 0.05)
        axes.text(1.01, height, literal(name), transform=axes.transAxes, va="center", fontsize=8, color=MUTED)


def png(sheet: Figure) -> bytes:
    buffer = io.BytesIO()
    sheet.savefig(buffer, format="png", metadata={"Software": None})
    return buffer.getvalue()
