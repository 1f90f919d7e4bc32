"""Reads and writes Forsyth-Edwards Notation."""

import re

import numpy as np

from neurogames.errors import UserError, quote
from neurogames.sims.boards.chess.board import BLACK, KIND_LETTERS, KINDS, MIRROR, NO_SQUARE, Position, square_name
from neurogames.sims.boards.chess.diagram import Diagram, Piece, diagram_of, pieces_of
from neurogames.sims.boards.chess.possible import check_possible

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_LONGEST_TEXT = 1000
_COUNTER_DIGITS = 6
_PIECES = {letter: Piece(*divmod(index, KINDS)) for index, letter in enumerate(KIND_LETTERS + KIND_LETTERS.lower())}
_LETTERS = {piece: letter for letter, piece in _PIECES.items()}
_RIGHTS = ("KQkq", "kqKQ")  # in the order of their bits, by the colour to move
_BEFORE_OPERATIONS = re.compile(r"\s*(?:\S+\s+){3}[^\s;]+(?:\s+[0-9-]+){0,2}(?=\s*;|\s+[A-Za-z]\w+(?:[\s;]|$))")
_SQUARES = {square_name(square): square for square in range(64)} | {"-": NO_SQUARE}


def read(text: str) -> Position:
    """Parses a FEN.

    The counters may be left out. Raises UserError if the text is malformed or the position impossible.
    """
    if len(text) > _LONGEST_TEXT:
        raise UserError(f"the FEN is too long: it has {len(text):,} characters, and the limit is {_LONGEST_TEXT:,}.")
    fields = text.removeprefix("\ufeff").split()
    if [field.lower() for field in fields] == ["startpos"]:
        fields = START.split()
    if not 4 <= len(fields) <= 6:
        raise UserError(
            "a FEN has 4 to 6 fields (pieces, side to move, castling, en passant and two optional counters), "
            f"but {quote(text)} has {len(fields)}."
        )
    fields += ["0", "1"][len(fields) - 4 :]
    diagram, colour, rights = _diagram(fields[0]), _colour(fields[1]), _rights(fields[2])
    passed = _SQUARES.get(fields[3].lower())
    if passed is None:
        raise UserError(f"the en passant field must be a square or '-', not {quote(fields[3])}.")
    clock, move_number = _counter(fields[4], "halfmove clock"), max(_counter(fields[5], "move number"), 1)
    check_possible(diagram, colour, rights, passed)
    castling = sum(1 << _RIGHTS[colour].index(right) for right in rights)
    return Position(pieces_of(diagram, colour), colour, castling, _turned(passed, colour), clock, move_number)


def split_operations(text: str) -> tuple[str, str]:
    """Returns the position of an EPD record, and its operations, such as `bm e4; id "one";`. A FEN has none."""
    position = _BEFORE_OPERATIONS.match(text)
    return (position[0], text[position.end() :]) if position else (text, "")


def write(position: Position) -> str:
    colour, castling, passed, clock, move_number = map(int, position[1:])
    diagram = diagram_of(np.asarray(position.pieces), colour)
    squares = "".join(_LETTERS[diagram[square]] if square in diagram else "." for square in range(64))
    ranks = "/".join(squares[first : first + 8] for first in range(56, -1, -8))
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks)
    rights = "".join(right for right in "KQkq" if castling >> _RIGHTS[colour].index(right) & 1)
    en_passant = "-" if passed == NO_SQUARE else square_name(_turned(passed, colour))
    return f"{placement} {'wb'[colour]} {rights or '-'} {en_passant} {clock} {move_number}"


def _turned(square: int, colour: int) -> int:
    return square ^ MIRROR if colour == BLACK and square != NO_SQUARE else square


def _diagram(placement: str) -> Diagram:
    ranks = placement.split("/")
    if len(ranks) != 8:
        raise UserError(f"a FEN has 8 ranks with '/' between them, but this one has {len(ranks)}.")
    diagram = {}
    for rank, letters in zip(range(7, -1, -1), ranks, strict=True):
        file = 0
        for letter in letters:
            if letter in _PIECES:
                diagram[8 * rank + file] = _PIECES[letter]
                file += 1
            elif letter in "123456789":
                file += int(letter)
            else:
                raise UserError(f"unknown piece {quote(letter)} on rank {rank + 1}. Pieces are {''.join(_PIECES)}.")
        if file != 8:
            raise UserError(f"rank {rank + 1}, {quote(letters)}, has {file} squares instead of 8.")
        if re.search(r"\d\d", letters):
            raise UserError(f"rank {rank + 1}, {quote(letters)}, has two digits in a row.")
    return diagram


def _colour(field: str) -> int:
    if field.lower() not in ("w", "b"):
        raise UserError(f"the side to move must be 'w' or 'b', not {quote(field)}.")
    return "wb".index(field.lower())


def _rights(field: str) -> str:
    if field == "-":
        return ""
    if not set(field) <= set("KQkq") or len(set(field)) < len(field):
        raise UserError(f"castling rights must be '-' or some of 'KQkq', each once, not {quote(field)}.")
    return field


def _counter(field: str, name: str) -> int:
    if field == "-":
        return 0
    if not re.fullmatch(f"[0-9]{{1,{_COUNTER_DIGITS}}}", field):
        most = 10**_COUNTER_DIGITS - 1
        raise UserError(f"the {name} must be a whole number from 0 to {most:,}, not {quote(field)}.")
    return int(field)
