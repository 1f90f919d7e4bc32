"""Plain-text tables."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from neurogames.settings import as_typed
from neurogames.viz import numbers


def aligned(rows: Iterable[Sequence[object]], indent: str = "  ") -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join((indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells)


def describe_settings(settings: Any, prefix: str = "") -> list[dict[str, Any]]:
    described = []
    for field in fields(settings):
        doc, choices = field.metadata.get("doc", ""), field.metadata.get("choices")
        doc += f" ({', '.join(choices)})" if choices else ""
        described.append({"name": prefix + field.name, "default": getattr(settings, field.name), "doc": doc})
    return described


def settings_table(described: list[dict[str, Any]]) -> str:
    return aligned((f"{entry['name']}={as_typed(entry['default'])}", entry["doc"]) for entry in described)


def with_settings(usage: str, *settings: Any) -> str:
    return f"{usage}\n\n{settings_table([entry for group in settings for entry in describe_settings(group)])}"


def score_text(result: dict[str, Any]) -> str:
    return numbers.score_text(result).replace(" (", "  (", 1)


def score_heading(result: dict[str, Any], opponents: list[str]) -> str:
    against = f" against {', '.join(opponents)}" if opponents else ""
    direction = ", of which less is better" if result.get("minimize") else ""
    return f"Test score over {result['episodes']:,} episodes{against}: {result['score_name']}{direction}"
