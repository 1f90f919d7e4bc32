import collections
import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from neurogames.encodings import SeatIO
from neurogames.encodings.dense import Rnn
from neurogames.experiment.players import make_player
from neurogames.players.network.roles import network_agent
from neurogames.players.search.negamax import BEST_GUESS, WIN, Search, search
from neurogames.sims.boards import State
from neurogames.sims.boards.checkers import Checkers
from neurogames.sims.boards.chess import Chess
from neurogames.sims.boards.tictactoe import TicTacToe


@functools.cache
def rules_of(sim):
    """Compiled rules for the plain search below. The judge's weights are whole, so that its sums are exact."""
    weights = np.random.default_rng(0).integers(-9, 10, len(sim.feature_names)).astype(np.float32)

    def judge(board, colour):
        return (sim.features(board, colour) * weights).sum()

    @jax.jit
    def child(board, index, colour):
        board = sim.after(board, sim.action(board, index))
        facts = sim.count(board), sim.captures(board), sim.verdict(board), sim.result(board), judge(board, colour)
        return board, jnp.array(facts, jnp.float32)

    return child, judge


def minimax(sim, board, index, colour, limits, level=1):
    """The value of a move for the side that makes it, with no pruning."""
    board, facts = rules_of(sim)[0](board, index, colour)
    count, captures, verdict, result, guess = facts.tolist()
    if verdict:
        return -result * (WIN - level)
    moves = count if level < limits.depth else captures if level < sum(limits) else 0
    values = [minimax(sim, board, move, colour, limits, level + 1) for move in range(int(moves))]
    return -max(values + [-guess if level % 2 else guess] * (moves < count))


def positions(sim, count, every):
    rng, found = np.random.default_rng(1), []
    while len(found) < count:
        board, ply = sim.start(), 0
        while not sim.verdict(board) and ply < 120:
            ply += 1
            if rng.random() < 1 / every:
                found.append(board)
            board, _ = rules_of(sim)[0](board, int(rng.integers(int(sim.count(board)))), 0)
    return found[:count]


@pytest.mark.parametrize(
    ("sim", "limits", "count", "every"),
    [
        (TicTacToe(), Search(1), 20, 1),
        (TicTacToe(), Search(4), 20, 1),
        (Checkers(), Search(4), 20, 6),
        (Checkers(), Search(3, 4), 30, 4),
        (Chess(), Search(2, 1), 5, 20),
        (Chess(), Search(1, 3), 10, 10),
    ],
    ids=str,
)
def test_alpha_beta_returns_the_value_of_plain_minimax_and_the_leaf_that_has_it(sim, limits, count, every):
    judge = rules_of(sim)[1]
    pruned = jax.jit(lambda root: search(sim, root, lambda one: judge(one, sim.colour(root)), limits, keeps_leaf=True))
    judged = jax.jit(judge)
    for board in positions(sim, count, every):
        colour = int(sim.colour(board))
        values = [minimax(sim, board, move, colour, limits) for move in range(int(sim.count(board)))]
        found = pruned(board)
        assert found.value == max(values) == values[found.move]
        assert abs(found.value) > BEST_GUESS or found.value == (
            0 if sim.verdict(found.leaf) else judged(found.leaf, colour)
        )


def test_a_whole_search_of_tictactoe_is_a_draw_and_prunes():
    sim = TicTacToe()
    found = jax.jit(lambda: search(sim, sim.start(), lambda board: jnp.float32(5), Search(9)))()
    assert found.value == 0
    assert found.nodes < 549_945 / 10


@pytest.mark.parametrize("guess", [np.nan, np.inf, -np.inf])
def test_no_guess_outweighs_a_win(guess):
    sim = TicTacToe()
    found = search(sim, sim.parse("O-O---XX-"), lambda board: jnp.float32(guess), Search(1))
    assert (sim.move_names(sim.parse("O-O---XX-"))[found.move], found.value) == ("c3", WIN - 1)
    assert abs(search(sim, sim.start(), lambda board: jnp.float32(guess), Search(1)).value) == BEST_GUESS


def choices(name, sim, text, search_limits=None, draws=3000):
    player, params = make_player(name, sim, 0, search_limits)
    state, memory = State(jax.tree.map(jnp.asarray, sim.parse(text)), 0), player.start(params, None)
    keys = jax.random.split(jax.random.key(0), draws)
    actions = jax.vmap(lambda key: player.act(params, memory, None, state, key)[0])(keys)
    return {action: count / draws for action, count in collections.Counter(actions.tolist()).items()}


def test_material_picks_evenly_among_the_best_moves_alone():
    sim, text = Checkers(), "B:W18,32:B1,4,10"
    names = sim.move_names(sim.parse(text))
    shares = {names[move]: share for move, share in choices("material", sim, text, Search(2)).items()}
    assert shares == pytest.approx(dict.fromkeys(set(names) - {"10-14", "10-15"}, 1 / 3), abs=0.03)


def test_a_player_takes_the_usual_depth_unless_it_has_its_own():
    assert make_player("material", Checkers(), 0, Search(4, 2)).player.limits == Search(4, 2)
    assert make_player("alphabeta:depth=2,extension=0", Checkers(), 0, Search(4, 2)).player.limits == Search(2, 0)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("rule_based:noise=0", "XX-OO----", {2: 1}),
        ("rule_based:noise=0", "XX--O----", {2: 1}),
        ("rule_based:noise=0", "O---X---X", dict.fromkeys((1, 2, 3, 6), 1 / 4)),
        ("rule_based", "XX-OO----", {2: 0.92} | dict.fromkeys((5, 6, 7, 8), 0.02)),
        ("perfect", "X--------", {4: 1}),
        ("perfect", "X---O---X", dict.fromkeys((1, 3, 5, 7), 1 / 4)),
    ],
)
def test_the_scripts_of_tictactoe(name, text, expected):
    assert choices(name, TicTacToe(), text) == pytest.approx(expected, abs=0.03)


def test_a_recurrent_judge_keeps_the_memory_of_the_chosen_move():
    sim, encoding = TicTacToe(), Rnn().build(SeatIO.of_size(9, 1))
    genome = encoding.space.genomes(np.random.default_rng(0).normal(size=(1, encoding.space.size)))
    player, params = network_agent(sim, 0, encoding, genome, Search(1))
    board, memory = sim.parse("X---O----"), player.start(params, None)._replace(judge=(jnp.full(8, 0.3),))
    action, kept = player.act(params, memory, None, State(board, 2), None)
    tried = {
        square: encoding.apply(params, memory.judge, sim.features(sim.after(board, jnp.int32(square)), 0))
        for square in (1, 2, 3, 5, 6, 7, 8)
    }
    assert action == max(tried, key=lambda square: tried[square][0][0])
    assert np.allclose(kept.judge, tried[int(action)][1])
    assert kept.nodes == 7
