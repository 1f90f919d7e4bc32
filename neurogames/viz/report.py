"""report.html: one run on one page that works offline."""

from dataclasses import dataclass, field
from typing import Any

from neurogames.shapes import Scene
from neurogames.viz import opponents, pages
from neurogames.viz.audits import audit_text
from neurogames.viz.fonts import FAMILY
from neurogames.viz.numbers import NOT_FINITE, generations_text, number_text, score_text
from neurogames.viz.render import to_data
from neurogames.viz.replay import Replay

_REPLAY = """
<div class="controls"><button id="pause" type="button">Pause</button>
<input id="frame" type="range" min="0" aria-label="Frame"><output id="frame-label"></output></div>
<div class="side-by-side"><canvas id="game"></canvas><canvas id="activity"></canvas></div>
"""
_GROWTH = """
<div class="controls"><input id="generation" type="range" min="0" aria-label="Generation">
<output id="generation-label"></output></div><div class="scroll"><canvas id="topology"></canvas></div>
"""


@dataclass(frozen=True)
class Report:
    title: str
    summary: dict[str, Any] | None  # None while the run is in progress
    rows: list[dict[str, Any]]
    charts: dict[str, bytes]  # PNGs by description
    networks: dict[str, Scene]  # by label, in order
    replay: Replay | None
    command: str
    settings: str
    further: dict[str, bytes] = field(default_factory=dict)  # PNGs of the champion's genome


def report_page(report: Report) -> str:
    data: dict[str, Any] = {"font": FAMILY}
    sections = [result_section(report.summary, report.rows)]
    if replay := report.replay:
        sections.append(pages.section("Replay", pages.element("p", replay.caption), _REPLAY))
        still = replay.network.scene
        data["replay"] = {
            "game": to_data(replay.scenes),
            "network": to_data([still]),
            "lamps": to_data([still._replace(shapes=replay.network.lit(values)) for values in replay.activity]),
            "framesPerSecond": replay.frames_per_second,
        }
    formulas = (report.summary or {}).get("formulas", {})
    if report.further or formulas:
        texts = [pages.element("p", f"{name} = {text}") for name, text in formulas.items()]
        sections.append(
            pages.section("The champion", *texts, *(pages.image(png, name) for name, png in report.further.items()))
        )
    if changes := (report.summary or {}).get("changes"):
        sections.append(pages.section("What evolution changed", *(pages.element("p", text) for text in changes)))
    if report.networks:
        sections.append(pages.section("The best of each generation", _GROWTH))
        data["growth"] = {
            "networks": to_data(list(report.networks.values())),
            "labels": list(report.networks),
        }
    if report.charts:
        sections.append(pages.section("Curves", *(pages.image(png, name) for name, png in report.charts.items())))
    settings = f"<details><summary>Every setting</summary>{pages.element('pre', report.settings)}</details>"
    sections.append(pages.section("Repeat this run", pages.element("pre", report.command), settings))
    return pages.page(report.title, sections, "report.js", data)


def result_section(summary: dict[str, Any] | None, generations: list[dict[str, Any]]) -> str:
    if summary is None:
        text = "This run has not finished a generation yet."
        if generations:
            last = generations[-1]
            text = (
                f"This run has not ended, so it has no test score. After {generations_text(last['generation'])} and "
                f"{last['steps']:,} game steps, its champion scores {number_text(last['champion'])} in validation."
            )
        return pages.section("So far", pages.element("p", text))
    sentences = [
        f"The champion's {summary['score_name']} is {score_text(summary)} over {summary['episodes']:,} test episodes.",
        f"{generations_text(summary['generations'])} took "
        f"{summary['steps']:,} game steps and {summary['seconds']:.0f} s on {summary['device']}.",
    ]
    if summary.get("minimize"):
        sentences.insert(1, "Less is better.")
    if "solved" in summary:
        sentences.append(
            f"{'Solved' if summary['solved'] else 'Not solved'} in {summary['evaluations']:,} evaluations."
        )
    if "audit" in summary:
        sentences.append(audit_text(summary["audit"]))
    if rival := summary.get("rival"):
        sentences.append(
            f"The other population's champion has a {rival['score_name']} of {number_text(rival['score'])}."
        )
    scores = {"champion": summary["score"], **summary["baselines"]}
    metrics = {"champion": summary["metrics"], **summary["baseline_metrics"]}
    rows = [[name, number_text(score), *map(_three_digits, metrics[name].values())] for name, score in scores.items()]
    header = ["player", "score", *(name.replace("_", " ") for name in summary["metrics"])]
    parts = [*(pages.element("p", text) for text in sentences), pages.table(header, rows)]
    if opponents.has_several(summary):
        header, *rows = opponents.table(summary["against"])
        parts += [pages.element("p", opponents.EXPLANATION), pages.table(header, rows)]
    return pages.section("Result", *parts)


def _three_digits(value: float | None) -> str:
    if value is None:
        return NOT_FINITE
    return f"{value:.3g}" if not 100 <= abs(value) < 1e12 else f"{value:,.0f}"
