from dataclasses import dataclass, replace
from typing import ClassVar

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames.arena import AcceleratorExecutor, Match, play, using
from neurogames.arena.match import level_of
from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.keys import quick_uniform
from neurogames.players.genes import action_of, option_count, option_genes
from neurogames.players.planning.bandit import ucb1
from neurogames.shapes import Scene
from neurogames.sims import Continuous, Discrete, Seat, Sim
from neurogames.sims.boards import Rules, State
from neurogames.sims.boards.tictactoe import TicTacToe
from neurogames.sims.control import regulated
from neurogames.tasks.contract import levels
from tests.helpers import build_task

KEY = jax.random.key(0)
TURNS = 200


@dataclass(frozen=True)
class Guessing(Sim):
    """A turn pays for calling a coin that is yet to be tossed, one that is face down, and one that is face up."""

    name: ClassVar[str] = "guessing"
    endings: ClassVar[tuple[str, ...]] = ("running", "over")
    seats = (Seat("player", Continuous(("future", "hidden", "open")), ("open",)),)

    def init(self, rules, key):
        return quick_uniform(key, (2,)) < 0.5, jnp.zeros(3), jnp.int32(0)

    def advance(self, rules, state, actions, key):
        coins = quick_uniform(key, (3,)) < 0.5
        right = (actions[0] > 0) == jnp.append(coins[0], state[0])
        return (coins[1:], state[1] + right, state[2] + 1), (right.sum(dtype=jnp.float32),)

    def determinize(self, rules, state, seat, key):
        return jnp.stack([quick_uniform(key) < 0.5, state[0][1]]), *state[1:]

    def ending(self, rules, state):
        return jnp.int32(state[2] >= TURNS)

    def observe(self, rules, state, seat):
        return jnp.float32(state[0][1:])

    def facts(self, rules, state):
        return {"right": state[1] / TURNS}

    def scene(self, rules, state):
        return Scene(1, 1, "#ffffff", ())


@pytest.mark.parametrize("name", ["rhea:", "olmcts:", "monte_carlo:", "evo_p:sigma=0.5,", "t_holop:"])
def test_a_planner_knows_what_is_open_and_no_more_and_keeps_to_its_budget(name):
    player, params = make_player(f"{name}calls=205,horizon=1", Guessing(), 0)
    games = play(Match(Guessing(), levels(np.int32(0)), (None,)), player, levels(params), KEY, 4)
    future, hidden, shown = games.facts["right"].mean(axis=(0, 1))
    assert (future, hidden) == pytest.approx((0.5, 0.5), abs=0.06)
    assert shown > 0.9
    assert (games.model_calls >= 190 * TURNS).all()
    assert (games.model_calls <= 205 * TURNS).all()


@pytest.mark.parametrize("name", ["rhea:calls=100", "evo_p:calls=100", "monte_carlo:calls=30"])
def test_games_side_by_side_may_end_at_different_times(name):
    match = replace(build_task("pendulum").test.match, levels=levels(*map(regulated.Rules, np.int32([2, 5]))))
    player, params = make_player(name, match.sim, 0)
    with using(AcceleratorExecutor()):
        assert play(match, player, levels(params), KEY, 2).steps.tolist() == [[2, 5]]


def test_a_line_that_the_budget_cuts_short_is_not_counted():
    scores = [
        neurogames.evaluate(f"monte_carlo:horizon=30,calls={calls}", task="double_integrator", episodes=4)["score"]
        for calls in (90, 100)
    ]
    assert scores[0] == pytest.approx(scores[1], rel=0.05)


def test_ucb1s_regret_keeps_to_its_bound_and_grows_like_a_logarithm():
    means, runs, pulls = np.array([0.7, 0.5, 0.4, 0.1], np.float32), 100, 10_000

    def pull(carry, key):
        counts, sums = carry
        arm = jax.nn.one_hot(ucb1(sums / jnp.maximum(counts, 1), counts, counts.sum(1)[:, None], 2**0.5).argmax(1), 4)
        counts, sums = counts + arm, sums + arm * (jax.random.uniform(key, (runs, 1)) < means)
        return (counts, sums), (counts * (0.7 - means)).sum(axis=1).mean()

    _, regret = jax.lax.scan(pull, (jnp.zeros((runs, 4)),) * 2, jax.random.split(KEY, pulls))
    gaps = 0.7 - means[1:]
    assert regret[-1] < (8 * np.log(pulls) / gaps + (1 + np.pi**2 / 3) * gaps).sum()
    assert regret[-1] - regret[pulls // 2] < 1.5 * (regret[pulls // 2] - regret[pulls // 4])
    assert regret[-1] > 0.5 * (2 * np.log(pulls) / gaps).sum()


@pytest.mark.parametrize(("task", "count"), [("pacman_ghosts", None), ("space_battle", 16), ("lunar_lander", 9)])
def test_the_options_are_all_the_legal_actions_once_each(task, count):
    task = build_task(task)
    sim, seat, rules = task.sim, task.seat_index, jax.device_put(level_of(task.test.match.levels, 0))
    state = sim.init(rules, KEY)
    count = count or int(sim.legal(rules, state, seat).sum(axis=-1).prod())
    assert option_count(sim, seat, rules, state) == count > 1

    def action(option):
        return action_of(sim, seat, rules, state, option_genes(sim, seat, rules, state, option))

    actions = np.asarray(jax.jit(jax.vmap(action))(np.arange(count)))
    assert len(np.unique(actions, axis=0)) == count
    if isinstance(task.seat.actions, Discrete):
        assert np.take_along_axis(np.asarray(sim.legal(rules, state, seat)), actions.T, axis=1).all()


def test_uct_draws_with_the_perfect_player():
    assert neurogames.evaluate("uct", task="tictactoe", opponent="perfect", episodes=30)["metrics"]["draws"] == 1


def test_move_lists_beat_random_moves():
    assert (
        neurogames.evaluate("hughes:horizon=5,calls=5000", task="tictactoe", opponent="random", episodes=60)["score"]
        > 0.8
    )


def test_with_perfect_roll_outs_a_few_simulations_take_a_win_and_stop_a_loss():
    sim = TicTacToe()
    player, params = make_player("uct:evaluator=perfect,simulations=30", sim, 0)
    act = jax.jit(player.act)
    for position, cell in {"XX-OO---- X": 2, "X--OO--X- X": 5}.items():
        state = State(jax.tree.map(jnp.asarray, sim.parse(position)), np.int32(4))
        assert act(params, player.start(params, KEY), Rules(), state, KEY)[0] == cell


def test_an_evolved_judge_guides_a_search_that_sees_one_move_ahead():
    def score(evaluator):
        player = f"monte_carlo:calls=9,horizon=1,evaluator={evaluator}"
        return neurogames.evaluate(player, task="tictactoe", opponent="perfect", episodes=40)["score"]

    assert score("champion") == 0.5 > score("random") + 0.2


def test_an_evolved_policy_plays_the_roll_outs():
    def cost(evaluator):
        player = f"monte_carlo:calls=60,horizon=20,evaluator={evaluator}"
        return -neurogames.evaluate(player, task="pendulum", episodes=6)["score"]

    assert cost("champion") < cost("random") / 2


def test_co_evolved_plans_outshoot_a_script():
    result = neurogames.evaluate("rhca:calls=500", task="space_battle", opponent="rotate_and_shoot", episodes=4)
    assert result["score"] == 1


def test_evo_p_lands():
    assert neurogames.evaluate("evo_p", task="lunar_lander", episodes=3)["metrics"]["landed"] == 1


@pytest.mark.parametrize(
    ("player", "task", "cause"),
    [
        ("rhca:calls=200", "space_battle", "takes up to 300 calls"),
        ("rhea:elites=10", "cartpole", "no room for children"),
        ("rhca", "cartpole", "cannot play"),
        ("uct", "space_battle", "cannot play"),
        ("evo_p", "cartpole", "cannot play"),
        ("evo_p:horizon=1000,calls=1e6", "pendulum", "past the limit"),
        ("rhea:evaluator=perfect", "cartpole", "perfect cannot play"),
        ("rhea", "gymnasium:CartPole-v1", "cannot play"),
    ],
)
def test_mistakes_are_named(player, task, cause):
    with pytest.raises(UserError, match=cause):
        neurogames.evaluate(player, task=task)
