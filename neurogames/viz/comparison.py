"""A comparison's result as a figure, a page, Markdown and CSV."""

import itertools
import re
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from neurogames.records.comparison import Curve
from neurogames.records.spreadsheet import csv_text
from neurogames.viz import charts, pages
from neurogames.viz.colours import MUTED, SERIES
from neurogames.viz.comparison_text import (
    everyone,
    findings,
    heading,
    method_table,
    methods_text,
    opponent_table,
    pair_findings,
    pair_table,
    seed_table,
    verdict,
)

Result = dict[str, Any]


def comparison_figure(result: Result, curves: dict[str, list[Curve]]) -> bytes:
    """Draws the comparison. `curves` holds, for "steps" and for "seconds", one for each of `everyone`."""
    methods = everyone(result)
    colours = [*itertools.islice(itertools.cycle(SERIES), len(result["methods"])), MUTED]
    sheet, panels = charts.figure(3, width=4.2, height=3.9)
    by_steps, by_seconds, final = panels
    for axes, along, label in ((by_steps, "steps", "game steps"), (by_seconds, "seconds", "seconds")):
        for method, colour, curve in zip(methods, colours, curves[along], strict=False):
            dashes = "--" if colour == MUTED else "-"
            axes.fill_between(curve.x, *curve.band, color=colour, alpha=0.16, linewidth=0)
            axes.plot(curve.x, curve.iqm, dashes, color=colour, linewidth=1.6, label=_wrapped(method["name"], 32))
        charts.style(axes, f"Validation, by {label}", label, result["score_name"] if axes is by_steps else "")
        charts.count_along_x(axes)
        axes.set_xlim(left=0)
    charts.legend(by_steps)
    final_scores(final, methods, colours)
    limits = [limit for axes in panels for limit in axes.get_ylim()]
    limits += [score for score in result["baselines"].values() if score is not None]
    for axes in panels:
        axes.set_ylim(min(limits) - 0.03 * np.ptp(limits), max(limits))
        if axes is final or result["validated_as_tested"]:
            charts.baseline_lines(axes, result["baselines"], labelled=axes is final)
    title = f"{result['task']}: interquartile mean over seeds, with its 95% bootstrap interval"
    if not result["comparable"]:
        title += ". NOT COMPARABLE: comparison.md says why"
    sheet.suptitle(
        charts.literal(title),
        x=0.005,
        ha="left",
        fontsize=11,
        color=MUTED,
    )
    return charts.png(sheet)


def _wrapped(name: str, width: int) -> str:
    return "\n".join(map(charts.literal, textwrap.wrap(name, width, max_lines=4)))


def final_scores(axes: Axes, methods: list[dict[str, Any]], colours: list[str]) -> None:
    for place, (method, colour) in enumerate(zip(methods, colours, strict=False)):
        scores = method["scores"]
        axes.bar(place, np.ptp(method["ci95"]), 0.6, method["ci95"][0], color=colour, alpha=0.16)
        axes.hlines(method["iqm"], place - 0.3, place + 0.3, colour, linewidth=1.6)
        axes.plot(
            place + (np.arange(len(scores)) + 0.5) * 0.5 / len(scores) - 0.25,
            scores,
            "o",
            color=colour,
            markersize=3.5,
        )
    crowded = len(methods) > 4
    names = [_wrapped(method["name"], 26 if crowded else 44 // len(methods)) for method in methods]
    axes.set_xticks(range(len(methods)), names, rotation=90 if crowded else 0)
    axes.use_sticky_edges = False
    charts.style(axes, "Test score of each seed", "", "")


def comparison_page(result: Result, figure: bytes) -> str:
    def table(rows: list[list[str]]) -> str:
        return pages.table(rows[0], rows[1:])

    def paragraphs(*texts: str) -> str:
        return "".join(pages.element("p", text) for text in texts)

    lead = f'<div class="verdict">{paragraphs(verdict(result))}</div>{paragraphs(methods_text(result))}'
    notes = paragraphs(heading(result), *findings(result))
    sections = [
        pages.section("Result", lead, table(method_table(result)), notes, pages.chart(figure, "curves and scores")),
        pages.section("Each seed", table(seed_table(result))),
    ]
    if against := opponent_table(result):
        sections.append(pages.section("Against each opponent or level", table(against)))
    if result["pairs"]:
        sections.append(pages.section("Pairs", paragraphs(*pair_findings(result)), table(pair_table(result))))
    return pages.page(f"Comparison on {result['task']}", sections)


def comparison_markdown(result: Result) -> str:
    def literal(text: str) -> str:
        return re.sub(r"([\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))

    def table(rows: list[list[str]]) -> str:
        lines = [" | ".join(map(literal, row)) for row in rows]
        return "\n".join(f"| {line} |" for line in (lines[0], " | ".join(["---"] * len(rows[0])), *lines[1:]))

    blocks = [
        f"# Comparison on {literal(result['task'])}",
        f"**{literal(verdict(result))}**",
        literal(methods_text(result)),
        table(method_table(result)),
        literal(heading(result)),
    ]
    blocks += [
        *map(literal, findings(result)),
        "![Curves and scores](comparison.png)",
        table(seed_table(result)),
    ]
    if against := opponent_table(result):
        blocks.append(table(against))
    if result["pairs"]:
        blocks += [*map(literal, pair_findings(result)), table(pair_table(result))]
    return "\n\n".join(blocks) + "\n"


def comparison_csv(result: Result) -> str:
    """Returns a line for each run, with its method's figures, the swept settings and its own figures."""
    shared = ("iqm", "steps", "seconds", "hidden", "links", "steps_to_target", "seconds_to_target")
    figures = [f"method_{key}" for key in (*shared, "ci95_low", "ci95_high", "init", "head_start_steps")]
    first = result["methods"][0]
    settings = [f"{key}_budget" if key == "steps" else key for key in first["settings"]]
    rows = [["method", "seed", "score", "run", *figures, *settings, *first["by_run"][0]]]
    for method in everyone(result):
        start = method.get("head_start") or {}
        values = [*(method[key] for key in shared), *method["ci95"], start.get("init"), start.get("steps")]
        for *run, own in zip(method["seeds"], method["scores"], method["runs"], method["by_run"], strict=True):
            rows.append([method["name"], *run, *values, *method["settings"].values(), *own.values()])
    return csv_text(rows)
