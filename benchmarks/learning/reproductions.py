"""Writes the table of docs/reproductions.md from reproductions.yaml and the stored results of `make reproduce`."""

from pathlib import Path

import yaml

from benchmarks import docs
from benchmarks.learning.row import RESULTS, stored


def tables() -> str:
    figures = {file.stem: stored(file.stem)["figures"] for file in RESULTS.glob("*.json")}
    parts = []
    for heading, systems in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8")).items():
        lines = [["System and command", "Published", "Ours", "What differs"]]
        for system in systems:
            name = f"[{system['name']}]({system['page']}), {system['by']}<br>`{system['command']}`"
            lines.append([name, system["published"], system["ours"].format_map(figures), system["differs"]])
        parts.append(f"## {heading}\n\n{docs.markdown_table(lines)}")
    return "\n\n".join(parts)


def publish() -> None:
    docs.publish("reproductions", tables())


if __name__ == "__main__":
    publish()
