import functools

import jax
import numpy as np
import pytest

from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.sims.tactics import Rules, Tactics

SIM, RULES, KEY = Tactics(), Rules(np.int32(0), np.int32(100)), jax.random.key(0)


@jax.jit
def moved(state, action):
    after, rewards = SIM.advance(RULES, state, (action, action), KEY)
    return after, rewards[0] + SIM.heuristic(RULES, after, 0), SIM.legal(RULES, after, 0)


def best_value(state, legal, depth):
    """Over every sequence of so many actions."""
    children = (jax.device_get(moved(state, np.int32(action))) for action in np.flatnonzero(legal))
    return max(
        best_value(after, then, depth - 1) if depth > 1 and after.turn == state.turn and not after.ending else value
        for after, value, then in children
    )


@functools.cache
def positions():
    """From a game of random moves, with two actions left."""
    rng, state, legal, found = np.random.default_rng(1), jax.jit(SIM.init)(RULES, KEY), [False], []
    while len(found) < 3:
        action = rng.choice(np.flatnonzero(legal)) if any(legal) else SIM.end_turn
        state, _, legal = jax.device_get(moved(state, np.int32(action)))
        if state.turn % 8 == 0 and state.points == 2:
            found.append((state, legal, best_value(state, legal, 2)))
    return found


def whole_turn(act, agent, state, legal):
    memory, turn = agent.player.start(agent.params, KEY), state.turn
    while state.turn == turn and not state.ending:
        action, memory = act(agent.params, memory, RULES, state, KEY)
        assert legal[action]
        state, value, legal = jax.device_get(moved(state, action))
    return value, agent.player.model_calls(memory)


def test_greedy_action_takes_the_best_single_action():
    agent = make_player("greedy_action", SIM, 0)
    act = jax.jit(agent.player.act)
    for state, legal, _ in positions():
        last = state._replace(points=np.int32(1))
        assert whole_turn(act, agent, last, legal) == (best_value(last, legal, 1), legal.sum())
    assert any(whole_turn(act, agent, state, legal)[0] < best for state, legal, best in positions())


@pytest.mark.parametrize("name", ["greedy_turn", "online_evolution"])
def test_a_planner_finds_the_best_short_turn_and_keeps_a_long_one_legal_and_within_its_calls(name):
    rich = make_player(f"{name}:calls=100000", SIM, 0)
    act = jax.jit(rich.player.act)
    for state, legal, best in positions():
        assert whole_turn(act, rich, state, legal)[0] == best
        for calls in (200, 777):
            poor = make_player(f"{name}:calls={calls}", SIM, 0)
            assert calls / 2 <= whole_turn(act, poor, state._replace(points=np.int32(5)), legal)[1] <= calls


@pytest.mark.parametrize(
    ("player", "cause"), [("online_evolution:calls=9", "the first generation"), ("greedy_turn:rollout=3", "at most 0")]
)
def test_settings_that_cannot_work_are_refused(player, cause):
    with pytest.raises(UserError, match=cause):
        make_player(player, SIM, 0)
