"""Games for two in the tutorial's style, and the search of any game with turns."""

import functools
import shutil
from dataclasses import dataclass
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pyspiel
import pytest

import neurogames
from examples.connect_four import ConnectFour
from neurogames import testing
from neurogames.api.play.command import serving
from neurogames.shapes import Scene, Text
from tests.helpers import ROOT, assert_same_run

TINY = {"population": 8, "plots": False, "task.validation_episodes": 8, "task.test_episodes": 20, "task.held_out": []}


@dataclass(frozen=True)
class Row:
    """Take coins from either end of a row. Who takes a 1 goes again, and the greater sum wins."""

    coins: tuple[int, ...] = (3, 1, 9, 2, 1, 4)
    actions = ("left", "right")

    def init(self, key):
        return {"ends": jnp.array([0, len(self.coins) - 1]), "mover": 0, "sums": jnp.zeros(2)}

    def to_move(self, state):
        return state["mover"]

    def step(self, state, action, key):
        coin = jnp.array(self.coins)[state["ends"][action]]
        ends, rewards = state["ends"].at[action].add(1 - 2 * action), jnp.zeros(2).at[state["mover"]].set(coin)
        return (
            {"ends": ends, "mover": state["mover"] ^ (coin != 1), "sums": state["sums"] + rewards},
            rewards,
            ends[0] > ends[1],
        )

    def observe(self, state, player):
        return state["ends"]

    def metrics(self, state):
        return {"sum": state["sums"], "both": state["sums"].sum()}


@functools.cache
def best_lead(coins):
    """The lead of the side to move, with perfect play."""
    options = [(coins[0], coins[1:]), (coins[-1], coins[:-1])] if coins else []
    return max((coin + (1 if coin == 1 else -1) * best_lead(rest) for coin, rest in options), default=0)


@pytest.mark.parametrize("coins", [(3, 1, 9, 2, 1, 4), (2, 9, 1, 7, 2), (1, 1, 5, 9, 4, 1, 3)])
def test_a_deep_search_plays_perfectly_with_extra_turns_and_rewards_on_the_way(coins):
    task = Row(coins)
    result = neurogames.evaluate("alphabeta:depth=12", task=task, opponent="random", episodes=200)
    assert best_lead(coins) != 0 and result["score"] >= 0.5  # It wins every game from the better seat.
    level = neurogames.evaluate("alphabeta:depth=12", task=task, opponent="alphabeta:depth=12", episodes=40)
    assert level["metrics"]["wins"] == level["metrics"]["losses"] == 0.5
    assert level["metrics"]["both"] == sum(coins) and result["metrics"]["sum"] > sum(coins) / 2


def test_equal_sums_of_fractions_are_a_draw():
    def step(self, state, action, key):
        return state + 1, 0.1 * (jnp.arange(2) == (state >= 3)), state == 5

    members = {"actions": 1, "init": lambda self, key: 0, "to_move": lambda self, state: state >= 3, "step": step}
    game = type("Even", (), members | {"observe": lambda self, state, player: state})
    assert neurogames.evaluate("idle", task={"name": game, "held_out": []}, episodes=4)["metrics"]["draws"] == 1


def test_the_example_has_the_rules_of_connect_four():
    game, rng = ConnectFour(), np.random.default_rng(0)
    step = jax.jit(game.step)
    for _ in range(60):
        theirs, ours = pyspiel.load_game("connect_four").new_initial_state(), game.init(None)
        while not theirs.is_terminal():
            assert np.flatnonzero(game.legal(ours, 0)).tolist() == theirs.legal_actions()
            assert game.to_move(ours) == theirs.current_player()
            theirs.apply_action(column := rng.choice(theirs.legal_actions()))
            ours, rewards, is_over = step(ours, column, None)
            assert (rewards.tolist(), is_over) == (theirs.returns(), theirs.is_terminal())


@pytest.mark.parametrize("game", ["connect_four.py:ConnectFour", "pong.py:Pong"])
def test_the_examples_pass_the_check_and_are_fair_to_both_seats(game):
    shutil.copy(ROOT / "examples" / game.partition(":")[0], ".")
    testing.check_game(game)
    assert neurogames.evaluate("random", task=game, episodes=2000)["score"] == pytest.approx(0.5, abs=0.04)


def test_a_network_judges_for_a_search_and_a_person_clicks():
    settings = TINY | {"task": ConnectFour, "task.depth": 2, "task.episodes": 4, "validate_every": 2}
    run = neurogames.evolve(**settings | {"plots": True}, generations=3)
    assert run.interface.kind == "value" and run.summary["score"] > 0.8
    assert_same_run(run, neurogames.evolve(resume=neurogames.evolve(**settings, generations=1), generations=3))
    deeper = f"alphabeta:depth=4,evaluator={run.path}"
    assert neurogames.evaluate(deeper, task=ConnectFour, opponent="uct:simulations=5", episodes=10)["score"] > 0.6
    assert 0 <= neurogames.evaluate(f"rhea:calls=200,evaluator={run.path}", task=ConnectFour, episodes=2)["score"] <= 1
    with serving(run, browser=False) as (_, session):
        assert session.setup()["sides"] == ["red", "yellow"]
        assert session.frame()["turns"]["targets"][2] == (2, 0, 1, 6)
        assert session.frame()["briefing"].startswith("You are red.")
        session.receive({"type": "click", "index": 2, "position": session.frame()["position"]})
        session.step()
        turns = session.frame()["turns"]
        assert (turns["moves"][0], len(turns["moves"]), len(turns["landings"])) == (["you", "c"], 2, 1)


def test_a_run_that_searches_keeps_its_depth_against_one_that_does_not():
    settings = TINY | {"task": Row, "generations": 1}
    policy, searcher = neurogames.evolve(**settings), neurogames.evolve(**settings, **{"task.depth": 12})
    lead = neurogames.evaluate(searcher, task=Row, opponent=policy)["metrics"]["sum"]
    reply = neurogames.evaluate(policy, task=Row, opponent=searcher)["metrics"]["sum"]
    assert lead + reply == pytest.approx(sum(Row.coins))
    for order in ([policy, searcher], [searcher, policy]):
        result = neurogames.league(*order, "alphabeta:depth=12", task=Row, episodes=4)
        (pair,) = (pair for pair in result["pairs"] if str(policy.path) not in pair.values())
        assert pair["score"] == 0.5
    opened = neurogames.evolve(**settings, **{"task.opening": 2})
    with pytest.warns(neurogames.Notice, match=r"the first run's task\.opening=0, but .* was trained with 2"):
        neurogames.league(policy, opened, task=Row, episodes=4)


def test_a_game_in_which_both_move_at_once_takes_a_script_and_has_no_search():
    shutil.copy(ROOT / "examples" / "pong.py", ".")
    result = neurogames.evaluate("pong.py:tracker", task="pong.py:Pong", opponent="idle", episodes=20)
    assert result["score"] > 0.9
    with pytest.raises(neurogames.UserError, match=r"unknown setting 'task\.depth'"):
        neurogames.evolve(task={"name": "pong.py:Pong", "depth": 2})
    run = neurogames.evolve(task="pong.py:Pong", **TINY, generations=1)
    Path("pong.py").write_text(Path("pong.py").read_text().replace("-1.1", "-1.2"))
    with pytest.raises(neurogames.UserError, match="has changed"):
        neurogames.evolve(resume=run, generations=2)


def test_pgxs_games_are_searched_too_but_no_game_that_hides_something():
    assert neurogames.evaluate("alphabeta:depth=9", task="pgx:tic_tac_toe", episodes=20)["metrics"]["losses"] == 0
    with pytest.raises(neurogames.UserError, match="alphabeta cannot play"):
        neurogames.evaluate("alphabeta", task=type("Hidden", (Row,), {"hides_state": True}))


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"step": lambda self, state, action, key: (state, 1.0, True)}, "a reward for each of the two players"),
        ({"observe": lambda self, state: state["ends"]}, "observe takes the state and the player"),
        ({"to_move": lambda self, state: state["sums"]}, "0 or 1"),
        ({"legal": lambda self, state: jnp.ones(2, bool)}, "legal failed"),
        ({"scene": lambda self, state: Scene(1, 1, "#000000", [Text(0, 0, "a", 1, "#ffffff", "center")])}, "middle"),
        ({"scene": lambda self, state: Scene(1, 1, "#000000", [(0, 0, 1)])}, "one is a tuple"),
        ({"scene": lambda self, state: 1 / 0}, "scene failed"),
    ],
)
def test_mistakes_are_named(members, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(task=type("Wrong", (Row,), members), out="run")
    assert not Path("run").exists()
