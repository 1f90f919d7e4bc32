"""The names of moves: UCI for lists, and standard algebraic notation (SAN) for saved games."""

from collections import Counter

from neurogames.sims.boards.chess.board import (
    KIND_LETTERS,
    KIND_NAMES,
    KING,
    MIRROR,
    OWN,
    PAWN,
    THEIR,
    Board,
    square_name,
)
from neurogames.sims.boards.chess.move_list import Move, all_moves, kinds_by_square

_NAMES_BY_MOVER = [[square_name(square ^ mirror) for square in range(64)] for mirror in (0, MIRROR)]


def uci_names(board: Board) -> list[str]:
    names = _square_names(board)
    return [names[move.origin] + names[move.target] + _promotion(move).lower() for move in all_moves(board)]


def san(board: Board, index: int, after: Board) -> str:
    mark = ("+" if after.ends[-1] else "#") if after.in_check else ""
    return _unmarked_san(board, index) + mark


def remark(board: Board, after: Board) -> str:
    """Says what a move took, what it promoted to, and whether it checks."""

    def kinds(of: Board, side: int) -> Counter[int]:
        return Counter(kinds_by_square(of.pieces, side).values())

    words = [f"takes a {KIND_NAMES[kind]}" for kind in kinds(board, THEIR) - kinds(after, OWN)]
    words += [f"promotes to a {KIND_NAMES[kind]}" for kind in kinds(after, THEIR) - kinds(board, OWN)]
    if after.in_check:
        words.append("check" if after.ends[-1] else "checkmate")
    return ", ".join(words)


def _unmarked_san(board: Board, index: int) -> str:
    moves, names = all_moves(board), _square_names(board)
    move = moves[index]
    own, their = (kinds_by_square(board.pieces, side) for side in (OWN, THEIR))
    kind, origin, target = own[move.origin], names[move.origin], names[move.target]
    if kind == KING and abs(move.target - move.origin) == 2:
        return "O-O" if move.target > move.origin else "O-O-O"
    if kind == PAWN:
        capture = f"{origin[0]}x" if origin[0] != target[0] else ""
        return capture + target + (f"={_promotion(move)}" if move.promotion != PAWN else "")
    rivals = [
        names[other.origin]
        for other in moves
        if other != move and other.target == move.target and own[other.origin] == kind
    ]
    # The least of the origin that no rival shares: nothing, the file, the rank, or both.
    hint = next(part for part in ("", *origin, origin) if not any(part in rival for rival in rivals))
    return KIND_LETTERS[kind] + hint + ("x" if move.target in their else "") + target


def _square_names(board: Board) -> list[str]:
    return _NAMES_BY_MOVER[board.position.colour]


def _promotion(move: Move) -> str:
    return "" if move.promotion == PAWN else KIND_LETTERS[move.promotion]
