import functools
from collections import Counter
from dataclasses import astuple

import jax
import numpy as np

from neurogames.arena.match import level_of
from neurogames.experiment.players import make_player
from neurogames.sims.nero.state import SLIDERS
from tests.helpers import build_task
from tests.twins import nero as twin

WALLS, FLAG = [(400, 250, 400, 420), (500, 520, 650, 380), (150, 400, 300, 560)], (300, 200)


@functools.partial(jax.jit, static_argnums=0)
def stepped(sim, rules, state, key):
    """Hunters with shaky hands, which sometimes push their controls past the stops."""
    key, noise, luck = jax.random.split(key, 3)
    seats = range(len(sim.seats))
    hunters = (make_player("hunter:firing_speed=0.3,swerve=1", sim, seat) for seat in seats)
    actions = [player.act(params, (), rules, state, key)[0] for player, params in hunters]
    actions = tuple(jax.numpy.stack(actions) + 0.6 * jax.random.normal(noise, (len(seats), sim.robots, 3)))
    after, rewards = sim.advance(rules, state, actions, luck)
    return (after, rewards, sim.ending(rules, after), actions, [sim.observe(rules, state, seat) for seat in seats]), key


def ticks(task, **settings):
    """The twin starts each tick from the sim's state, so that rounding does not add up."""
    match = build_task(task, robots=5, walls=np.ravel(WALLS).tolist(), flag=list(FLAG), **settings).test.match
    sim, rules, key = match.sim, level_of(match.levels, 0), jax.random.key(0)
    rules = rules._replace(max_ticks=np.int32(900))
    state, ending = jax.device_get(jax.jit(sim.init)(rules, key)), 0
    while not ending:
        answers, key = stepped(sim, rules, state, key)
        after, rewards, ending, actions, features = jax.device_get(answers)
        teams = [[twin.Robot(*row) for row in zip(*map(np.ndarray.tolist, team), strict=True)] for team in state.teams]
        tick = twin.Tick(teams, WALLS, FLAG)
        expected = [[tick.features(side, robot) for robot in teams[side]] for side in range(len(features))]
        assert tick.was_close or np.allclose(features, expected, atol=2e-3)
        tick.was_close = False
        yield tick, [action.tolist() for action in actions], after, rewards, sim.endings[ending]
        state = after


def agree(team, robots):
    error = np.stack(team).T - [astuple(robot) for robot in robots]
    error[:, 2] = np.sin(error[:, 2] / 2)
    return (abs(error) < 1e-3).all(axis=1)


def test_a_battle_agrees_with_the_twin():
    events = Counter()
    for tick, controls, after, rewards, ending in ticks("nero_battle", inputs="radars"):
        tick.battle(controls)
        events += tick.events + Counter([ending, *["close"] * tick.was_close])
        if not tick.was_close:
            assert all(agree(team, robots).all() for team, robots in zip(after.teams, tick.teams, strict=True))
            first, second = (sum(robot.health for robot in team) for team in tick.teams)
            assert (ending == "wiped_out") == (not first or not second)
            assert np.allclose(np.sum(rewards, axis=1), (ending != "running") * np.sign(first - second) * np.r_[1, -1])
    assert {"hurt", "killed", "blocked", "shielded", "wiped_out"} <= set(events)
    assert events["close"] < events["running"] / 20


def test_an_exercise_agrees_with_the_twin():
    events, sliders = Counter(), dict(zip(SLIDERS, (0.1, -0.2, 0.3, 0.4, 1, 0.7), strict=True))
    for tick, (controls,), after, (rewards,), ending in ticks("nero", turrets=3, lifetime=400, **sliders):
        robots, turrets = tick.teams
        is_spent = np.array([not robot.health or robot.age == 400 for robot in robots])
        tick.exercise(controls, turret_speed=0.5)
        events += tick.events + Counter([ending, *["close"] * tick.was_close, *["renewed"] * is_spent.sum()])
        for x, y, _, *rest in np.stack(after.teams[0]).T[is_spent]:
            assert (max(abs(x - 400), abs(y - 400)) <= 30, rest) == (True, [10, 0, 0, 0, -1, 0])
        if not tick.was_close:
            assert (agree(after.teams[0], robots) | is_spent).all()
            assert agree(after.teams[1], turrets).all()
            expected = np.array([tick.measures(robot) for robot in robots]) @ list(sliders.values())
            assert is_spent.any() or np.allclose(900 * rewards, expected, atol=1e-4)
    assert {"hurt", "killed", "blocked", "shielded", "renewed"} <= set(events)
    assert (events["running"], events["time_out"]) == (899, 1)
    assert events["close"] < 45
