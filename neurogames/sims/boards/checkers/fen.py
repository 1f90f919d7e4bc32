"""Positions as Portable Draughts Notation writes them: `B:W21,22,K30:B1,2`, with the side to move first."""

import re
from typing import NamedTuple

from neurogames.errors import UserError, quote
from neurogames.sims.boards.checkers.board import BLACK, WHITE
from neurogames.sims.boards.checkers.squares import CROWNING_ROWS, NUMBERS, set_of

COLOURS = ("black", "white")
LONGEST = 1000
"""In characters."""
MOST_PIECES = 12

_LETTERS = ("B", "W")
_TAG = re.compile(r'\[\s*FEN\s*"([^"]*)"\s*\]')
_ENTRY = re.compile(r"(K?)\s*([0-9]+)(?:\s*-\s*([0-9]+))?")


class Position(NamedTuple):
    """Squares are given by their numbers."""

    colour: int
    pieces: tuple[frozenset[int], ...]  # For each colour.
    kings: frozenset[int]


START = Position(BLACK, (frozenset(NUMBERS[:MOST_PIECES]), frozenset(NUMBERS[-MOST_PIECES:])), frozenset())


def read(text: str) -> Position:
    if len(text) > LONGEST:
        raise UserError(f"a checkers position has at most {LONGEST} characters, but this one has {len(text)}.")
    try:
        return _possible(_position(_bare(text)))
    except UserError as reason:
        raise UserError(f"bad checkers position {quote(text)}: {reason}.") from None


def write(position: Position) -> str:
    def listed(colour: int) -> str:
        entries = (f"K{n}" if n in position.kings else str(n) for n in sorted(position.pieces[colour]))
        return _LETTERS[colour] + ",".join(entries)

    return f"{_LETTERS[position.colour]}:{listed(WHITE)}:{listed(BLACK)}"


def _bare(text: str) -> str:
    """Returns the text in capitals, without its tag or its full stop."""
    text = text.removeprefix("\ufeff").strip().upper()
    if tag := _TAG.fullmatch(text):
        text = tag[1]
    elif text.startswith("["):
        raise UserError('a tag must have the form [FEN "B:W21,22:B1,2"]')
    return text.strip().removesuffix(".").strip()


def _position(text: str) -> Position:
    if text == "STARTPOS":
        return START
    if not text:
        raise UserError("it is empty; write one like B:W21,22,K30:B1,2")
    turn, *parts = (part.strip() for part in text.split(":"))
    if turn not in _LETTERS:
        raise UserError(f"it must begin with the side to move, B or W, and a colon, not with {quote(turn)}")
    lists = _lists(parts)
    is_king: dict[int, bool] = {}
    for number, crowned in (*lists[BLACK], *lists[WHITE]):
        if number in is_king:
            raise UserError(f"square {number} is listed twice")
        is_king[number] = crowned
    pieces = tuple(frozenset(number for number, _ in lists[colour]) for colour in (BLACK, WHITE))
    return Position(_LETTERS.index(turn), pieces, frozenset(number for number in is_king if is_king[number]))


def _lists(parts: list[str]) -> dict[int, list[tuple[int, bool]]]:
    """Returns, for each colour, the square of each piece and whether it is a king."""
    lists = {}
    for part in parts:
        if not part.startswith(_LETTERS):
            raise UserError(f"a list of pieces must begin with B or W, but one is {quote(part)}")
        colour = _LETTERS.index(part[0])
        if colour in lists:
            raise UserError(f"{COLOURS[colour]}'s pieces are listed twice")
        entries = part[1:].split(",") if part[1:] else []
        lists[colour] = [piece for entry in entries for piece in _pieces(entry.strip())]
    for colour in (BLACK, WHITE):
        if colour not in lists:
            raise UserError(f"the list of {COLOURS[colour]}'s pieces is missing")
    return lists


def _pieces(entry: str) -> list[tuple[int, bool]]:
    match = _ENTRY.fullmatch(entry)
    if not match:
        raise UserError(f"{quote(entry)} is not a square like 5, a king like K5 or a range like 1-12")
    first, last = int(match[2]), int(match[3] or match[2])
    for number in (first, last):
        if number not in NUMBERS:
            raise UserError(f"square {quote(number)} is not among the squares 1 to 32")
    if first > last:
        raise UserError(f"the range {first}-{last} runs backwards")
    return [(number, bool(match[1])) for number in range(first, last + 1)]


def _possible(position: Position) -> Position:
    for colour, pieces in enumerate(position.pieces):
        name = COLOURS[colour]
        if len(pieces) > MOST_PIECES:
            raise UserError(f"{name} has {len(pieces)} pieces, but a side has at most {MOST_PIECES}")
        if not pieces and colour != position.colour:
            raise UserError(f"{name} has just moved, but has no pieces")
        for number in sorted(pieces - position.kings):
            if set_of([number]) & CROWNING_ROWS[colour]:
                raise UserError(f"the {name} man on square {number} would have been crowned; write K{number}")
    return position
