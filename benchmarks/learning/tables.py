"""Formats stored figures as the cells and the tables of the docs."""

import math
from collections.abc import Iterable
from typing import Any

from benchmarks import docs

Table = list[list[str]]
"""A header and lines. A line of one cell is a sentence to go under the table."""


def markdown(table: Table, command: str) -> str:
    lines = [line for line in table if len(line) > 1]
    sentences = [line[0] for line in table if len(line) == 1]
    return f"{docs.markdown_table(lines)}\n\n{' '.join([*sentences, 'Command:'])} `{command}`"


def scored(result: dict[str, Any], digits: int = 3) -> str:
    """Shows a score with its interval. Games that hold no luck have none."""
    score = f"{result['score']:.{digits}f}"
    if result["ci95"] is None:
        return score
    low, high = result["ci95"]
    return f"{score} ({low:.{digits}f} to {high:.{digits}f})"


def _elo(score: float) -> str:
    return f"{400 * math.log10(score / (1 - score)):+.0f}" if 0 < score < 1 else "no limit"


def in_elo(result: dict[str, Any]) -> str:
    """Shows the lead in rating that a score and its interval stand for."""
    return "{} ({} to {})".format(*map(_elo, (result["score"], *result["ci95"])))


def won_drawn_lost(result: dict[str, Any]) -> str:
    return "{wins} / {draws} / {losses}".format_map(result)


def without_task(settings: str) -> str:
    """Shows a run's settings, or a player's name, in a table that is all about one task."""
    return f"`{' '.join(word for word in settings.split() if not word.startswith('task='))}`"


def minutes_heading(runs: Iterable[dict[str, Any]]) -> str:
    (cores,) = {run["cores"] for run in runs if "cores" in run}
    return "Minutes on 1 core" if cores == 1 else f"Minutes on {cores} cores"


def optional(result: dict[str, Any], name: str, number_format: str) -> str:
    """Shows a figure that only some lines of a table have."""
    return format(result[name], number_format) if name in result else ""


def minutes(result: dict[str, Any]) -> str:
    return optional(result, "minutes", ".1f")
