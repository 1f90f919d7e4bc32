import chess
import jax
import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from examples.connect_four import ConnectFour
from neurogames.errors import UserError
from neurogames.players.search.negamax import WIN, Search, search
from neurogames.players.search.selective import scores, transpositions
from neurogames.players.search.selective.clock import ClockedSearch, Limits
from neurogames.players.search.selective.player import DeepeningSearcher
from neurogames.players.search.selective.techniques import FULL_WIDTH
from neurogames.players.search.selective.walk import Knowledge, Progress, Walker, begin
from neurogames.players.search.value_functions import MaterialJudge
from neurogames.sims.boards.checkers import Checkers
from neurogames.sims.boards.chess import Chess
from neurogames.sims.boards.othello import Othello
from neurogames.sims.boards.tictactoe import TicTacToe
from tests.players.test_search import positions, rules_of


def walker_for(sim):
    judge = rules_of(sim)[1]

    @jax.jit
    def go_on(walk, root, nodes, depth):
        colour = sim.colour(root)
        return Walker(sim, FULL_WIDTH, lambda board: judge(board, colour), colour).go_on(walk, nodes, depth)

    return go_on


@pytest.mark.parametrize(
    ("sim", "limits"), [(TicTacToe(), Search(5)), (Othello(), Search(5)), (Checkers(), Search(3, 32))], ids=str
)
def test_without_pruning_it_finds_the_value_of_alpha_beta_however_it_is_paused(sim, limits):
    judge, go_on = rules_of(sim)[1], walker_for(sim)
    plain = jax.jit(lambda root: search(sim, root, lambda board: judge(board, sim.colour(root)), limits))
    for board in positions(sim, 25, 3):
        first = begin(sim, board, Knowledge.blank(sim, 2**12))
        whole = go_on(first, board, 10**9, limits.depth).progress
        assert whole.score / scores.ONE == pytest.approx(float(plain(board).value), abs=1 / scores.ONE, rel=0)
        paused, nodes = first, 0
        while not paused.progress.is_finished(limits.depth):
            paused = go_on(paused, board, 97, limits.depth)
            nodes += paused.progress.nodes
        assert (paused.progress.move, paused.progress.score, nodes) == (whole.move, whole.score, whole.nodes)


def test_the_table_knows_only_what_it_was_told():
    entry = transpositions.Entry(*map(jnp.int32, (-77, 5, 3, transpositions.UPPER)))
    position, same_row = jnp.array([9, 2**31 + 1], jnp.uint32), jnp.array([25, 1], jnp.uint32)
    table = transpositions.stored(transpositions.empty(16), position, entry, True)
    table = transpositions.stored(table, same_row, entry._replace(move=jnp.int32(6)), False)
    found = transpositions.look_up(table, position)
    assert found == entry
    assert [found.settles(depth, beta) for depth, beta in ((3, 0), (4, 0), (3, -77))] == [True, False, False]
    assert transpositions.look_up(table, same_row).move == transpositions.NO_MOVE


@pytest.fixture(scope="module")
def last_thought():
    sim = Chess()
    clocked = ClockedSearch(DeepeningSearcher(sim, 0, MaterialJudge()), np.array([1, 3, 3, 5, 9], np.float32))

    def think(board, **limits):
        clocked.new_game(jax.random.key(0))
        board = sim.parse(board) if isinstance(board, str) else board
        *_, last = clocked.think(board, Limits(**limits))
        return sim.move_names(board)[last.move], last

    return think


@pytest.mark.parametrize(
    ("fen", "move", "plies"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8", 1),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6", 3),  # Black would be safe if it could pass.
        ("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1", "f8c5", 5),
    ],
)
def test_it_finds_mates_at_their_true_distance(last_thought, fen, move, plies):
    chosen, thought = last_thought(fen, nodes=300_000)
    assert (chosen, thought.value) == (move, WIN - plies)


def test_a_forced_result_ends_the_search_only_once_its_iteration_has_ended():
    def is_finished(score, is_exact):
        return Progress(depth=10, move=0, score=jnp.int32(score), is_exact=is_exact, nodes=0).is_finished(64)

    mate_in_five_plies = scores.WON - 5 * scores.ONE
    for score in (mate_in_five_plies, -mate_in_five_plies):
        assert is_finished(score, is_exact=True)
        assert not is_finished(score, is_exact=False)


def test_a_lost_side_takes_a_perpetual_check(last_thought):
    chosen, thought = last_thought("6k1/6p1/8/7Q/8/1q6/rr6/7K w - - 0 1", nodes=50_000)
    assert (chosen, thought.value) == ("h5e8", 0)


@pytest.mark.parametrize(
    "fen", ["8/8/3k4/8/8/8/8/4K2Q w - - 0 1", "8/8/3k4/8/8/8/8/4K2R w - - 0 1", "7k/r7/8/3K4/8/8/8/8 b - - 0 1"]
)
def test_it_mates_a_bare_king_within_the_fifty_moves(last_thought, fen):
    board = chess.Board(fen)
    while not board.is_game_over(claim_draw=True):
        board.push_uci(last_thought(board.fen(), nodes=20_000)[0])
    assert board.is_checkmate()


@pytest.mark.parametrize(
    ("fen", "for_white"),
    [
        ("k7/8/1K6/8/8/8/8/7R b - - 0 1", 5 + 1 + 6 * 0.2 + 11 * 0.1),
        ("7q/8/8/3K4/8/8/8/k7 w - - 0 1", -(9 + 1 + 7 * 0.1)),
        ("k7/7p/1K6/8/8/8/8/7R b - - 0 1", None),
        ("k7/8/1K6/8/8/8/7P/8 b - - 0 1", None),
    ],
)
def test_only_a_bare_king_against_a_rook_or_queen_overrules_the_judge(fen, for_white):
    sim, guess = Chess(), 0.25
    board = jax.tree.map(jnp.asarray, sim.parse(fen))
    values = [float(sim.mopped_up(board, colour, guess)) for colour in (0, 1)]
    assert values == pytest.approx([guess, guess] if for_white is None else [for_white, -for_white])


def test_it_stops_at_its_limits_but_sees_one_ply(last_thought):
    assert last_thought("startpos", nodes=4321)[1].nodes == 4321
    assert last_thought("startpos", depth=3)[1].depth == 3
    assert last_thought("startpos", seconds=0)[1].depth >= 1


def test_what_chess_tells_the_search_agrees_with_python_chess():
    sim, rng = Chess(), np.random.default_rng(0)
    after, passed = jax.jit(sim.after), jax.jit(sim.passed)
    ids = jax.jit(lambda board: jax.vmap(lambda index: sim.move_id(board, index))(jnp.arange(100)))
    facts = jax.jit(lambda board: (sim.in_check(board), sim.repeats(board), sim.captures_worth(board, 4.0)))
    board, oracle, repeats = sim.start(), chess.Board(), 0
    while not sim.verdict(board) and oracle.ply() < 150:
        moves = [chess.Move.from_uci(name) for name in sim.move_names(board)]
        mirror = 0 if oracle.turn else 56
        assert ids(board)[: len(moves)].tolist() == [
            64 * (m.from_square ^ mirror) + (m.to_square ^ mirror) for m in moves
        ]
        rich = sum(
            m.promotion == chess.QUEEN or oracle.piece_type_at(m.to_square) in (chess.ROOK, chess.QUEEN) for m in moves
        )
        assert facts(board) == (oracle.is_check(), oracle.is_repetition(2), rich)
        repeats += oracle.is_repetition(2)
        if not oracle.is_check():
            oracle.push(chess.Move.null())
            assert sim.format(passed(board)).split()[:4] == oracle.fen().split()[:4]
            oracle.pop()
        last = oracle.move_stack[-2] if oracle.ply() > 1 else chess.Move.null()
        back = chess.Move(last.to_square, last.from_square)
        index = moves.index(back) if back in moves and oracle.ply() % 8 > 5 else int(rng.integers(len(moves)))
        board = after(board, index)
        oracle.push(moves[index])
    assert repeats


def test_as_a_player_it_never_loses_tictactoe():
    result = neurogames.evaluate("deepening:nodes=20000", task="tictactoe", opponent="perfect", episodes=20)
    assert result["metrics"]["losses"] == 0


def test_it_outplays_plain_search_in_a_users_own_game():
    result = neurogames.evaluate("deepening:nodes=2000", task=ConnectFour, opponent="material:depth=2", episodes=20)
    assert result["score"] > 0.8


def test_games_with_dice_are_refused():
    with pytest.raises(UserError, match="deepening cannot play"):
        neurogames.evaluate("deepening", task="backgammon")
