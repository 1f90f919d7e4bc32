"""Pieces of self-contained HTML pages. Every function escapes the text that it is given."""

import base64
import hashlib
import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources
from typing import Any

from neurogames.viz.fonts import printable


def asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def element(tag: str, text: object) -> str:
    lines = "\n".join(map(printable, str(text).split("\n")))
    return f"<{tag}>{escape(lines)}</{tag}>"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(element("th", name) for name in header)
    body = "".join(f"<tr>{''.join(element('td', cell) for cell in row)}</tr>" for row in rows)
    return f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def image(png: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def chart(png: bytes, description: str) -> str:
    """Returns an image that scrolls on a narrow screen, since its text could not be read if it shrank to fit."""
    return (
        f'<p class="hint">Scroll sideways to see it all.</p><div class="scroll chart">{image(png, description)}</div>'
    )


def section(title: str, *markup: str) -> str:
    return f"<section>{element('h2', title)}{''.join(markup)}</section>"


def page(title: str, markup: Iterable[str], scripts: Sequence[str] = (), data: Any = None, socket: str = "") -> str:
    """Returns an HTML page.

    `scripts` name assets, which follow scenes.js and find `data` there. The page may reach only `socket`.
    """
    policy, tail = "default-src 'none'; img-src data:; style-src 'unsafe-inline'", ""
    if socket:
        policy += f"; connect-src {escape(socket)}"
    if scripts:
        code = "".join(map(asset, ("scenes.js", *scripts)))
        policy += f"; script-src 'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
        payload = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
        tail = f'<script id="data" type="application/json">{payload}</script>\n<script>{code}</script>'
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<link rel="icon" href="data:,">',
        element("title", title),
        f"<style>{asset('page.css')}</style>\n</head>\n<body>\n<main>",
        element("h1", title),
        *markup,
        f"</main>\n{tail}\n</body>\n</html>\n",
    ]
    return "\n".join(lines)
