import random
import re
from collections import Counter

import jax
import jax.numpy as jnp
import numpy as np
import pyspiel
import pytest

from neurogames.errors import UserError
from neurogames.shapes import Circle, Polygon, Text
from neurogames.sims.boards import drawing
from neurogames.sims.boards.checkers import SQUARE_CELLS, Checkers
from neurogames.sims.boards.contract import Rules, State
from neurogames.sims.boards.perft import perft

GAME = Checkers()
SQUARES = {cell: number for number, cell in enumerate(SQUARE_CELLS, 1)}
LATTICE = "B:W6,7,8,14,15,16,22,23,24:BK10"  # All nine men that one king can reach.
KINGS = "B:WK32:BK1"

compiled_after = jax.jit(GAME.after)


def after(board, index):
    return jax.tree.map(np.asarray, compiled_after(board, np.int32(index)))


def play(board, *names):
    for name in names:
        board = after(board, GAME.move_names(board).index(name))
    return board


def ending(board):
    return GAME.endings[GAME.verdict(board)]


def fen(turn, pieces):
    """`pieces` has "b" or "w" for the square of a man, and "B" or "W" for that of a king."""
    white, black = (
        ",".join("K" * piece.isupper() + str(n) for n, piece in sorted(pieces.items()) if piece.lower() == side)
        for side in "wb"
    )
    return f"{turn.upper()}:W{white}:B{black}"


def twin_moves(turn, pieces):
    """The rules in plain Python: the name of each legal move, and the position that it leads to."""

    def ways(piece, square):
        row, column = SQUARE_CELLS[square - 1]
        for down in {"b": [1], "w": [-1]}.get(piece, [1, -1]):
            for right in (-1, 1):
                yield SQUARES.get((row + down, column + right)), SQUARES.get((row + 2 * down, column + 2 * right))

    def position(piece, square, rest):
        is_crowned = square > 28 if turn == "b" else square < 5
        return fen("w" if turn == "b" else "b", rest | {square: piece.upper() if is_crowned else piece})

    def chains(piece, path, rest):
        hops = [(over, to) for over, to in ways(piece, path[-1]) if to and to not in rest]
        hops = [(over, to) for over, to in hops if rest.get(over, turn).lower() != turn]
        for over, to in hops:
            yield from chains(piece, [*path, to], {n: other for n, other in rest.items() if n != over})
        if not hops and len(path) > 1:
            yield "x".join(map(str, path)), position(piece, path[-1], rest)

    jumps, slides = {}, {}
    for square, piece in pieces.items():
        if piece.lower() == turn:
            rest = {n: other for n, other in pieces.items() if n != square}
            jumps.update(chains(piece, [square], rest))
            free = [to for to, _ in ways(piece, square) if to and to not in rest]
            slides.update({f"{square}-{to}": position(piece, to, rest) for to in free})
    return jumps or slides


def tangled(seed):
    """A position in which many pieces stand where one piece can jump them all."""
    rng = random.Random(seed)
    turn, waiting = rng.sample("bw", 2)
    parity = rng.randrange(2)
    lattice = [n for (row, column), n in SQUARES.items() if 0 < row < 7 and 0 < column < 7 and row % 2 == parity]
    prey = {*rng.sample(lattice, rng.randint(3, 9)), *rng.sample(range(1, 33), rng.randint(0, 3))}
    hunters = rng.sample(sorted(set(range(1, 33)) - prey), rng.choice([1, 2, 2, 3, 4, 12]))
    sides = dict.fromkeys(prey, waiting) | dict.fromkeys(hunters, turn)
    crowning = {"b": range(29, 33), "w": range(1, 5)}
    return turn, {n: side.upper() if n in crowning[side] or rng.random() < 0.6 else side for n, side in sides.items()}


def spiel_square(name):
    """OpenSpiel's first player sits at the bottom, so its board is ours after half a turn."""
    return SQUARES[int(name[1]) - 1, ord("h") - ord(name[0])]


def spiel_fen(state, turn):
    pieces = {
        spiel_square(file + line[0]): {"o": "b", "8": "B", "+": "w", "*": "W"}[mark]
        for line in str(state).splitlines()[:8]
        for file, mark in zip("abcdefgh", line[1:], strict=True)
        if mark != "."
    }
    return fen(turn, pieces)


def spiel_moves(state, path=()):
    """Each whole move's name and the state after it: hops are joined for as long as the same player is to move."""
    moves = {}
    for action in state.legal_actions():
        hop, child = state.action_to_string(action), state.child(action)
        longer = (*(path or [spiel_square(hop[:2])]), spiel_square(hop[2:]))
        is_jump = abs(int(hop[1]) - int(hop[3])) == 2
        if child.current_player() == state.current_player():
            moves |= spiel_moves(child, longer)
        else:
            moves[("x" if is_jump else "-").join(map(str, longer))] = child
    return moves


def test_perft_matches_the_published_counts():
    counts = [perft(GAME, GAME.start(), depth) for depth in range(1, 9)]
    assert counts == [7, 49, 302, 1469, 7361, 36768, 179740, 845931]


def test_random_games_agree_with_openspiel():
    """Before every move, the sets of whole moves are compared; after it, the positions; and at the end, the winner.

    OpenSpiel calls a draw after 40 plies with no capture, men's moves included, which is always sooner than we do.
    There the comparison stops, and our game must not have been drawn.
    """
    outcomes = Counter()
    for seed in range(200):
        rng, state, board = random.Random(seed), pyspiel.load_game("checkers").new_initial_state(), GAME.start()
        plies = quiet_plies = 0
        while not state.is_terminal():
            names, theirs = GAME.move_names(board), spiel_moves(state)
            assert sorted(names) == sorted(theirs), GAME.format(board)
            index = rng.randrange(len(names))
            board, state = after(board, index), theirs[names[index]]
            plies, quiet_plies = plies + 1, 0 if "x" in names[index] else quiet_plies + 1
            assert GAME.format(board) == spiel_fen(state, "bw"[plies % 2])
        result = state.returns()[plies % 2]
        if result:
            assert (ending(board), GAME.result(board)) == ("no_moves", result)
        else:
            assert quiet_plies == 40
            assert ending(board) != "forty_moves"
        outcomes[state.returns()[0]] += 1
    assert min(outcomes[1], outcomes[-1]) > 50


def test_tangled_positions_agree_with_the_twin():
    seen = Counter()
    for seed in range(600):
        turn, pieces = tangled(seed)
        board, expected = GAME.parse(fen(turn, pieces)), twin_moves(turn, pieces)
        names = GAME.move_names(board)
        assert sorted(names) == sorted(expected), fen(turn, pieces)
        assert [GAME.format(after(board, k)) for k in range(len(names))] == [expected[name] for name in names]
        assert GAME.captures(board) == sum("x" in name for name in names)
        paths = [name.split("x") for name in names if "x" in name]
        seen["circles"] += any(path[0] == path[-1] for path in paths)
        seen["through the origin"] += any(path[0] in path[1:-1] for path in paths)
        seen["nine hops"] += any(len(path) == 10 for path in paths)
        seen["over 16 chains"] += len(paths) > 16
    assert min(seen.values()) > 0, seen


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        ("B:W14,15,22,23:BK10", {"10x17x26x19x10": "W:W:BK10", "10x19x26x17x10": "W:W:BK10"}),  # Both ways round.
        ("B:W26,27:B22", {"22x31": "W:W27:BK31"}),  # Crowning ends the move,
        ("B:W26,27:BK22", {"22x31x24": "W:W:BK24"}),  # but a king goes on.
        ("B:W14,15,24:B1,10", {"10x17": "W:W15,24:B1,17", "10x19x28": "W:W14:B1,28"}),  # The shorter is allowed.
        ("W:W14:B18,K10,7", {"14-9": "B:W9:B7,K10,18"}),  # A man takes nothing behind it.
        ("W:W5:B20", {"5-1": "B:WK1:B20"}),
        ("B:WK14:B9", {"9x18": "W:W:B18"}),  # A man may take a king.
    ],
)
def test_moves_by_the_rule_book(position, moves):
    board = GAME.parse(position)
    assert {name: GAME.format(play(board, name)) for name in GAME.move_names(board)} == moves


@pytest.mark.parametrize("position", ["startpos", LATTICE, "B:W14:B9", "B:W5:B"])
def test_an_index_outside_the_list_gives_some_board(position):
    board = GAME.parse(position)
    for index in (-1, -(2**31), GAME.count(board), 2**31 - 1):
        assert GAME.colour(after(board, index)) == 1


@pytest.mark.parametrize(("position", "move"), [("B:W14:B9", "9x18"), ("B:W29:B18,25", "18-22")])
def test_a_side_that_is_wiped_out_or_shut_in_has_lost(position, move):
    board = play(GAME.parse(position), move)
    assert (ending(board), GAME.count(board), GAME.result(board)) == ("no_moves", 0, -1)


def to_and_fro(board, plies, moves=("1-5", "32-28", "5-1", "28-32")):
    return play(board, *(moves[ply % 4] for ply in range(plies)))


def test_forty_quiet_moves_by_each_side_draw():
    assert ending(to_and_fro(GAME.parse(KINGS), 79)) == "running"
    for plies in (80, 140):
        board = to_and_fro(GAME.parse(KINGS), plies)
        assert (ending(board), GAME.result(board), GAME.count(board)) == ("forty_moves", 0, 2)


@pytest.mark.parametrize(
    ("position", "moves"), [("B:WK32:BK1,4", ["4-8"]), ("B:WK32,K20:BK1,K8,K3", ["8-11", "20-16", "11x20"])]
)
def test_a_mans_move_or_a_capture_starts_the_forty_again(position, moves):
    board = play(to_and_fro(GAME.parse(position), 76), *moves)
    whites_first = ("32-28", "1-5", "28-32", "5-1")
    assert ending(to_and_fro(board, 79, whites_first)) == "running"
    assert ending(to_and_fro(board, 80, whites_first)) == "forty_moves"


def test_shutting_the_opponent_in_with_the_eightieth_ply_wins():
    board = to_and_fro(GAME.parse("B:W18,22,K26:BK29"), 78, ("29-25", "26-30", "25-29", "30-26"))
    assert ending(play(board, "25-29", "30-26")) == "forty_moves"
    assert ending(play(board, "25-29", "30-25")) == "no_moves"


def test_the_move_cap_ends_a_running_game():
    rules = Rules(max_plies=np.int32(6))
    endings = [GAME.endings[GAME.ending(rules, State(GAME.start(), plies))] for plies in (5, 6)]
    assert endings == ["running", "move_cap"]


@pytest.mark.parametrize("turn", "BW")
def test_features_and_material_are_from_the_colours_own_side(turn):
    board = GAME.parse(f"{turn}:W21,22,23,K30:B1,K2,K18")

    def seen(colour):
        features = GAME.features(board, jnp.int32(colour))
        assert features.dtype == jnp.float32
        return {name: value for name, value in zip(GAME.feature_names, features.tolist(), strict=True) if value}

    assert len(GAME.feature_names) == 66
    assert seen(0) == {
        **{"man 1": 1, "man 21": -1, "man 22": -1, "man 23": -1, "man balance": -2},
        **{"king 2": 1, "king 18": 1, "king 30": -1, "king balance": 1},
    }
    assert seen(1) == {
        **{"man 32": -1, "man 12": 1, "man 11": 1, "man 10": 1, "man balance": 2},
        **{"king 31": -1, "king 15": -1, "king 3": 1, "king balance": -1},
    }
    assert [GAME.material(board, jnp.int32(colour)) for colour in (0, 1)] == [-0.5, 0.5]


def test_vmapped_equals_unbatched():
    def seen(board, index):
        child = GAME.after(board, index)
        return child, GAME.features(child, GAME.colour(board)), GAME.verdict(child), GAME.captures(child)

    boards = [GAME.parse(text) for text in ("startpos", LATTICE, KINGS, *(fen(*tangled(seed)) for seed in range(40)))]
    cases = [(board, np.int32(index)) for board in boards for index in range(GAME.count(board) + 1)]
    together = jax.jit(jax.vmap(seen))(*jax.tree.map(lambda *leaves: np.stack(leaves), *cases))
    one = jax.jit(seen)
    apart = jax.tree.map(lambda *leaves: np.stack(leaves), *(one(*case) for case in cases))
    jax.tree.map(lambda ours, theirs: np.testing.assert_array_equal(ours, theirs, strict=True), together, apart)


@pytest.mark.parametrize("text", ["startpos", " StartPos\n", "B:W21-32:B1-12"])
def test_the_start_can_be_written_out(text):
    assert GAME.parse(text) == GAME.start()


@pytest.mark.parametrize(
    "text",
    [
        "W:W21,22,K30,K31:B1,2",
        "W:B2,1:WK31,22,K30,21",
        "w:w21-22,k30-31:b1-2.",
        " W : W 21 , 22, K 30,K31 : B 1 - 2 . \r\n",
        '\ufeff[FEN "W:W21,22,K30,K31:B01,02."]',
        '[ fen  " W:W21,22,K30,K31:B1,2" ] ',
    ],
)
def test_a_position_reads_the_same_however_it_is_written(text):
    assert GAME.format(GAME.parse(text)) == "W:W21,22,K30,K31:B1,2"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ", "it is empty"),
        ("W21:B1", "must begin with the side to move"),
        ("X:W21:B1", "must begin with the side to move"),
        ("B", "the list of black's pieces is missing"),
        ("B:B1", "the list of white's pieces is missing"),
        ("B:W21:B1:W22", "white's pieces are listed twice"),
        ("B:W21:1,2", "must begin with B or W, but one is '1,2'"),
        ("B:W21,,22:B1", "'' is not a square"),
        ("B:W21 22:B1", "'21 22' is not a square"),
        ("B:WQ21:B1", "'Q21' is not a square"),
        ("B:W21:B\u00b2", "is not a square"),
        ("B:W33:B1", "square 33 is not among"),
        ("B:W21:B0", "square 0 is not among"),
        ("B:W21-99999999999:B1", "square 99999999999 is not among"),
        ("B:W24-21:B1", "the range 24-21 runs backwards"),
        ("B:W21,K21:B1", "square 21 is listed twice"),
        ("B:W21:B20-22", "square 21 is listed twice"),
        ("B:W21:B1-13", "black has 13 pieces"),
        ("B:W20-32:B1", "white has 13 pieces"),
        ("B:W21:B29", "the black man on square 29 would have been crowned"),
        ("B:W4:B1", "the white man on square 4 would have been crowned"),
        ("B:W:B1", "white has just moved, but has no pieces"),
        ("W:W21:B", "black has just moved, but has no pieces"),
        ('[FEN "B:W21:B1"', "a tag must have the form"),
        ("B:W21:B1" + " " * 1000, "at most 1000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(UserError, match=re.escape(reason)):
        GAME.parse(text)


def test_a_saved_game_says_which_kind_of_draughts_it_is():
    assert GAME.record_tags(["one", "two"]) == {"Black": "one", "White": "two", "GameType": "21"}


def test_the_picture_has_each_piece_on_its_square():
    assert (SQUARE_CELLS[0], SQUARE_CELLS[4], SQUARE_CELLS[31]) == ((0, 1), (1, 0), (7, 6))
    shapes = GAME.picture(GAME.parse("W:W21,K30:B2")).shapes
    centres = {(shape.x, shape.y) for shape in shapes if isinstance(shape, Circle)}
    assert [n for cell, n in SQUARES.items() if drawing.centre(*cell) in centres] == [2, 21, 30]
    assert sum(isinstance(shape, Polygon) for shape in shapes) == 1
    assert [shape.text for shape in shapes if isinstance(shape, Text)] == [*map(str, range(1, 33)), "White to move"]
