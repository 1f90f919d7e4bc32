"""report.html: one run on one page that works offline."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from neurogames.viz import opponents, pages
from neurogames.viz.audits import audit_text
from neurogames.viz.cast import Cast
from neurogames.viz.drawn import DrawnNetwork
from neurogames.viz.fonts import FAMILY, printable
from neurogames.viz.numbers import NOT_FINITE, generations_text, number_text, score_text
from neurogames.viz.render import to_data
from neurogames.viz.replay import Replay

_REPLAYS = """
<div id="{0}choices" class="choices"></div><p id="{0}caption"></p>
<div class="controls"><button id="{0}pause" type="button">Pause</button>
<input id="{0}frame" type="range" min="0" aria-label="Frame"><output id="{0}frame-label"></output></div>
<div class="side-by-side"><canvas id="{0}game"></canvas>
<div><div class="scroll"><canvas id="{0}activity"></canvas></div></div></div>
"""
_GROWTH = """
<div class="controls"><input id="generation" type="range" min="0" aria-label="Generation">
<output id="generation-label"></output></div><div class="scroll"><canvas id="topology"></canvas></div>
"""
_STEERED = (
    "A person trained this team at the play page, and the sliders' moves were not recorded, so no command repeats it. "
    "This one trains a new team, for one generation, with the sliders as they were left."
)


class CastSection(NamedTuple):
    title: str
    picture: Cast
    replays: dict[str, Replay]  # by the letters that mark their players


@dataclass(frozen=True)
class Report:
    title: str
    summary: dict[str, Any] | None  # None while the run is in progress
    rows: list[dict[str, Any]]
    charts: dict[str, bytes]  # PNGs by description
    networks: dict[str, DrawnNetwork]  # by label, in order
    replays: dict[str, Replay]  # by label
    command: str
    settings: str
    further: dict[str, bytes] = field(default_factory=dict)  # PNGs of the champion's genome
    cast: CastSection | None = None


def report_page(report: Report) -> str:
    data: dict[str, Any] = {"font": FAMILY}
    summary = report.summary or {}
    sections = [result_section(report.summary, report.rows)]
    if report.replays:
        sections.append(pages.section("Replay", _REPLAYS.format("")))
        data["replays"] = _replays_data(report.replays)
    if report.cast:
        title, (scene, notes, marked), replays = report.cast
        advice = "Point at a player to see its numbers." + " Click a letter to see that one play." * bool(replays)
        canvas = '<div class="scroll"><canvas id="cast"></canvas></div>'
        sections.append(
            pages.section(title, pages.element("p", advice), canvas, _REPLAYS.format("cast-") if replays else "")
        )
        data["cast"] = {"picture": to_data([scene], [notes]), "marked": marked, "replays": _replays_data(replays)}
    if report.further or summary.get("formulas"):
        texts = [pages.element("p", f"{name} = {text}") for name, text in summary.get("formulas", {}).items()]
        images = (pages.chart(png, name) for name, png in report.further.items())
        sections.append(pages.section("The champion", *texts, *images))
    if changes := summary.get("changes"):
        sections.append(pages.section("What evolution changed", *(pages.element("p", text) for text in changes)))
    if report.networks:
        sections.append(pages.section("How the best player changed", pages.element("p", _slider_text(report)), _GROWTH))
        scenes, _, notes_of_each = zip(*report.networks.values(), strict=True)
        data["growth"] = {"networks": to_data(scenes, notes_of_each), "labels": list(report.networks)}
    if report.charts and not (summary.get("steered") and len(report.rows) == 1):
        sections.append(pages.section("Curves", *(pages.chart(png, name) for name, png in report.charts.items())))
    settings = f"<details><summary>Every setting</summary>{pages.element('pre', report.settings)}</details>"
    heading = ("Its settings", pages.element("p", _STEERED)) if summary.get("steered") else ("Repeat this run",)
    sections.append(pages.section(*heading, pages.element("pre", report.command), settings))
    return pages.page(report.title, sections, ("notes.js", "report.js"), data)


def _replays_data(replays: dict[str, Replay]) -> list[dict[str, Any]]:
    def data(label: str, replay: Replay) -> dict[str, Any]:
        still = replay.network.scene
        return {
            "label": label,
            "caption": printable(replay.caption),
            "game": to_data(replay.scenes),
            "network": to_data([still], [replay.network.notes]),
            "lamps": to_data([still._replace(shapes=replay.network.lit(values)) for values in replay.activity]),
            "framesPerSecond": replay.frames_per_second,
        }

    return [data(label, replay) for label, replay in replays.items()]


def _slider_text(report: Report) -> str:
    shown, total = len(report.networks.keys() - {"champion"}), report.rows[-1]["generation"] if report.rows else 0
    which = "each generation" if shown == total else f"{shown} of the {total:,} generations, evenly spread"
    text = f"The slider has the best of {which}, and last the champion." if shown else "This is the champion."
    return text + " Point at a node or a link to read it." * any(one.notes for one in report.networks.values())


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
    if summary.get("steered"):
        effort = f"{summary['steps']:,} game steps and {summary['seconds']:.0f} s"
        sentences[-1] = f"It was trained for {effort} in all, starting at the play page."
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
