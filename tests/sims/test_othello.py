import itertools
import math
import random
import re

import jax
import numpy as np
import pyspiel
import pytest

from neurogames.errors import UserError
from neurogames.shapes import Text
from neurogames.sims.boards.contract import Rules, State
from neurogames.sims.boards.othello import Othello, pairs
from neurogames.sims.boards.perft import perft

GAME = Othello()
NAMES = GAME.actions.names
START = "-" * 27 + "OX------XO" + "-" * 27 + " X"
CELLS = [(row, column) for row in range(8) for column in range(8)]
STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
CORNERS = {(0, 0), (0, 7), (7, 0), (7, 7)}


def stacked(boards):
    return jax.tree.map(lambda *leaves: np.array(leaves), *boards)


def position_of(state):
    """OpenSpiel's board, read from black's side."""
    _, black, white = np.reshape(state.observation_tensor(0), (3, 64))
    return "".join("X" if x else "O" if o else "-" for x, o in zip(black, white, strict=True))


@jax.jit
def step(board, index):
    action = GAME.action(board, index)
    return GAME.legal(Rules(), State(board, 0), 0), action, GAME.after(board, action)


def played(moves):
    board = GAME.parse("startpos")
    for move in moves.split():
        *_, board = step(board, GAME.move_names(board).index(move))
    return board


@pytest.fixture(scope="module")
def boards():
    """Every board of ten random games."""
    rng, found = random.Random(0), []
    for _ in range(10):
        found.append(GAME.parse("startpos"))
        while count := int(found[-1].moves):
            found.append(jax.device_get(step(found[-1], rng.randrange(count))[2]))
    return found


@pytest.mark.parametrize(("depth", "leaves"), list(enumerate([1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288])))
def test_perft(depth, leaves):
    assert perft(GAME, GAME.start(), depth) == leaves


def test_random_games_agree_with_openspiel():
    game, passes, outcomes, result = pyspiel.load_game("othello"), 0, set(), jax.jit(GAME.result)
    for seed in range(250):
        rng, state, board = random.Random(seed), game.new_initial_state(), GAME.parse("startpos")
        while not state.is_terminal():
            actions = state.legal_actions()
            assert (int(GAME.count(board)), int(GAME.colour(board))) == (len(actions), state.current_player())
            assert GAME.move_names(board) == [state.action_to_string(action) for action in actions]
            index = rng.randrange(len(actions))
            legal, action, board = jax.tree.map(np.asarray, step(board, index))
            assert (np.flatnonzero(legal).tolist(), action) == (actions, actions[index])
            state.apply_action(actions[index])
            assert GAME.format(board)[:64] == position_of(state)
            passes += NAMES[action] == "pass"
        assert (GAME.count(board), GAME.verdict(board), GAME.move_names(board)) == (0, 1, [])
        assert result(board) == state.returns()[board.colour]
        outcomes.add(state.returns()[0])
    assert passes > 50
    assert outcomes == {-1, 0, 1}


def test_a_side_with_no_square_must_pass():
    board = GAME.parse("-" * 24 + "XXXXO---" + "---XX---" + "--X-X---" + "-X--X---" + "X---X--- O")
    legal, action, after = step(board, 0)
    assert (GAME.move_names(board), GAME.verdict(board), GAME.result(board)) == (["pass"], 0, 0)
    assert (np.flatnonzero(legal).tolist(), action) == ([64], 64)
    assert GAME.format(after) == GAME.format(board)[:-1] + "X"
    assert GAME.move_names(after) == ["e3", "f3", "f4"]


@pytest.mark.parametrize("first_seat", [0, 1])
def test_a_wipe_out_ends_the_game_and_pays_the_winner(first_seat):
    rules, action = Rules(np.int32(first_seat)), np.int32(NAMES.index("f4"))
    state = State(played("d3 c3 b3 d2 e1 d6 d7 e3"), np.int32(8))
    state, rewards = jax.jit(GAME.advance)(rules, state, (action, action), jax.random.key(0))
    assert sorted(GAME.format(state.board)[:64].replace("-", "")) == ["X"] * 13
    assert GAME.endings[GAME.ending(rules, state)] == "no_moves"
    assert (rewards[first_seat], rewards[1 - first_seat]) == (1, -1)
    assert not GAME.legal(rules, state, 0).any()


@pytest.mark.parametrize(
    ("black", "side", "result", "caption"),
    [
        (32, "X", 0, "Black 32, white 32: a draw"),
        (33, "X", 1, "Black 33, white 31: black wins"),
        (33, "O", -1, "Black 33, white 31: black wins"),
        (7, "O", 1, "Black 7, white 57: white wins"),
    ],
)
def test_a_full_board_goes_to_the_side_with_more_discs(black, side, result, caption):
    board = GAME.parse(f"{'X' * black:O<64} {side}")
    assert (GAME.count(board), GAME.verdict(board), GAME.result(board)) == (0, 1, result)
    assert caption in [shape.text for shape in GAME.picture(board).shapes if isinstance(shape, Text)]


def test_facts_are_the_first_seats():
    state = State(GAME.parse(f"{'X' * 7:O<64} X"), 60)
    assert GAME.facts(Rules(np.int32(0)), state) == {"material": -50, "corners": 1}
    assert GAME.facts(Rules(np.int32(1)), state) == {"material": 50, "corners": 3}


def neighbours(cells):
    return {(row + down, column + right) for row, column in cells for down, right in STEPS} & set(CELLS)


def mobility(own, their):
    def outflanks(row, column, down, right):
        length = 1
        while (row + length * down, column + length * right) in their:
            length += 1
        return length > 1 and (row + length * down, column + length * right) in own

    return sum(any(outflanks(*cell, *step) for step in STEPS) for cell in set(CELLS) - own - their)


def images(group):
    """A group of cells under each of the board's eight symmetries."""
    for flips_rows, flips_columns, swaps in itertools.product((False, True), repeat=3):
        flipped = [(7 - row if flips_rows else row, 7 - column if flips_columns else column) for row, column in group]
        yield [cell[::-1] if swaps else cell for cell in flipped]


def test_pairs_name_each_kind_of_square_and_of_neighbours_once():
    names = Othello("pairs").feature_names
    for pattern, kinds, members in ((r"(\w\d) like (\w\d)", 32, 210), (r"(\w\d) balance", 10, 64)):
        groups = [found.groups() for name in names if (found := re.fullmatch(pattern, name))]
        covered = {frozenset(image) for group in groups for image in images([CELLS[NAMES.index(n)] for n in group])}
        assert (len(groups), len(covered)) == (kinds, members)


def plain_pair_feature(name, own, their):
    terms = re.findall(r"(empty )?\b([a-h][1-8])", name)

    def factor(cell, wants_empty):
        disc = (cell in own) - (cell in their)
        return disc == 0 if wants_empty else disc

    cells = [CELLS[NAMES.index(square)] for _, square in terms]
    return sum(math.prod(map(factor, image, (empty for empty, _ in terms))) for image in images(cells)) / 2


def plain_features(position, colour):
    """By kind of inputs, then by name."""
    own, their = ({CELLS[n] for n in range(64) if position[n] == "XO"[side]} for side in (colour, 1 - colour))
    empty, near, sides = set(CELLS) - own - their, neighbours(CORNERS), {"own": own, "their": their}
    edges = {cell for cell in CELLS if {0, 7} & set(cell)} - near - CORNERS
    regions = {"discs": set(CELLS), "corners": CORNERS, "edges": edges, "near_corners": near}
    squares = dict(zip(NAMES[:64], CELLS, strict=True))

    def lead(cells):
        return len(own & cells) - len(their & cells)

    measures = {
        "corner balance": lead(CORNERS),
        "near corner balance": lead(neighbours(CORNERS & empty)) / 2,
        "edge balance": lead(edges) / 4,
        "mobility balance": (mobility(own, their) - mobility(their, own)) / 4,
        "frontier balance": lead(neighbours(empty)) / 8,
        "disc balance": lead(set(CELLS)) / 16,
        "fullness": 1 - len(empty) / 30,
    }
    return {
        "default": {name: lead({cell}) for name, cell in squares.items()} | measures,
        "pairs": {name: plain_pair_feature(name, own, their) for name in pairs.NAMES} | measures,
        "planes": {f"{side} {name}": cell in sides[side] for side in sides for name, cell in squares.items()},
        "counts": {f"{side}_{name}": len(sides[side] & regions[name]) for name in regions for side in sides},
    }


@pytest.mark.parametrize("inputs", ["default", "pairs", "planes", "counts"])
def test_features_match_plain_python_alone_and_vmapped(boards, inputs):
    game, sample = Othello(inputs), boards[:: 30 if inputs == "pairs" else 3]

    def shown(board, colour):
        return game.features(board, colour), game.squares(board, colour), game.material(board, colour)

    alone, together = jax.jit(shown), jax.jit(jax.vmap(shown, (0, None)))
    for colour in np.arange(2, dtype=np.int32):
        for board, *batched in zip(sample, *jax.device_get(together(stacked(sample), colour)), strict=True):
            expected = plain_features(game.format(board), colour)
            features, squares, material = jax.device_get(alone(board, colour))
            assert game.feature_names == tuple(expected[inputs])
            assert features.dtype == squares.dtype == np.float32
            np.testing.assert_allclose(features, list(expected[inputs].values()), atol=1e-6)
            assert squares.tolist() == list(expected["default"].values())[:64]
            assert material == squares.sum()
            assert all(map(np.array_equal, batched, (features, squares, material)))


def test_vmapped_moves_equal_unbatched_ones(boards):
    running = [board for board in boards if board.moves]
    indices = np.array([number % board.moves for number, board in enumerate(running)])
    alone = stacked([step(board, index) for board, index in zip(running, indices, strict=True)])
    assert 64 in alone[1]
    assert jax.tree.all(jax.tree.map(np.array_equal, jax.vmap(step)(stacked(running), indices), alone))


def test_a_written_position_reads_back_whole(boards):
    for board in boards:
        assert GAME.parse(GAME.format(board)) == board


@pytest.mark.parametrize(
    "text",
    [
        " StartPos\n",
        START.lower(),
        START.replace("-", "."),
        START.replace(" ", ""),
        "\ufeff" + "\r\n".join(" ".join(START[first : first + 8]) for first in range(0, 66, 8)),
    ],
)
def test_untidy_positions_read_as_clean_ones(text):
    assert GAME.format(GAME.parse(text)) == GAME.format(GAME.start()) == START


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "length is 0"),
        (START[2:], "length is 63"),
        ("-" + START, "length is 66"),
        ("b" + START[1:], "unknown letter 'b'"),
        (START[:-1] + "W", "unknown letter 'W'"),
        (START[:64], "the side to move, X or O, must follow"),
        (START[:-1] + "-", "the side to move must be X or O"),
        (START.replace("OX", "O-"), "centre square e4 is empty"),
        ("X" + START[1:], "a1 is not connected"),
        ("-" * 24 + "---OXXXX" + "O--XO---" + "-" * 24 + " X", "a5 is not connected"),
        (START + " " * 1000, "too long"),
    ],
)
def test_bad_positions_are_refused_with_the_reason(text, reason):
    with pytest.raises(UserError, match=reason):
        GAME.parse(text)


def test_unknown_inputs_are_refused():
    with pytest.raises(UserError, match="Did you mean 'planes'"):
        Othello("plane")
