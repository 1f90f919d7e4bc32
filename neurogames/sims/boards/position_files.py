"""Finds the positions in a file: a list with one on each line, an EPD or perft suite, or games in PDN or PGN."""

import re
from typing import NamedTuple

from neurogames.sims.boards.contract import BoardGame

_QUOTED = r'"(?:[^"\\\n]|\\.){0,1000}"'
_TAG = re.compile(rf"\[\s*(\w+)\s*({_QUOTED})\s*\]")
_HEADER = re.compile(rf"(?:{_TAG.pattern}\s*)+")
_COMMENT = re.compile(rf"(?P<kept>{_QUOTED})|(?<!\S)#.*|\{{[^{{}}]*\}}")
_POSITION_AMONG_GAMES = re.compile(r"\[\s*FEN|startpos|[BW]\s*:|\w+/\w+/", re.IGNORECASE)
_PERFT_COUNT = re.compile(r"(?:^|;)\s*(?:D|perft)\s*([0-9]{1,3})\s+([0-9][0-9,]{0,30})", re.IGNORECASE)


class Record(NamedTuple):
    line: int
    position: str
    counts: dict[int, int]  # the perft counts that the file gives, by depth
    game_type: str | None = None  # PDN's number for the kind of draughts


def record_of(sim: BoardGame, text: str, line: int = 1) -> Record:
    position, annotations = sim.split_annotations(text)
    counts = _PERFT_COUNT.findall(re.sub(_QUOTED, "", annotations))
    return Record(line, position.strip(), {int(depth): int(count.replace(",", "")) for depth, count in counts})


def records_in(sim: BoardGame, text: str) -> list[Record]:
    """Returns the positions in the order of the file. Of a game it takes the FEN tag, and skips the moves."""
    text = _COMMENT.sub(lambda found: found["kept"] or _blanked(found), text)
    lines = [line.strip() for line in _HEADER.sub(_blanked, text).split("\n")]
    if _HEADER.search(text):
        lines = [line if _POSITION_AMONG_GAMES.match(line) else "" for line in lines]
    plain = [record_of(sim, line, number) for number, line in enumerate(lines, 1) if line]
    return sorted(plain + _tagged(text), key=lambda record: record.line)


def _tagged(text: str) -> list[Record]:
    records, line, counted_to = [], 1, 0
    for header in _HEADER.finditer(text):
        tags = [(tag[1].lower(), tag[2][1:-1].strip(), tag.start()) for tag in _TAG.finditer(text, *header.span())]
        game_type = next((value.partition(",")[0].strip() for name, value, _ in tags if name == "gametype"), None)
        for name, value, start in tags:
            if name == "fen":
                line, counted_to = line + text.count("\n", counted_to, start), start
                records.append(Record(line, value, {}, game_type))
    return records


def _blanked(found: re.Match[str]) -> str:
    """Returns a space and the line ends, so that later lines keep their numbers."""
    return " " + "\n" * found[0].count("\n")
