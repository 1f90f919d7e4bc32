"""Writes the table of docs/reproductions.md from reproductions.yaml and the stored results of `make reproduce`."""

import json
import re
from pathlib import Path

import yaml

from benchmarks import docs

RESULTS = Path(__file__).parent / "results"
_REFERENCE = re.compile(r"\{(\w+)\|([^|}]+)\|([^|}]+)\}")


def cell(row: str, line: str, column: str) -> str:
    """From a row's table: the first line with those words in it, and the first column whose heading starts so."""
    header, *lines = json.loads((RESULTS / f"{row}.json").read_text("utf-8"))["figures"]
    cells = next(cells for cells in lines if line in " ".join(cells))
    figure = next(figure for heading, figure in zip(header, cells, strict=True) if heading.startswith(column))
    return figure.partition(" (")[0]


def tables() -> str:
    parts = []
    for heading, systems in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8")).items():
        lines = [["System and command", "Published", "Ours", "What differs"]]
        for system in systems:
            name = f"[{system['name']}]({system['page']}), {system['by']}<br>`{system['command']}`"
            ours = _REFERENCE.sub(lambda found: cell(*found.groups()), system["ours"])
            lines.append([name, system["published"], ours, system["differs"]])
        parts.append(f"## {heading}\n\n{docs.markdown_table(lines)}")
    return "\n\n".join(parts)


def publish() -> None:
    docs.publish("reproductions", tables())


if __name__ == "__main__":
    publish()
