import random

import chess
import jax
import numpy as np
import pytest

from neurogames.errors import UserError
from neurogames.shapes import Circle, Polygon, Text
from neurogames.sims.boards import Rules
from neurogames.sims.boards.chess import Chess, fen
from neurogames.sims.boards.chess.drawing import piece_shapes
from neurogames.sims.boards.drawing import centre
from neurogames.sims.boards.perft import perft

SIM = Chess()
AFTER = jax.jit(SIM.after)
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"
PERFT = {
    chess.STARTING_FEN: (20, 400, 8902, 197281),
    KIWIPETE: (48, 2039, 97862, 4085603),
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -": (14, 191, 2812, 43238),
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": (6, 264, 9467, 422333),
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": (44, 1486, 62379, 2103487),
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": (46, 2079, 89890, 3894594),
}
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"


def after(board, index):
    return jax.tree.map(np.asarray, AFTER(board, np.int32(index)))


def played(position, moves):
    board = SIM.parse(position)
    for move in moves.split():
        assert ending(board) == "running"
        board = after(board, SIM.move_names(board).index(move))
    return board


def ending(board):
    return SIM.endings[SIM.verdict(board)]


def oracle_ending(oracle, is_stuck):
    if is_stuck and oracle.is_check():
        return "checkmate"
    if oracle.is_insufficient_material():
        return "insufficient_material"
    if is_stuck:
        return "stalemate"
    if oracle.halfmove_clock >= 100:
        return "fifty_moves"
    return "repetition" if oracle.is_repetition(3) else "running"


def agreed_moves(board, oracle):
    names, expected = SIM.move_names(board), sorted(move.uci() for move in oracle.legal_moves)
    assert sorted(names) == expected, oracle.fen()
    assert SIM.count(board) == len(expected)
    assert ending(board) == oracle_ending(oracle, not expected), oracle.fen()
    return names


def assert_every_move_agrees(position):
    board, oracle = SIM.parse(position), chess.Board(position)
    for index, name in enumerate(agreed_moves(board, oracle)):
        child = after(board, index)
        assert SIM.record_name(board, index, child) == oracle.san(chess.Move.from_uci(name))
        oracle.push_uci(name)
        assert SIM.format(child) == oracle.fen()
        agreed_moves(child, oracle)
        oracle.pop()


def random_game(seed):
    """Yields each board with its oracle and the move chosen. In odd games moves are often taken back."""
    rng, position = random.Random(seed), list(PERFT)[seed // 2 % len(PERFT)]
    board, oracle = SIM.parse(position), chess.Board(position)
    while True:
        names = agreed_moves(board, oracle)
        assert SIM.format(board) == oracle.fen()
        if ending(board) != "running":
            yield board, oracle, None
            return
        index = rng.randrange(len(names))
        if seed % 2 and len(oracle.move_stack) > 1 and rng.random() < 0.5:
            last = oracle.move_stack[-2].uci()
            index = names.index(back) if (back := last[2:4] + last[:2]) in names else index
        yield board, oracle, index
        board = after(board, index)
        oracle.push_uci(names[index])


@pytest.fixture(scope="module")
def samples():
    """Running boards from the first part of random games, each with its oracle and a move."""
    return [
        (board, oracle.copy(stack=False), index)
        for seed in range(0, 24, 2)
        for _, (board, oracle, index) in zip(range(150), random_game(seed), strict=False)
        if index is not None
    ]


def stacked(boards):
    return jax.tree.map(lambda *leaves: np.stack(leaves), *boards)


@pytest.mark.parametrize("position", PERFT)
def test_perft_gives_the_published_counts(position):
    board = SIM.parse(position)
    assert tuple(perft(SIM, board, depth) for depth in (1, 2, 3, 4)) == PERFT[position]


def test_random_games_agree_with_python_chess_move_by_move():
    endings = {ending([*random_game(seed)][-1][0]) for seed in range(204)}
    assert endings == set(SIM.endings) - {"running", "move_cap"}


def test_saved_names_agree_with_python_chess(samples):
    for board, oracle, index in samples:
        move = chess.Move.from_uci(SIM.move_names(board)[index])
        assert SIM.record_name(board, index, after(board, index)) == oracle.san(move)


def test_every_position_reached_can_be_read_back(samples):
    for board, oracle, _ in samples:
        again = SIM.parse(oracle.fen(en_passant="fen"))
        assert (SIM.format(again), SIM.move_names(again)) == (oracle.fen(), SIM.move_names(board))


def test_captures_come_first_with_the_greatest_prize_foremost(samples):
    def prize(oracle, move):
        if oracle.is_en_passant(move):
            return chess.PAWN
        return chess.QUEEN if move.promotion == chess.QUEEN else oracle.piece_type_at(move.to_square) or 0

    for board, oracle, _ in samples:
        prizes = [prize(oracle, chess.Move.from_uci(name)) for name in SIM.move_names(board)]
        assert prizes == sorted(prizes, reverse=True), oracle.fen()
        assert SIM.captures(board) == np.count_nonzero(prizes)


@pytest.mark.parametrize(
    "position",
    [
        *PERFT,
        MOST_MOVES,
        "8/8/8/K1Pp3r/8/8/8/7k w - d6",  # en passant would open the rank
        "8/8/8/r1Pp3K/8/8/8/7k w - d6",
        "8/8/8/K1PpP2r/8/8/8/7k w - d6",  # a third pawn keeps it shut
        "8/5bk1/8/2Pp4/8/1K6/8/8 w - d6",  # the victim shields the king
        "3r3k/8/8/2Pp4/8/8/8/3K4 w - d6",  # the taker replaces that shield
        "1b5k/8/8/3pP3/8/8/7K/8 w - d6",  # the taker is pinned, along its way
        "4r2k/8/8/3pP3/8/8/8/4K3 w - d6",  # and across it
        "7k/8/8/3pP3/4K3/8/8/8 w - d6",  # the victim gives check
        "2b4k/8/8/3pP3/8/7K/8/8 w - d6",  # its step uncovered a check
        "8/8/8/k7/2pP4/8/5K2/8 b - d3",
        "8/6k1/8/1K1pP2r/8/8/8/8 w - d6",
        "4r2k/8/8/8/8/8/4P3/4K3 w - -",  # a pawn pinned on its file may step once or twice
        "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -",
        "1r2k3/8/8/8/8/8/8/R3K2R w KQ -",  # the rook may cross an attacked square
        "3rkr2/8/8/8/8/8/8/R3K2R w KQ -",  # the king may not
        "4r1k1/8/8/8/8/8/8/R3K2R w KQ -",
        "8/8/8/8/8/8/6k1/4K2R w K -",
        "5k2/8/8/8/8/8/8/4K2R w K -",  # castling gives check
        "7k/8/8/8/8/8/K7/4R3 w - -",  # a rook's e1g1 is no castling
        "r3k2r/1P4P1/8/8/8/8/8/4K3 w kq -",  # promotions take castling rights
        "4r2k/8/8/8/8/5n2/3Q4/4K3 w - -",  # double check
        "7k/8/8/Q2Q4/8/8/Q7/4K3 w - -",  # file, rank and both tell the queens apart
    ],
)
def test_each_move_of_a_tricky_position_agrees_for_both_colours(position):
    assert_every_move_agrees(position)
    assert_every_move_agrees(chess.Board(position).mirror().fen(en_passant="fen"))


def test_no_move_is_dropped_from_the_longest_list():
    assert SIM.count(SIM.parse(MOST_MOVES)) == 218


@pytest.mark.parametrize(
    ("position", "moves", "expected"),
    [
        ("startpos", "f2f3 e7e5 g2g4 d8h4", "checkmate"),
        ("7k/8/8/6Q1/8/8/8/K7 w - -", "g5g6", "stalemate"),
        ("startpos", "g1f3 g8f6 f3g1 f6g8 " * 2, "repetition"),
        # A double step that cannot be answered en passant makes no difference; one that can, does.
        ("startpos", "e2e4 " + "g8f6 g1f3 f6g8 f3g1 " * 2, "repetition"),
        ("8/3p3k/8/K1P4r/8/8/8/8 b - -", "d7d5 " + "a5a4 h7h8 a4a5 h8h7 " * 2, "repetition"),
        ("8/3p3k/8/K1P5/8/8/8/8 b - -", "d7d5 " + "a5a4 h7h8 a4a5 h8h7 " * 2, "running"),
        # Nor is a position the same once a castling right is lost, or with the other side to move.
        ("4k3/8/8/8/8/8/8/4K2R w K -", "h1h2 e8d8 h2h1 d8e8 " * 2, "running"),
        ("4k3/8/8/8/8/8/8/4K2R w - -", "h1h2 e8d8 h2h3 d8e8 h3h1 e8d8 h1h2 d8e8 h2h1", "running"),
        ("4k3/8/8/8/8/8/8/4K2R w - - 91 80", "h1h2 e8d8 h2h1 d8e8 " * 2, "repetition"),
        ("7k/8/6K1/8/8/8/P7/1R6 w - - 98 80", "b1b2", "running"),
        ("7k/8/6K1/8/8/8/P7/1R6 w - - 99 80", "b1b2", "fifty_moves"),
        ("7k/8/6K1/8/8/8/P7/1R6 w - - 99 80", "a2a3", "running"),
        ("7k/8/6K1/8/8/8/P7/1R6 w - - 99 80", "b1b8", "checkmate"),
        ("7k/8/6K1/8/8/8/P7/1R6 w - - 500 400", "", "fifty_moves"),
        ("7k/8/8/8/8/8/p7/K7 w - -", "a1a2", "insufficient_material"),
        ("7k/8/8/8/8/8/8/KN6 w - -", "", "insufficient_material"),
        ("6bk/8/8/8/8/8/8/KB1B4 w - -", "", "insufficient_material"),
        ("5b1k/8/8/8/8/8/8/KB6 w - -", "", "running"),
        ("6nk/8/8/8/8/8/8/KN6 w - -", "", "running"),
        ("6nk/8/8/8/8/8/8/KB6 w - -", "", "running"),
        ("7k/8/8/8/8/8/8/KNN5 w - -", "", "running"),
    ],
)
def test_endings(position, moves, expected):
    assert ending(played(position, moves)) == expected


def test_a_drawn_board_keeps_its_moves_and_a_mated_one_is_lost():
    drawn, mated = played("startpos", "g1f3 g8f6 f3g1 f6g8 " * 2), played("startpos", "f2f3 e7e5 g2g4 d8h4")
    assert (SIM.count(drawn), SIM.result(drawn)) == (20, 0)
    assert (SIM.count(mated), SIM.result(mated)) == (0, -1)


def test_the_move_cap_ends_a_running_game():
    rules = Rules(max_plies=np.int32(6))
    state = SIM.init(rules, jax.random.key(0))
    assert SIM.format(state.board) == chess.STARTING_FEN
    assert [SIM.endings[SIM.ending(rules, state._replace(plies=n))] for n in (5, 6)] == ["running", "move_cap"]


@pytest.mark.parametrize("index", [-(2**31), -1, 20, 2**31 - 1])
def test_an_index_outside_the_list_still_gives_a_board(index):
    assert SIM.colour(after(SIM.parse("startpos"), index)) == 1


@pytest.mark.parametrize("colour", [0, 1])
def test_features_and_material_agree_with_python_chess(samples, colour):
    senses = jax.jit(jax.vmap(lambda board: (SIM.features(board, colour), SIM.material(board, colour))))
    features, material = map(np.asarray, senses(stacked([board for board, _, _ in samples])))
    assert (features.shape[1], features.dtype, material.dtype) == (773, np.float32, np.float32)
    for (_, oracle, _), seen, lead in zip(samples, features, material, strict=True):
        view = oracle.mirror() if colour else oracle
        planes = np.zeros((2, 6, 64))
        for square, piece in view.piece_map().items():
            planes[int(piece.color == chess.BLACK), piece.piece_type - 1, square] = 1
        balances = (planes[0] - planes[1]).sum(axis=1)[:5]
        assert np.array_equal(seen, np.concatenate([planes.ravel(), balances]))
        assert lead == balances @ [1, 3, 3, 5, 9]


def test_features_are_named_from_the_colours_side():
    board = played("startpos", "e2e4 d7d5 e4d5 g8f6")
    seen = dict(zip(SIM.feature_names, np.asarray(jax.jit(SIM.features)(board, 1)), strict=True))
    names = ("own knight f3", "own queen d1", "their pawn d4", "own pawn d2", "pawn balance")
    assert [seen[name] for name in names] == [1, 1, 1, 0, -1]
    assert SIM.feature_names[-5:] == tuple(f"{kind} balance" for kind in SIM.piece_values)


def test_games_side_by_side_equal_games_one_at_a_time(samples):
    boards, _, indices = zip(*samples, strict=True)
    together = jax.jit(jax.vmap(SIM.after))(stacked(boards), np.array(indices, np.int32))
    assert all(map(np.array_equal, together, stacked(map(after, boards, indices))))


@pytest.mark.parametrize(
    "text",
    [
        " StartPos\n",
        "\ufeff  rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR \t W  qkQK -\r\n",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0",
    ],
)
def test_untidy_text_reads_the_same(text):
    assert SIM.format(SIM.parse(text)) == chess.STARTING_FEN


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "4 to 6 fields"),
        ("4k3/8/8/8/8/8/8/4K3 w -", "4 to 6 fields"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 1", "4 to 6 fields"),
        pytest.param("8/" * 10**6, "too long", id="overlong"),
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks"),
        ("4k4/8/8/8/8/8/8/4K3 w - -", "rank 8.*9 squares"),
        ("4k3/8/8/8/8/8/7/4K3 w - -", "rank 2.*7 squares"),
        ("4k3/44/8/8/8/8/8/4K3 w - -", "two digits"),
        ("4k3/8/8/3x4/8/8/8/4K3 w - -", "unknown piece 'x' on rank 5"),
        ("4k3/8/8/8/8/8/8/4K3 white - -", "side to move"),
        ("8/8/8/8/8/8/8/4K3 w - -", "one king, but black has 0"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "one king, but white has 2"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "first or last rank.*a8"),
        ("4k3/8/8/8/8/8/8/p3K3 w - -", "first or last rank.*a1"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "too many pawns"),
        ("4k3/8/8/8/8/N7/PPPPPPPP/RNBQKBNR w - -", "too many pieces"),
        ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - -", "too many promoted"),
        ("4k3/8/8/8/8/8/PPPPPPPP/B1B1K3 w - -", "too many promoted"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "black is in check, but it is white's move"),
        ("8/8/8/8/8/8/4k3/4K3 w - -", "black is in check"),
        ("4r2k/8/8/8/1b6/5n2/8/4K3 w - -", "two checkers at most"),
        ("7k/8/8/8/8/3n1n2/8/4K3 w - -", "check from d3 and f3 is impossible"),
        ("7k/8/8/8/r3K2r/8/8/8 w - -", "check from a4 and h4 is impossible"),
        ("7k/8/8/8/8/5n2/3p4/4K3 w - -", "check from d2 and f3 is impossible"),
        ("4k3/8/8/8/8/8/8/4K3 w K -", "'K' needs the white king on e1 and its rook on h1"),
        ("r2k4/8/8/8/8/8/8/4K3 w q -", "'q' needs the black king on e8"),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", "castling rights must be"),
        ("4k3/8/8/8/8/8/8/4K2R w H -", "castling rights must be"),
        ("4k3/8/8/3p4/8/8/8/4K3 w - d9", "must be a square"),
        ("4k3/8/8/3p4/8/8/8/4K3 w - d3", "must be on rank 6"),
        ("4k3/8/8/3p4/8/8/8/4K3 w - e6", "no black pawn on e5"),
        ("4k3/3n4/8/3p4/8/8/8/4K3 w - d6", "must be empty"),
        ("4k3/8/8/3p4/8/8/8/r3K3 w - d6", "double step cannot have given this check"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - ² 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "move number"),
    ],
)
def test_a_bad_position_is_refused_with_its_reason(text, reason):
    with pytest.raises(UserError, match=reason):
        SIM.parse(text)


@pytest.mark.parametrize(
    ("position", "move"),
    [
        ("8/4k3/8/3pP3/8/8/8/K3R3 w - d6", "e5d6"),  # by the pawn and the rook
        ("8/8/4k3/3pP3/8/8/B7/K3R3 w - d6", "e5d6"),  # by two pieces that did not move
        ("8/R5Pk/8/8/8/8/8/K7 w - -", "g7g8q"),
        ("5r2/R3P2k/8/8/8/8/8/K7 w - -", "e7f8n"),
    ],
)
def test_a_rare_double_check_is_not_taken_for_an_impossible_one(position, move):
    oracle = chess.Board(position)
    oracle.push_uci(move)
    assert len(oracle.checkers()) == 2
    assert fen.write(fen.read(oracle.fen())) == oracle.fen()


@pytest.mark.parametrize("moves", ["e2e4", "f2f3 e7e5 g2g4 d8h4"])
def test_the_picture_has_white_at_the_bottom_whoever_is_to_move(moves):
    board = played("startpos", moves)
    shapes, oracle = SIM.picture(board).shapes, chess.Board(SIM.format(board))
    pieces = [
        shape
        for square, piece in sorted(oracle.piece_map().items())
        for shape in piece_shapes(piece.piece_type - 1, int(not piece.color), *centre(7 - square // 8, square % 8))
        if isinstance(shape, Polygon)
    ]
    assert [shape for shape in shapes if isinstance(shape, Polygon)] == pieces
    assert any(isinstance(shape, Circle) for shape in shapes) == oracle.is_check()
    caption = "Checkmate: black wins" if oracle.is_checkmate() else "Move 1, black to play"
    assert {shape.text for shape in shapes if isinstance(shape, Text)} == {*"abcdefgh12345678", caption}


def test_pieces_differ_and_fit_their_square():
    pieces = [tuple(piece_shapes(kind, colour, 0, 0)) for kind in range(6) for colour in range(2)]
    assert len(set(pieces)) == 12
    assert max(np.abs(shape.points).max() for piece in pieces for shape in piece) < 0.5
