"""Exchanges and the features of threats in chess, against python-chess and plain Python, in seeded random games."""

import random

import chess
import jax
import jax.numpy as jnp
import pytest

from neurogames.sims.boards.chess import Chess
from tests.sims.test_expert_features import leads, seen

VALUES = {None: 0, chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100}
MINORS, MAJORS = (chess.KNIGHT, chess.BISHOP), (chess.ROOK, chess.QUEEN)


def random_positions(games, every):
    rng = random.Random(0)
    for _ in range(games):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 300:
            if board.ply() % every == 0:
                yield board
            board.push(rng.choice(list(board.legal_moves)))


def gain_of_taking(board, origin, target):
    """The other side then takes with its cheapest piece, the first from the first mover's side, or lets it be."""
    board, prize = board.copy(stack=False), VALUES[board.piece_type_at(target)]
    board.set_piece_at(target, piece := board.remove_piece_at(origin))
    takers = board.attackers(not piece.color, target)
    if not takers:
        return prize
    taker = min(takers, key=lambda square: (board.piece_type_at(square), square if board.turn else square ^ 56))
    return prize - max(gain_of_taking(board, taker, target), 0)


def test_a_move_loses_material_if_the_whole_exchange_does():
    sim, losing_captures = Chess(), 0
    loses = jax.jit(lambda board: jax.lax.map(lambda index: sim.loses_material(board, index), jnp.arange(128)))
    for oracle in random_positions(4, 3):
        board = sim.parse(oracle.fen())
        for name, verdict in zip(sim.move_names(board), loses(board).tolist(), strict=False):
            move = chess.Move.from_uci(name)
            is_pawns = oracle.piece_type_at(move.from_square) == chess.PAWN
            wanted = not is_pawns and gain_of_taking(oracle, move.from_square, move.to_square) < 0
            assert verdict == wanted, (oracle.fen(), name)
            losing_captures += verdict and oracle.is_capture(move)
    assert losing_captures > 100


def attacks(board, colour, *kinds):
    return {to for kind in kinds for square in board.pieces(kind, colour) for to in board.attacks(square)}


def checking_squares(board, kind):
    board, king = board.copy(stack=False), board.king(chess.BLACK)
    board.set_piece_at(king, chess.Piece(kind, chess.BLACK))
    return set(board.attacks(king))


def whites_threats(board):
    def own(*kinds):
        return {square for kind in kinds for square in board.pieces(kind, chess.WHITE)}

    def their(*kinds):
        return {square for kind in kinds for square in board.pieces(kind, chess.BLACK)}

    def by(*kinds):
        return attacks(board, chess.WHITE, *kinds)

    def pawns_ahead(square, files_apart):
        return any(p // 8 > square // 8 and abs(p % 8 - square % 8) in files_apart for p in their(chess.PAWN))

    def nearness(king):
        return sum(max(5 - max(chess.square_distance(king, pawn + 8), 1), 0) for pawn in passed if pawn >= 24) / 4

    army, king, their_king = (chess.PAWN, *MINORS, *MAJORS), board.king(chess.WHITE), board.king(chess.BLACK)
    zone, guarded = {their_king, *board.attacks(their_king)}, attacks(board, chess.BLACK, *army)
    safe = set(chess.SQUARES) - guarded - zone - own(*chess.PIECE_TYPES)
    pawn_fire = attacks(board, chess.BLACK, chess.PAWN) - own(*chess.PIECE_TYPES)
    loose, pawn_files = by(*chess.PIECE_TYPES) & safe, {square % 8 for square in own(chess.PAWN)}
    passed = [pawn for pawn in own(chess.PAWN) if not pawns_ahead(pawn, (0, 1))]
    free = [pawn for pawn in passed if pawn + 8 in safe and not board.piece_at(pawn + 8)]
    lead = sum(VALUES[kind] * (len(own(kind)) - len(their(kind))) for kind in army)
    return {
        "minor moves under pawn fire": len(by(*MINORS) & pawn_fire) / 2,
        "major moves under pawn fire": len(by(*MAJORS) & pawn_fire) / 2,
        "attacks on greater pieces": len(by(*MINORS) & their(*MAJORS) | by(chess.ROOK) & their(chess.QUEEN)),
        "attacks on loose pieces": len(loose & their(*MINORS, *MAJORS)),
        "attacks on loose pawns": len(loose & their(chess.PAWN)),
        **{
            f"safe {chess.piece_name(kind)} checks": len(by(kind) & checking_squares(board, kind) & safe)
            for kind in (*MINORS, *MAJORS)
        },
        "holes by their king": len(by(*army) & zone - guarded),
        "mating attack": bool(own(chess.QUEEN)) * sum(bool(by(kind) & zone) for kind in (*MINORS, *MAJORS)) ** 2 / 2,
        "open files by the king": sum(abs(file - king % 8) < 2 for file in set(range(8)) - pawn_files),
        "outposts": sum(square >= 24 and not pawns_ahead(square, (1,)) for square in own(*MINORS) & by(chess.PAWN)),
        "rooks on empty files": sum(
            all(pawn % 8 != rook % 8 for pawn in own(chess.PAWN) | their(chess.PAWN)) for rook in own(chess.ROOK)
        ),
        "free passed pawns": sum({3: 1, 4: 3, 5: 6, 6: 10}.get(pawn // 8, 0) for pawn in free) / 4,
        "escort of passed pawns": nearness(king),
        "chase of passed pawns": nearness(their_king),
        "lead that cannot mate": lead if not pawn_files and 0 < lead < 4 else 0,
        "to move": board.turn == chess.WHITE,
    }


def test_all_features_are_the_squares_the_expert_ones_and_the_threats_that_python_chess_counts():
    sims, varied = [Chess(inputs) for inputs in ("all", "squares", "expert")], set()
    features = [jax.jit(sim.features) for sim in sims]
    for oracle in random_positions(8, 7):
        board = sims[0].parse(oracle.fen())
        everything, squares, expert = (seen(*pair, board, 0) for pair in zip(sims, features, strict=True))
        threats = leads(whites_threats(oracle), whites_threats(oracle.mirror()))
        assert everything == pytest.approx(squares | expert | threats, abs=1e-5), oracle.fen()
        varied |= {name for name, value in threats.items() if value}
    assert varied == set(threats)
