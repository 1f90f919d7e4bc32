"""Refuses positions that no game can reach. Composed ones pass: it asks for a last move only where the
position implies one, by a double check or an en passant square.
"""

from collections import Counter
from collections.abc import Iterator

from neurogames.errors import UserError
from neurogames.sims.boards.chess.board import (
    A1,
    BISHOP,
    BLACK,
    COLOUR_NAMES,
    E1,
    H1,
    KING,
    KNIGHT,
    MIRROR,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    square_name,
)
from neurogames.sims.boards.chess.diagram import Diagram, Piece
from neurogames.sims.boards.chess.directions import DIAGONAL_STEPS, KNIGHT_STEPS, STRAIGHT_STEPS, ray

_STEPS = {
    KNIGHT: KNIGHT_STEPS,
    BISHOP: DIAGONAL_STEPS,
    ROOK: STRAIGHT_STEPS,
    QUEEN: DIAGONAL_STEPS + STRAIGHT_STEPS,
    KING: DIAGONAL_STEPS + STRAIGHT_STEPS,
}
_NORTHWARDS = {WHITE: 1, BLACK: -1}
_ROOK_HOMES = {"K": (WHITE, H1), "Q": (WHITE, A1), "k": (BLACK, H1 ^ MIRROR), "q": (BLACK, A1 ^ MIRROR)}


def check_possible(diagram: Diagram, mover: int, rights: str, passed: int) -> None:
    for colour in (WHITE, BLACK):
        _check_army(diagram, colour)
    for right in rights:
        _check_right(diagram, right)
    if _checkers(diagram, 1 - mover):
        raise UserError(f"{COLOUR_NAMES[1 - mover]} is in check, but it is {COLOUR_NAMES[mover]}'s move.")
    if passed != NO_SQUARE:
        _check_en_passant(diagram, mover, passed)
    _check_checkers(diagram, mover)


def _check_army(diagram: Diagram, colour: int) -> None:
    name = COLOUR_NAMES[colour]
    army = {square: piece.kind for square, piece in diagram.items() if piece.colour == colour}
    counts = Counter(army.values())
    if counts[KING] != 1:
        raise UserError(f"each side needs exactly one king, but {name} has {counts[KING]}.")
    for square, kind in army.items():
        if kind == PAWN and square // 8 in (0, 7):
            raise UserError(f"a pawn cannot stand on the first or last rank, but one is on {square_name(square)}.")
    if counts[PAWN] > 8:
        raise UserError(f"{name} has too many pawns: {counts[PAWN]}, and 8 is the most.")
    if len(army) > 16:
        raise UserError(f"{name} has too many pieces: {len(army)}, and 16 is the most.")
    bishops = Counter((square // 8 + square) % 2 for square, kind in army.items() if kind == BISHOP)
    extras = [counts[QUEEN] - 1, counts[ROOK] - 2, counts[KNIGHT] - 2, *(count - 1 for count in bishops.values())]
    promoted = sum(max(extra, 0) for extra in extras)
    if promoted > 8 - counts[PAWN]:
        raise UserError(f"{name} has too many promoted pieces: {promoted}, with {counts[PAWN]} of 8 pawns left.")


def _check_right(diagram: Diagram, right: str) -> None:
    colour, rook = _ROOK_HOMES[right]
    king = E1 ^ MIRROR * colour
    if diagram.get(king) != Piece(colour, KING) or diagram.get(rook) != Piece(colour, ROOK):
        raise UserError(
            f"the castling right {right!r} needs the {COLOUR_NAMES[colour]} king on {square_name(king)} "
            f"and its rook on {square_name(rook)}."
        )


def _check_en_passant(diagram: Diagram, mover: int, passed: int) -> None:
    def impossible(reason: str) -> UserError:
        return UserError(f"the en passant square {square_name(passed)} is impossible: {reason}.")

    rank = 6 if mover == WHITE else 3
    if passed // 8 + 1 != rank:
        raise impossible(f"with {COLOUR_NAMES[mover]} to move it must be on rank {rank}")
    origin, passer = passed + 8 * _NORTHWARDS[mover], passed - 8 * _NORTHWARDS[mover]
    if diagram.get(passer) != Piece(1 - mover, PAWN):
        raise impossible(f"there is no {COLOUR_NAMES[1 - mover]} pawn on {square_name(passer)}")
    if passed in diagram or origin in diagram:
        raise impossible(f"{square_name(passed)} and {square_name(origin)} must be empty")
    if _checkers(diagram, mover) and _checkers(_taken_back(diagram, passer, origin), mover):
        raise impossible("the pawn's double step cannot have given this check")


def _check_checkers(diagram: Diagram, mover: int) -> None:
    checkers = _checkers(diagram, mover)
    names = " and ".join(map(square_name, checkers))
    if len(checkers) > 2:
        raise UserError(f"{COLOUR_NAMES[mover]} is in check from {names}, but there can be two checkers at most.")
    if len(checkers) == 2 and all(_checkers(earlier, mover) for earlier in _earlier_diagrams(diagram, 1 - mover)):
        raise UserError(f"the double check from {names} is impossible: no move can have given it.")


def _checkers(diagram: Diagram, colour: int) -> list[int]:
    """Returns the squares of the pieces that attack this colour's king."""
    king = next(square for square, piece in diagram.items() if piece == Piece(colour, KING))
    return sorted(s for s, piece in diagram.items() if piece.colour != colour and king in _attacks(diagram, s))


def _attacks(diagram: Diagram, square: int) -> Iterator[int]:
    colour, kind = diagram[square]
    for step in _STEPS.get(kind, ((-1, _NORTHWARDS[colour]), (1, _NORTHWARDS[colour]))):
        for reached in ray(square, step):
            yield reached
            if reached in diagram or kind in (PAWN, KNIGHT, KING):
                break


def _taken_back(diagram: Diagram, target: int, origin: int) -> Diagram:
    return {origin if square == target else square: piece for square, piece in diagram.items()}


def _earlier_diagrams(diagram: Diagram, colour: int) -> Iterator[Diagram]:
    """Returns the diagrams from which a move by this colour could lead here. One pawn stands for whatever it took."""
    victim = Piece(1 - colour, PAWN)
    for square, piece in diagram.items():
        if piece.colour != colour:
            continue
        if piece.kind != PAWN:
            for origin in set(_attacks(diagram, square)) - diagram.keys():
                yield _taken_back(diagram, square, origin) | {square: victim}
        if piece.kind == PAWN or (piece.kind != KING and (square ^ MIRROR * colour) // 8 == 7):
            yield from _before_pawn_moves(diagram | {square: Piece(colour, PAWN)}, square)


def _before_pawn_moves(diagram: Diagram, square: int) -> Iterator[Diagram]:
    colour = diagram[square].colour
    rank, back = (square ^ MIRROR * colour) // 8 + 1, -_NORTHWARDS[colour]
    victim, behind = Piece(1 - colour, PAWN), square + 8 * back
    if rank == 2:
        return
    if behind not in diagram:
        yield _taken_back(diagram, square, behind)
        if rank == 4 and behind + 8 * back not in diagram:
            yield _taken_back(diagram, square, behind + 8 * back)
    for origin in ray(square, (-1, back))[:1] + ray(square, (1, back))[:1]:
        if origin not in diagram:
            yield _taken_back(diagram, square, origin) | {square: victim}
            if rank == 6 and behind not in diagram:
                yield _taken_back(diagram, square, origin) | {behind: victim}
