"""Writes measured tables into the docs, between `<!-- table: NAME -->` and `<!-- end -->`."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def markdown_table(rows: Sequence[Sequence[object]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def block(name: str) -> re.Pattern[str]:
    return re.compile(rf"(<!-- table: {name} -->\n)(.*?)(<!-- end -->)", re.DOTALL)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def publish(name: str, markdown: str) -> None:
    for page in pages():
        text, count = block(name).subn(lambda found: f"{found[1]}{markdown}\n{found[3]}", page.read_text("utf-8"))
        if count:
            page.write_text(text, "utf-8")


def commit() -> str:
    """The commit that is checked out, marked if the package differs from it."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True, check=False).stdout.strip()

    return git("rev-parse", "--short", "HEAD") + ("+changes" if git("status", "--porcelain", "neurogames") else "")
