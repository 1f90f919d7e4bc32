"""Runs and comparisons as a notebook shows them: HTML without scripts or styles, which notebooks would strip."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from neurogames.shapes import Scene
from neurogames.viz import curves, pages
from neurogames.viz.comparison_text import findings, heading, method_table, pair_findings, verdict
from neurogames.viz.render import to_png
from neurogames.viz.report import result_section

_NETWORK_WIDTH = 720


def run_html(path: Path, summary: dict[str, Any] | None, rows: Sequence[dict[str, Any]], champion: Scene | None) -> str:
    parts = [pages.element("p", f"The run in {path}"), result_section(summary, list(rows))]
    if rows:
        title, score_name = ("Training", "score") if summary is None else (summary["task"], summary["score_name"])
        parts.append(pages.image(curves.learning_curve(list(rows), title, score_name, {}), "learning curve"))
    if champion:
        scale = min(1.0, _NETWORK_WIDTH / max(champion.width, champion.height))
        parts.append(pages.image(to_png(champion, scale), "the champion"))
    return "".join(f"<div>{part}</div>" for part in parts)


def comparison_html(result: dict[str, Any], figure: bytes | None) -> str:
    header, *rows = method_table(result)
    parts = [
        *(
            pages.element("p", text)
            for text in (verdict(result), heading(result), *findings(result), *pair_findings(result))
        ),
        pages.table(header, rows),
    ]
    if figure:
        parts.append(pages.image(figure, "curves and scores"))
    return "".join(f"<div>{part}</div>" for part in parts)
