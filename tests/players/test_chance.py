import random

import jax
import numpy as np
import pyspiel
import pytest

import neurogames
from benchmarks.speed import pubeval_peer
from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.players.search.negamax import WIN
from neurogames.sims import roshambo
from neurogames.sims.boards import Rules, State
from neurogames.sims.boards.backgammon import Backgammon, notation
from neurogames.sims.boards.backgammon.board import ROLLS
from tests.helpers import build_task
from tests.sims.test_backgammon import plain_turns, random_turns, sides_after, text

SIM, KEY = Backgammon(), jax.random.key(0)


def plain_value(mover, other, dice, depth):
    """With a lead in pips as the judge."""

    def worth(own, their):
        if not any(own):
            return 1
        if depth == 1:
            return np.tanh(np.arctanh(0.25) * 0.1 * np.dot(np.subtract(their, own), np.arange(1, 26)))
        return -sum(
            plain_value(their, own, 10 * high + low, depth - 1) * (2 - (high == low)) / 36 for high, low in ROLLS
        )

    return max(worth(*sides) for sides in plain_turns(mover, other, dice))


@pytest.mark.parametrize("depth", [2, 3])
def test_expectiminimax_returns_the_value_of_a_plain_one(depth):
    player, params = make_player(f"expectiminimax:evaluator=material,depth={depth}", SIM, 0)
    think = jax.jit(lambda board: player.think(params, player.start(params, KEY), board, KEY)[0].value)
    endings = [text({6: 1, 5: 1, 2: 1}, {4: 2, 1: 1}, 21), text({9: 1, 1: 1}, {20: 1}, 41), text({2: 1}, {1: 1}, 65)]
    for position in endings + [text(*turn) for turn in random_turns(200)[::40]] * (depth == 2):
        *sides, dice = position.split(";")
        expected = plain_value(*([*map(int, side.split(","))] for side in sides), int(dice), depth)
        value = float(think(SIM.parse(position)))
        # The root's tie-break is below the judge's margin.
        assert (1 if value > WIN - 1 else value) == pytest.approx(expected, abs=2**-8 + 1e-5), position


def test_a_narrow_search_chooses_among_the_judges_favourites_and_a_wide_one_is_the_full_search():
    def thinker(options):
        player, params = make_player(f"expectiminimax:evaluator=champion,{options}", SIM, 0)
        return jax.jit(lambda board: player.think(params, player.start(params, KEY), board, KEY)[0])

    one_ply, narrowest, narrow, wide, full = map(thinker, ("depth=1", "width=1", "width=3", "width=64", "width=0"))
    boards = [board for turn in random_turns(200)[::10] if 8 < SIM.count(board := SIM.parse(text(*turn))) <= 64]
    assert len(boards) > 5
    for board in boards:
        assert narrowest(board).action == one_ply(board).action
        assert narrowest(board).value <= narrow(board).value <= full(board).value + 1e-6
        assert narrow(board).nodes < full(board).nodes
        assert (wide(board).move, wide(board).action) == (full(board).move, full(board).action)


def test_pubeval_cannot_be_searched_with():
    with pytest.raises(UserError, match="past depth 1"):
        make_player("expectiminimax:evaluator=pubeval", SIM, 0)


def test_rollouts_overrule_a_judge_that_leaves_a_blot():
    """Every turn gains three pips. Only one keeps the last two checkers from a shot that would lose the game."""
    board = SIM.parse(text({7: 1, 4: 1}, {24: 1}, 21))
    player, params = make_player("rollouts:evaluator=material,candidates=8,games=300", SIM, 0)
    action, calls = jax.jit(player.act)(params, player.start(params, KEY), Rules(), State(board, np.int32(0)), KEY)
    assert sides_after(board, action)[0][3] == 2
    assert calls > 300 * SIM.count(board)


def test_the_benchmarks_pubeval_over_openspiel_plays_our_moves():
    player, params = make_player("pubeval", SIM, 0)
    choose = jax.jit(lambda board: player.think(params, player.start(params, KEY), board, KEY)[0].action)
    state, rng, turns = pyspiel.load_game("backgammon").new_initial_state(), random.Random(1), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choice(state.chance_outcomes())[0])
            continue
        mover = state.current_player()
        seen, (own, theirs) = state.observation_tensor(mover), pubeval_peer.position(state, mover)
        board = SIM.parse(
            text([*own, int(seen[192])], [*theirs[::-1], int(seen[195])], int(10 * seen[198] + seen[199]))
        )
        state, turns = pubeval_peer.choice(state), turns + 1
        assert sides_after(board, choose(board))[0][:24] == pubeval_peer.position(state, mover)[0], notation.write(
            board
        )
    assert turns > 30


def rounds(player, opponent):
    return neurogames.evaluate(player, task="roshambo", opponent=opponent, episodes=200)


@pytest.mark.parametrize("opponent", ["cycle", "cycle:pattern=RRPSP", "copycat", "copycat:shift=1"])
def test_the_opponent_model_wins_four_rounds_in_five_against_a_habit(opponent):
    assert rounds("opponent_model", opponent)["metrics"]["won"] > 0.8


def test_it_breaks_even_against_optimal_play_and_outthinks_a_shallower_model():
    assert rounds("opponent_model", "random")["score"] == pytest.approx(0.5, abs=0.007)
    assert rounds("opponent_model", "opponent_model:levels=1")["score"] > 0.52


def test_roshambo_pays_as_the_rule_book_says():
    sim = roshambo.Roshambo()
    names, wins = sim.seats[0].actions.names, {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}
    rules = roshambo.Rules(np.int32(1))
    for first, second in np.ndindex(3, 3):
        state, rewards = sim.step(rules, sim.init(rules, KEY), (np.int32(first), np.int32(second)), KEY)
        result = ((names[first], names[second]) in wins) - ((names[second], names[first]) in wins)
        assert (rewards, sim.ending(rules, state)) == ((result, -result), 1)
        seen = np.array(sim.seats[1].features)[sim.observe(rules, state, 1) == 1].tolist()
        assert seen == [f"own_{names[second]}_1", f"their_{names[first]}_1"]


def test_each_member_of_a_mixed_opponent_opens_as_it_would_alone():
    mixed = make_player("mixed", build_task("roshambo").sim, 1)
    keys = jax.random.split(jax.random.key(0), 2000)
    which, memories = jax.vmap(lambda key: mixed.player.start(mixed.params, key))(keys)
    assert set(np.asarray(memories[0])[np.asarray(which) == 0].tolist()) == {0, 1, 2}
