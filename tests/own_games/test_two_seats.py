"""Users' games for two alike, and poker."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames import testing
from neurogames.api.play.command import serving
from neurogames.arena import play
from neurogames.players import Agent, Player, PlayerSpec
from neurogames.registry import PLAYERS
from neurogames.shapes import Circle, Scene
from neurogames.sims import Discrete, Seat, Sim
from neurogames.sims.boards.tictactoe import TicTacToe
from neurogames.sims.input_keys import Choice
from tests.helpers import build_task

TINY = {"population": 16, "encoding": "neat", "plots": False, "task.validation_episodes": 40}


@dataclass(frozen=True)
class Race(Sim):
    """Each seat in turn walks or rests. The first to walk three steps wins, and walking is another action for each."""

    name, version, has_turns = "race", 1, True
    endings = ("running", "over")
    seats = (Seat("player", Discrete(("a", "b")), ("is_second",)),) * 2

    def init(self, rules, key):
        return jnp.zeros(2, jnp.int32), jnp.int32(0)

    def to_move(self, rules, state):
        return jnp.arange(2) == state[1] % 2

    def observe(self, rules, state, seat):
        return jnp.array([2.0 * seat - 1])

    def advance(self, rules, state, actions, key):
        places, mover = state[0], state[1] % 2
        places = places.at[mover].add(jnp.stack(actions)[mover] == mover)
        return (places, state[1] + 1), tuple((places == 3).astype(jnp.float32))

    def ending(self, rules, state):
        return jnp.int32((state[0] == 3).any() | (state[1] == 60))

    def facts(self, rules, state):
        return {"walked": state[0], "plies": state[1]}

    def choices(self, rules, state, seat):
        return [Choice(seat, "walk"), Choice(1 - seat, "rest")]

    def scene(self, rules, state):
        return Scene(4, 2, "#ffffff", tuple(Circle(int(state[0][n]), n + 0.5, 0.4, "#000000") for n in (0, 1)))


@dataclass(frozen=True)
class Walking(Player):
    def act(self, params, memory, rules, state, key):
        return jnp.int32(self.seat + rules), memory


@dataclass(frozen=True)
class Walker(PlayerSpec):
    """Knows the game's own class, rules and seats."""

    def fits(self, sim, seat):
        return isinstance(sim, Race)

    def build(self, context):
        return Agent(Walking(context.sim, context.seat))


@pytest.fixture
def walker(monkeypatch):
    monkeypatch.setitem(PLAYERS._entries, "walker", Walker)
    return "walker"


@pytest.mark.parametrize("game", [Race, TicTacToe])
def test_equal_players_score_a_half_whoever_begins(game):
    assert neurogames.evaluate("random", task=game, episodes=8000)["score"] == pytest.approx(0.5, abs=0.015)
    testing.check_game(game)


def test_a_champion_learns_both_seats_and_one_game_over_and_over_has_no_interval():
    run = neurogames.evolve(task=Race, **TINY, generations=15)
    assert [run([-1]), run([1])] == [0, 1]
    mirror = neurogames.evaluate(run, opponent=run)
    assert (mirror["score"], mirror["ci95"]) == (0.5, None)
    low, high = neurogames.evaluate(run, opponent=run, **{"task.opening": 2})["ci95"]
    assert low < 0.5 < high
    with serving(run, browser=False) as (_, session):
        assert session.frame()["turns"]["buttons"] == ["Walk", "Rest"]
        while not session.frame()["isOver"]:
            frame = session.frame()
            move = {"type": "move", "index": 1, "position": frame["position"]}
            session.receive(move) if frame["turns"]["buttons"] else session.step()
        assert session.tally()["wins"] == [0, 1]


def test_a_users_player_gets_the_games_own_seat_and_a_fact_follows_the_player(walker):
    result = neurogames.evaluate(walker, task=Race, opponent=walker, episodes=4)
    assert (result["score"], result["metrics"]["walked"], result["metrics"]["plies"]) == (0.5, 2.5, 5)
    assert neurogames.evaluate(walker, task=Race)["metrics"]["walked"] > 2.9


def test_a_planner_plays_both_seats():
    task = build_task("pgx:tic_tac_toe")
    assert task.stakes is None
    assert neurogames.evaluate("uct:simulations=50", task=Race, episodes=40)["score"] > 0.8


def test_a_league_counts_a_repeated_game_once(walker):
    result = neurogames.league(walker, f"{walker}:", task=Race)
    assert (result["pairs"][0]["score"], result["pairs"][0]["ci95"]) == (0.5, None)
    assert result["players"][0]["ci95"][1] > 100


def test_each_level_is_trained_from_both_seats():
    @dataclass(frozen=True)
    class Tracks(Race):
        def levels(self):
            return [np.int32(level) for level in range(12)]

    task = build_task(neurogames.user_code.names.allow(Tracks))
    assert (task.training.episodes, task.pairings.episodes, task.training.match.level_count) == (24, 4, 24)


def test_an_infinite_reward_wins_nothing():
    @dataclass(frozen=True)
    class Broken(Race):
        def advance(self, rules, state, actions, key):
            return super().advance(rules, state, actions, key)[0], (jnp.inf, 0.0)

    assert neurogames.evaluate("random", task=Broken, episodes=4)["score"] is None


@pytest.mark.parametrize("game", ["pgx:kuhn_poker", "pgx:leduc_holdem"])
def test_no_search_may_see_the_other_cards(game):
    for player in ("uct", "monte_carlo", "rhea"):
        with pytest.raises(neurogames.UserError, match="would see what is hidden"):
            neurogames.evaluate(player, task=game)
    for settings in ({"task.simulations": 16}, {"optimizer": "alphazero"}, {"task.opponent": "uct"}):
        with pytest.raises(neurogames.UserError, match="would see what is hidden"):
            neurogames.evolve(task=game, **settings)


@pytest.mark.parametrize(("game", "stakes"), [("pgx:kuhn_poker", 2), ("pgx:leduc_holdem", 13)])
def test_poker_is_scored_in_chips(game, stakes):
    task = build_task(game)
    games = play(task.test.match, task.test.match.seats[1].player.__class__(task.sim, 0), (), jax.random.key(0), 4000)
    assert (task.score(games) == games.returns[0]).all()
    assert (task.score(games).min(), task.score(games).max(), task.stakes) == (-stakes, stakes, stakes)
