"""A player's scores against each opponent and level, as a table of text."""

from typing import Any

from neurogames.viz.numbers import number_text

_MARKS = {True: "yes", False: "no", None: ""}
EXPLANATION = "Scores against opponents that training never met say the most about a champion's strength."


def has_several(result: dict[str, Any]) -> bool:
    return len(result.get("against", ())) > 1


def table(entries: list[dict[str, Any]]) -> list[list[str]]:
    """Returns a heading and a row for each entry. Only a run's champion can have met an opponent."""
    rows = [["against", "score", "95% interval", "games", "met in training"]]
    for entry in entries:
        interval = " to ".join(map(number_text, entry["ci95"])) if entry["ci95"] else "-"
        rows.append(
            [entry["name"], number_text(entry["score"]), interval, f"{entry['episodes']:,}", _MARKS[entry["met"]]]
        )
    return rows if any(entry["met"] is not None for entry in entries) else [row[:-1] for row in rows]
