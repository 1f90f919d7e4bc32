"""The expert features of chess and checkers, against python-chess and plain Python, in seeded random games."""

import random

import chess
import jax
import numpy as np
import pytest

from neurogames.sims.boards.checkers import SQUARE_CELLS, Checkers
from neurogames.sims.boards.chess import Chess

PHASES = {chess.KNIGHT: 1, chess.BISHOP: 1, chess.ROOK: 2, chess.QUEEN: 4}
NUMBERS = {cell: number for number, cell in enumerate(SQUARE_CELLS, 1)}


def seen(sim, features, board, colour):
    return dict(zip(sim.feature_names, features(board, np.int32(colour)).tolist(), strict=True))


def leads(own, theirs):
    return {name: float(own[name]) - theirs[name] for name in own}


def from_edge(square):
    rank, file = divmod(square, 8)
    return min(rank, file, 7 - rank, 7 - file)


def phase(board, colour):
    return sum(weight * len(board.pieces(kind, colour)) for kind, weight in PHASES.items())


def whites_terms(board):
    own = {kind: list(board.pieces(kind, chess.WHITE)) for kind in chess.PIECE_TYPES}
    pawns, their_pawns = (
        [divmod(square, 8) for square in board.pieces(chess.PAWN, colour)] for colour in (chess.WHITE, chess.BLACK)
    )
    files, king, their_king = {file for _, file in pawns}, board.king(chess.WHITE), board.king(chess.BLACK)
    opening = min(phase(board, chess.WHITE) + phase(board, chess.BLACK), 24) / 24
    passed = [r for r, f in pawns if not any(rank > r and abs(file - f) < 2 for rank, file in their_pawns)]
    advance = sum({3: 1, 4: 3, 5: 6, 6: 10}.get(rank, 0) for rank in passed) / 4
    reach = {
        kind: [to for square in own[kind] for to in board.attacks(square) if board.color_at(to) != chess.WHITE]
        for kind in PHASES
    }
    pawn_targets = {to for square in own[chess.PAWN] for to in board.attacks(square)}
    near_king = sum(chess.square_distance(to, their_king) < 2 for targets in reach.values() for to in targets)
    is_only_one_with_pieces = phase(board, chess.WHITE) > 0 == phase(board, chess.BLACK)
    return {
        "central pawns": sum(from_edge(square) == 3 for square in own[chess.PAWN]),
        "doubled pawns": len(pawns) - len(files),
        "isolated pawns": sum(not {file - 1, file + 1} & files for _, file in pawns),
        "connected pawns": sum(any(abs(f - file) == 1 and rank - r in (0, 1) for r, f in pawns) for rank, file in pawns)
        / 2,
        "passed pawn advance": advance,
        "central knights": sum(map(from_edge, own[chess.KNIGHT])) / 2,
        "bishop pair": len(own[chess.BISHOP]) // 2,
        **{
            f"{chess.piece_name(kind)} mobility": len(reach[kind]) / (8 if kind == chess.QUEEN else 4)
            for kind in PHASES
        },
        "rooks on open files": sum(square % 8 not in files for square in own[chess.ROOK]),
        "rooks on seventh rank": sum(square // 8 == 6 for square in own[chess.ROOK]),
        "pawn threats": sum(
            board.color_at(to) == chess.BLACK and board.piece_type_at(to) != chess.PAWN for to in pawn_targets
        ),
        "opening undeveloped pieces": opening * sum(square < 8 for square in own[chess.KNIGHT] + own[chess.BISHOP]),
        "opening castled king": opening * (chess.square_name(king) in ("a1", "b1", "c1", "g1", "h1")),
        "opening king shelter": opening * sum(abs(f - king % 8) < 2 and 0 <= r - king // 8 <= 2 for r, f in pawns),
        "opening king attack": opening * near_king / 2,
        "endgame central king": (1 - opening) * from_edge(king),
        "endgame pawns": (1 - opening) * len(pawns),
        "endgame pawn advance": (1 - opening) * sum(rank - 1 for rank, _ in pawns) / 4,
        "endgame passed pawn advance": (1 - opening) * advance,
        "closing in": is_only_one_with_pieces * (7 - chess.square_manhattan_distance(king, their_king)) / 4,
        **{f"{chess.piece_name(kind)} balance": len(own[kind]) for kind in chess.PIECE_TYPES[:-1]},
    }


def test_chess_features_are_what_python_chess_counts():
    sim, rng, varied = Chess("expert"), random.Random(0), set()
    features = jax.jit(sim.features)
    for _ in range(6):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 240:
            if board.ply() % 9 == 0:
                ours, expected = sim.parse(board.fen()), leads(whites_terms(board), whites_terms(board.mirror()))
                assert seen(sim, features, ours, 0) == pytest.approx(expected, abs=1e-5), board.fen()
                assert (features(ours, 1) == -features(ours, 0)).all()
                varied |= {name for name, value in expected.items() if value}
            board.push(rng.choice(list(board.legal_moves)))
    assert varied == set(sim.feature_names)


def neighbours(number, downs=(1, -1), steps=1):
    row, column = SQUARE_CELLS[number - 1]
    return [NUMBERS.get((row + steps * down, column + steps * right)) for down in downs for right in (-1, 1)]


def blacks_terms(own, other, is_to_move):
    """Each side's pieces say, by their squares, whether they are kings."""
    men, kings = ({square for square in own if own[square] == kind} for kind in (False, True))
    empty, fullness, lead = set(range(1, 33)) - {*own, *other}, (len(own) + len(other)) / 24, len(own) - len(other)
    ways = {square: (1, -1) if own[square] else (1,) for square in own}
    jumps = sum(
        any(
            over in other and to in empty
            for over, to in zip(neighbours(s, ways[s]), neighbours(s, ways[s], 2), strict=True)
        )
        for s in own
    )
    steps = [to for square in own for to in neighbours(square, ways[square]) if to in empty]
    contested = {near for square in other for near in neighbours(square)} - {None}
    within_two = contested | {near for square in contested for near in neighbours(square)}
    centre, edge = (
        {10, 11, 14, 15, 18, 19, 22, 23},
        {number for number in NUMBERS.values() if None in neighbours(number)},
    )
    advance = sum((square - 1) // 4 for square in men) / 4
    return {
        "jump to play": is_to_move and jumps > 0,
        "jumps threatened": 0 if is_to_move else jumps,
        "to move": is_to_move / 2,
        "safe steps": sum(to not in contested for to in steps) / 2,
        "contested steps": sum(to in contested for to in steps) / 2,
        "back row men": fullness * len(men & {1, 2, 3, 4}),
        "bridge": fullness * ({1, 3} <= men),
        "central men": len(men & centre),
        "edge men": len(men & edge - {1, 2, 3, 4}),
        "man in dog hole": 28 in men,
        "supported men": sum(any(near in own for near in neighbours(square)) for square in men) / 2,
        "opening advance": fullness * advance,
        "endgame advance": (1 - fullness) * advance,
        "men about to crown": sum(square > 20 for square in men),
        "inner kings": len(kings - edge),
        "central kings": len(kings & centre),
        "has king": len(kings) > 0,
        "exchanges when ahead": 4 * (1 - fullness) * (lead > 0),
        "closing in when ahead": (lead > 0) * len(kings & within_two),
        "double corner when behind": (lead < 0) * len(kings & {1, 5, 28, 32}),
        "man balance": len(men),
        "king balance": len(kings),
    }


def test_checkers_features_are_what_plain_python_counts():
    sim, rng, varied = Checkers(is_expert=True), random.Random(0), set()
    features, after = jax.jit(sim.features), jax.jit(sim.after)
    for _ in range(10):
        board = sim.start()
        while not sim.verdict(board):
            turn, *lists = sim.format(board).split(":")
            white, black = ({int(piece.lstrip("K")): "K" in piece for piece in one[1:].split(",")} for one in lists)
            turned = ({33 - square: is_king for square, is_king in side.items()} for side in (white, black))
            expected = leads(blacks_terms(black, white, turn == "B"), blacks_terms(*turned, turn == "W"))
            assert seen(sim, features, board, 0) == pytest.approx(expected, abs=1e-5), sim.format(board)
            assert (features(board, 1) == -features(board, 0)).all()
            varied |= {name for name, value in expected.items() if value}
            board = after(board, rng.randrange(int(sim.count(board))))
    assert varied == set(sim.feature_names)
